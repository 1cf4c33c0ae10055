package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.config.Names;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.LocalMariaDb;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Databases without a dialect of their own, read through plain JDBC. */
class JdbcSourceTest {
    @TempDir
    static Path folder;

    static LocalMariaDb mariaDb;
    static String maria;
    static String duck;
    static String sqlite;
    static Rig rig;

    @BeforeAll
    static void start() throws Exception {
        mariaDb = new LocalMariaDb(folder);
        maria = mariaDb.url("shop");
        duck = TestDatabase.DUCKDB.newDatabase(folder);
        sqlite = "jdbc:sqlite:" + folder.resolve("lite.db");
        rig = new Rig(Map.of("maria", maria, "duck", duck, "lite", sqlite));
    }

    @AfterAll
    static void stop() {
        if (mariaDb != null) {
            mariaDb.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
 maria | bigint unsigned | 18446744073709551615 | ubigint | 18446744073709551615 | 18446744073709551614
 maria | tinyint(1) | 2 | integer | 2 | 1
 maria | tinyint(1) | 1 | boolean | true | false
 maria | bit(1) | 1 | boolean | true | false
 maria | bit(9) | 257 | integer | 257 | 1
 maria | year | 2025 | integer | 2025 | 2024
 maria | decimal(20,4) | 1.21 | decimal(20,4) | 1.21 | 1.2101
 maria | float | 16777216 | real | 16777216 | 16777218
 maria | float | 0.1 | double | 0.1 | 0.10000001
 maria | double | 0.30000000000000004 | double | '0.30000000000000004' | 0.3
 maria | double | 0.1 | decimal(5,2) | 0.1 | 0.11
 maria | varchar(9) | 'Oslo😀' | text | 'Oslo😀' | 'OSLO😀'
 maria | varchar(9) | 'a ' | text | 'a ' | 'a'
 maria | char(9) | 'a' | text | 'a  ' | ' a'
 maria | enum('x','y') | 'x' | text | 'x' | 'X'
 maria | char(36) | 'AAAAAAAA-0000-0000-0000-000000000001' | uuid | 'aaaaaaaa-0000-0000-0000-000000000001' | 'aaaaaaaa-0000-0000-0000-000000000002'
 maria | date | '1582-10-10' | date | '1582-10-10' | '1582-10-20'
 maria | datetime(6) | '2025-03-09 02:30:00.000001' | timestamp | '2025-03-09 02:30:00.000001' | '2025-03-09 03:30:00.000001'
 maria | timestamp(3) null | from_unixtime(1741487400.5) | timestamptz | '2025-03-09 02:30:00.5+00' | '2025-03-09 02:30:00+00'
 maria | time(3) | '01:02:03.500' | time | '01:02:03.5' | '01:02:03'
 maria | time(3) | '-25:30:00.5' | interval | '-25:30:00.5' | '-01:30:00.5'
            maria | bit(8) | b'101' | bit | '00000101' | '101'
            maria | enum('x') | 'x' | text | 'x' | 'x '
            maria | varbinary(9) | x'00ff' | blob | unhex('00ff') | unhex('ff')
 maria | json | '{"b": 1, "a": 2.0}' | json | '{"a":2,"b":1}' | '{"a":2,"b":"1"}'
 lite | integer | 9007199254740993 | bigint | 9007199254740993 | 9007199254740992
 lite | integer | 1.5 | decimal(9,1) | 1.5 | 1
 lite | numeric(10,2) | 1.98 | decimal(10,2) | 1.98 | 1.99
 lite | real | 0.1 | double | 0.1 | '0.10000000000000002'
 lite | boolean | 1 | boolean | true | false
 lite | varchar(3) | '' | text | '' | NULL
 lite | datetime | '2025-03-09T02:30:00' | timestamp | '2025-03-09 02:30:00' | '2025-03-09 03:30:00'
 lite | date | '2025-03-09' | date | '2025-03-09' | '2025-03-10'
 lite | blob | x'00' | blob | unhex('00') | ''
 """)
    void readsEachTypeExactly(String source, String type, String value, String duckType, String same, String other) {
        Databases.execute(
                source.equals("maria") ? maria : sqlite,
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (id int primary key, v " + type + ")",
                "INSERT INTO t VALUES (1, " + value + "), (2, " + value + "), (3, NULL)");
        Databases.execute(
                duck,
                "CREATE OR REPLACE TABLE t (id int, v " + duckType + ")",
                "INSERT INTO t VALUES (1, " + same + ")",
                "INSERT INTO t VALUES (2, " + other + ")",
                "INSERT INTO t VALUES (3, NULL)");
        Compared result = rig.compare(source + ":t", "duck:t", "");
        assertThat(result.differences())
                .as(result.toString())
                .extracting(difference -> difference.key().get("id"))
                .containsExactly("2");
        assertThat(result.details().strategy()).isEqualTo(TableOption.Strategy.STREAMED);
        assertThat(result.keyOrigin()).isEqualTo(UsedKey.Origin.PRIMARY_KEY);
        assertThat(result.details().warnings()).isEmpty();
    }

    @Test
    void aDateOrANumberThatIsNoneEqualsNothing() {
        Databases.execute(
                maria,
                "SET sql_mode = ''",
                "CREATE TABLE zero (id int, d date)",
                "INSERT INTO zero VALUES (1, '0000-00-00')");
        Databases.execute(sqlite, "CREATE TABLE zero (id int, d date)", "INSERT INTO zero VALUES (1, NULL)");
        assertThat(counts(rig.compare("maria:zero", "lite:zero", ""))).isEqualTo("MISMATCH ok0 ~1 +0 -0");
    }

    @Test
    void invisibleColumnsAndVersionedTablesAreCompared() {
        Databases.execute(
                maria,
                "CREATE TABLE in_a (id int, h int INVISIBLE) WITH SYSTEM VERSIONING",
                "CREATE TABLE inxa (other int)",
                "CREATE TABLE in_b LIKE in_a",
                "INSERT INTO in_a (id, h) VALUES (1, 10)",
                "INSERT INTO in_b (id, h) VALUES (1, 99)");

        assertThat(counts(rig.compare("maria:in_a", "maria:in_b", "{key: id, where: h > 0}")))
                .isEqualTo("MISMATCH ok0 ~1 +0 -0");
    }

    @Test
    void textThatIsNoUnicodeIsRefusedByName() {
        Databases.execute(
                sqlite,
                "CREATE TABLE bad (id int, s text)",
                "INSERT INTO bad VALUES (1, char(65533)), (2, CAST(x'e9' AS text))");
        Databases.execute(
                maria, "CREATE TABLE bad (id int, s text)", "INSERT INTO bad VALUES (1, x'efbfbd'), (2, x'eda080')");

        assertThat(List.of("lite:bad", "maria:bad")).allSatisfy(table -> {
            assertThat(rig.compare(table, table, "").error()).containsPattern("column .s. holds bytes");
            assertThat(rig.compare(table, table, "{where: id = 1}").verdict()).isEqualTo("MATCH");
            assertThat(rig.compare(table, table, "{select: 'id, hex(s) AS s'}").verdict())
                    .isEqualTo("MATCH");
        });
    }

    @Test
    void charactersThatAServerCannotConvertAreRefused() {
        Databases.execute(
                maria,
                "CREATE TABLE undefined (id int, s text CHARACTER SET cp1250)",
                "INSERT INTO undefined VALUES (1, '?'), (2, x'81')");

        assertThat(rig.compare("maria:undefined", "maria:undefined", "").error())
                .contains("holds bytes");
        assertThat(rig.compare("maria:undefined", "maria:undefined", "{where: id = 1}")
                        .verdict())
                .isEqualTo("MATCH");
    }

    @Test
    void aStrayValueEqualsNoTextThatPrintsAlike() {
        Databases.execute(
                sqlite,
                "CREATE TABLE stray_a (id int, s text, b blob)",
                "INSERT INTO stray_a VALUES (1, x'61', 1)",
                "CREATE TABLE stray_b (id int, s text, b blob)",
                "INSERT INTO stray_b VALUES (1, '\\x61', '1')");

        assertThat(rig.compare("lite:stray_a", "lite:stray_b", "{key: id}").columns())
                .hasSize(2);
    }

    @Test
    void namesTheFolderForAMissingDriver() {
        assertThatThrownBy(() -> new Rig(Map.of("x", "jdbc:nosuch:secret")).compare("x:a", "x:b", ""))
                .hasMessageContaining("drivers")
                .hasMessageNotContaining("secret");
    }

    @Test
    void chinookMatchesAcrossThreeEngines() throws Exception {
        String postgres = TestPostgres.newDatabase();
        Databases.execute(maria, "CREATE DATABASE chinook");
        Databases.execute(duck, "CREATE SCHEMA chinook");
        Databases.execute(postgres, "CREATE SCHEMA chinook");
        try (Stream<Path> files = Files.walk(Needs.sharedData().resolve("chinook"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".csv")).toList()) {
                String table =
                        "chinook." + Names.fold(file.getFileName().toString().replace(".csv", ""));
                Databases.execute(duck, "CREATE TABLE " + table + " AS FROM '" + file + "'");
                copy(table, postgres, "timestamp");
                copy(table, maria, "datetime(6)");
            }
        }
        Rig three = new Rig(Map.of("pg", postgres, "duck", duck, "maria", maria));
        for (String other : List.of("duck", "maria")) {
            assertThat(three.sweep(other + ":chinook.*", "pg:chinook.*", table -> ""))
                    .hasSize(11)
                    .allSatisfy(result ->
                            assertThat(result.verdict()).as(result.toString()).isEqualTo("MATCH"));
        }
    }

    private static void copy(String table, String url, String timestamp) throws SQLException {
        List<String> columns = Databases.query(
                duck,
                "SELECT column_name || ' ' || replace(replace(replace(column_type, 'VARCHAR', 'text'), 'DOUBLE', 'double precision'), 'TIMESTAMP', '"
                        + timestamp + "') FROM (DESCRIBE " + table + ")");
        Databases.execute(url, "CREATE TABLE " + table + " (" + String.join(", ", columns) + ")");
        try (Connection from = DriverManager.getConnection(duck);
                ResultSet rows = from.createStatement().executeQuery("FROM " + table);
                Connection to = DriverManager.getConnection(url);
                PreparedStatement insert = to.prepareStatement(
                        "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(columns.size() - 1) + ")")) {
            to.setAutoCommit(false);
            while (rows.next()) {
                for (int i = 1; i <= columns.size(); i++) {
                    insert.setObject(
                            i,
                            columns.get(i - 1).endsWith(timestamp)
                                    ? rows.getObject(i, LocalDateTime.class)
                                    : rows.getObject(i));
                }
                insert.addBatch();
            }
            insert.executeBatch();
            to.commit();
        }
    }
}

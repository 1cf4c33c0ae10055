package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.reference.Database;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.Column;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Small tables are diffed from their rows, many at a time. With show-sql each is diffed in the warehouse, which must say the same. */
class SmallDiffsTest {
    private static final String ROWS = """
            SELECT CAST(n AS bigint) AS id, CAST(n % 7 AS int) AS shop, DATE '2026-01-01' + CAST(n % 3 AS int) AS day,
              CAST(n * 0.25 - 9 AS decimal(12, 2)) AS amount, CAST(n AS double precision) / 7 AS ratio, CAST(n / 3.0 AS real) AS weight,
              CASE n % 6 WHEN 0 THEN '' WHEN 1 THEN '"a","' WHEN 2 THEN ',' WHEN 3 THEN '😀' WHEN 4 THEN 'ｚ' END AS note,
              n % 2 = 0 AS flag, TIMESTAMP '2026-01-01' + n * INTERVAL '61 minutes' AS created
            FROM generate_series(1, 60) AS numbers (n)""";
    private static final List<String> DAMAGE = List.of(
            "UPDATE b.t SET amount = amount * 100 WHERE id < 30",
            "UPDATE b.t SET note = NULL WHERE note = ''",
            "UPDATE b.t SET ratio = ratio + 1e-9, weight = weight + 1, flag = NOT flag WHERE id = 5",
            "UPDATE b.t SET created = created + INTERVAL '1 hour'",
            "DELETE FROM b.t WHERE shop = 3",
            "DELETE FROM b.t WHERE id BETWEEN 9 AND 14",
            "DELETE FROM b.t WHERE created >= '2026-01-02' AND created < '2026-01-03'",
            "DELETE FROM b.t WHERE note IS NULL",
            "DELETE FROM b.t",
            "DELETE FROM a.t WHERE note = ','",
            "DELETE FROM a.t WHERE id > 1",
            "INSERT INTO b.t SELECT * FROM a.t",
            "INSERT INTO a.t SELECT * FROM b.t WHERE flag",
            "UPDATE a.t SET id = 1 WHERE id < 5; UPDATE b.t SET id = 1 WHERE id < 6",
            "UPDATE a.t SET id = NULL, shop = 0, note = NULL, created = NULL; UPDATE b.t SET id = NULL, created = NULL",
            "UPDATE b.t SET ratio = 'NaN' WHERE id = 1; UPDATE b.t SET ratio = 1e200 WHERE id = 2",
            "UPDATE b.t SET day = 'infinity' WHERE id = 1; UPDATE b.t SET created = '-infinity' WHERE id = 2",
            "UPDATE b.t SET day = '12026-01-01' WHERE id = 1; UPDATE b.t SET day = day - 1000000 WHERE id = 2",
            "UPDATE b.t SET note = repeat('\"', 300000) WHERE id = 1",
            "ALTER TABLE b.t ALTER amount TYPE double precision; DELETE FROM b.t WHERE id = 1",
            "ALTER TABLE b.t ALTER weight TYPE double precision; DELETE FROM b.t WHERE id = 1",
            "ALTER TABLE b.t ALTER ratio TYPE real; DELETE FROM b.t WHERE id = 1",
            "ALTER TABLE b.t ALTER day TYPE timestamptz; DELETE FROM b.t WHERE id = 1",
            "ALTER TABLE b.t DROP flag");

    @TempDir
    Path folder;

    static Stream<TestDatabase> engines() {
        return Stream.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void sayWhatTheWarehouseWould(TestDatabase engine) {
        String url = engine.newDatabase(folder);
        engine.execute(
                url,
                "CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE template AS " + ROWS,
                IntStream.range(0, DAMAGE.size())
                        .mapToObj(i ->
                                ("CREATE TABLE a.t AS SELECT * FROM template; CREATE TABLE b.t AS SELECT * FROM template; "
                                                + DAMAGE.get(i))
                                        .replace(".t", ".t" + i))
                        .collect(joining("; ")));
        Rig rig = new Rig(Map.of("wh", url));

        Map<String, String> inHand = said(rig.sweep("wh:a.*", "wh:b.*", table -> ""));
        Map<String, String> inWarehouse = said(rig.sweep("wh:a.*", "wh:b.*", table -> "{show-sql: true}"));

        assertThat(inHand)
                .hasSameSizeAs(DAMAGE)
                .allSatisfy((table, said) -> assertThat(said).isEqualTo(inWarehouse.get(table)));
        assertThat(inHand.get("t4")).contains("all 9 missing rows have shop 3", "variance");
    }

    private static Map<String, String> said(List<Compared> results) {
        return results.stream()
                .collect(Collectors.toMap(
                        Compared::table,
                        result -> List.of(
                                        result.rows(),
                                        result.kinds(),
                                        result.columns(),
                                        result.mismatch().key(),
                                        result.details().warnings(),
                                        result.differences(),
                                        result.values().patterns(),
                                        result.values().suggestedRules(),
                                        result.values().sql(),
                                        result.values().metrics().stream()
                                                .map(SmallDiffsTest::rounded)
                                                .toList())
                                .toString()));
    }

    /** Each engine has its own order of operations for these, which shows in the last digits. */
    private static String rounded(CellValues.Metric metric) {
        return Pattern.compile(
                        metric.toString().matches("(?s).*(mean|variance|stddev).*") ? "(?<==)-?[0-9.]+(?=,)" : "(?!)")
                .matcher(metric.toString())
                .replaceAll(number -> new BigDecimal(number.group())
                        .round(new MathContext(11))
                        .stripTrailingZeros()
                        .toString());
    }

    @Test
    void tablesOfOneShapeAreReadTogetherOnlyWhileTheyKeepIt() {
        String url = TestDatabase.DUCKDB.newDatabase(folder);
        Databases.execute(
                url, "CREATE TABLE a AS SELECT 9007199254740993 AS id", "CREATE TABLE b AS SELECT 1::DOUBLE AS id");
        try (Warehouses warehouses = Warehouses.forReading(List.of(new Database("wh", url, null, null)));
                Session session = warehouses.get("wh").read()) {
            List<Column> columns = session.describeQuery("FROM a");
            UnaryOperator<String> stackedOnA = table -> session.dialect()
                    .values()
                    .hashes()
                    .orElseThrow()
                    .stacked(List.of("FROM a", "FROM " + table), columns, session.dialect())
                    .orElseThrow();

            assertThat(session.texts("FROM " + stackedOnA.apply("a")))
                    .containsExactly("9007199254740993", "9007199254740993");
            assertThatThrownBy(() -> session.texts("FROM " + stackedOnA.apply("b")))
                    .hasMessageContaining("changed its type");
        }
    }

    @Test
    void aTableThatHasGrownSinceItWasHashedIsReadWhole() {
        String url = TestDatabase.DUCKDB.newDatabase(folder);
        Databases.execute(url, "CREATE TABLE a AS SELECT 1 AS id", "CREATE TABLE b AS SELECT 2 AS id");
        Rig rig = new Rig(Map.of("wh", url));
        rig.beforeTheDiff = () -> Databases.execute(
                url,
                "CREATE OR REPLACE TABLE a AS FROM range(500) t (id)",
                "CREATE OR REPLACE TABLE b AS FROM range(501) t (id)");

        assertThat(Compared.counts(rig.compare("wh:a", "wh:b", ""))).isEqualTo("MISMATCH ok0 ~0 +1 -0");
    }
}

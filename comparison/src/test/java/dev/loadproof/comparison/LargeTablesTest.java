package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts for large tables give the same answers as reading every row, and do read less. */
class LargeTablesTest {
    private static final int ROWS = 540_000;

    @TempDir
    static Path folder;

    private static String duck;
    private static Rig rig;

    @BeforeAll
    static void fill() {
        String postgres = TestDatabase.POSTGRES.newDatabase(folder);
        duck = TestDatabase.DUCKDB.newDatabase(folder);
        String rows =
                "CREATE TABLE t AS SELECT CAST(n + 5000000000 AS bigint) AS id, CAST(n %% 7 AS integer) AS v, 'r' || (n %% 3) AS name FROM generate_series(1, %d) AS numbers (n)"
                        .formatted(ROWS);
        String few =
                "CREATE TABLE few AS SELECT id, v, name || '-Åz' || id AS code, 1 AS w FROM t WHERE id <= 5000020000";
        Databases.execute(
                postgres,
                rows,
                "ALTER TABLE t ADD PRIMARY KEY (id)",
                few,
                "CREATE TABLE twice AS SELECT * FROM few UNION ALL SELECT id, v, code, 2 FROM few WHERE id = 5000000007",
                "ANALYZE");
        Databases.execute(duck, rows, few);
        rig = new Rig(Map.of("pg", postgres, "duck", duck));
    }

    private static Compared compare(String table, String key, String... damage) {
        Databases.execute(duck, "CREATE OR REPLACE TABLE copy AS FROM " + (table.equals("t") ? "t" : "few"));
        Databases.execute(duck, damage);
        return rig.compare(
                "pg:" + table, "duck:copy", "{key: " + key + ", show-sql: true, schema: lenient, levels: [rows]}");
    }

    private static List<String> statementsWith(Compared result, String text) {
        return result.details().statements().stream()
                .filter(sql -> sql.contains(text))
                .toList();
    }

    @Test
    void equalTablesAreHashedWholeAfterTheFirstLook() {
        Compared result = compare("t", "id");
        assertThat(result.verdict()).isEqualTo("MATCH");
        assertThat(result.rows().unchanged()).isEqualTo(ROWS);
        assertThat(statementsWith(result, "GROUP BY 2")).hasSize(2).allMatch(sql -> sql.contains(" >= "));
    }

    @Test
    void differencesThatTheFirstLookMissesAreFound() {
        Compared result = compare(
                "t",
                "id",
                "UPDATE copy SET v = 9 WHERE id IN (5000000127, 5000000128)",
                "DELETE FROM copy WHERE id = 5000000001",
                "INSERT INTO copy VALUES (NULL, 1, 'x'), (4999990000, 1, 'x')");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~2 +2 -1");
        assertThat(statementsWith(result, "\"id\" BETWEEN")).hasSize(1);
    }

    @Test
    void anAlarmAtTheFirstLookLeavesOneScanOfEachSide() {
        Compared result = compare(
                "t",
                "id",
                "UPDATE copy SET name = NULL WHERE id % 10000 = 0",
                "INSERT INTO copy FROM t WHERE id = 5000000300");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~54 +1 -0");
        assertThat(result.suspicion().provisional()).isFalse();
        assertThat(statementsWith(result, "sum("))
                .filteredOn(sql -> !sql.contains(" >= "))
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "code", "[v, code]"})
    void onlyTheColumnThatChangedEverywhereIsReadOut(String key) {
        Compared result = compare("few", key, "UPDATE copy SET w = NULL WHERE id % 10 > 0");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~18000 +0 -0");
        assertThat(result.columns())
                .extracting(ChangedColumn::name, ChangedColumn::cause)
                .containsExactly(tuple("w", Cause.BECAME_NULL));
        assertThat(statementsWith(result, "NULLS LAST"))
                .hasSize(2)
                .noneMatch(sql -> sql.contains(key.equals("id") ? "\"code\"" : "\"id\""));
    }

    @Test
    void oneChangeInAnotherColumnIsNotOverlooked() {
        Compared result = compare("few", "id", "UPDATE copy SET w = 2, v = if(id = 5000000001, 9, v)");
        assertThat(result.columns())
                .extracting(ChangedColumn::name, ChangedColumn::changed)
                .containsExactlyInAnyOrder(tuple("w", 20_000L), tuple("v", 1L));
    }

    @Test
    void aMissingOrRepeatedKeyAmongChangedRowsCountsAsUsual() {
        assertThat(counts(compare("few", "id", "UPDATE copy SET w = 3", "DELETE FROM copy WHERE id = 5000000007")))
                .isEqualTo("MISMATCH ok0 ~19999 +0 -1");
        assertThat(counts(compare(
                        "twice", "id", "UPDATE copy SET w = 3", "INSERT INTO copy FROM copy WHERE id = 5000000007")))
                .isEqualTo("MISMATCH ok0 ~19999 +2 -2");
    }
}

package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The diff of a large table goes by the fingerprint's buckets, but only while they tell the truth. */
class BucketHintTest {
    private static final String ROWS =
            "CREATE TABLE t AS SELECT CAST(n * 1000 - 50000 AS bigint) AS id, 'row ' || n AS name, 1 AS v FROM generate_series(1, 120000) AS numbers (n)";

    @TempDir
    Path folder;

    private String duck;
    private Rig rig;

    @BeforeEach
    void changeThreeRows() {
        String postgres = TestDatabase.POSTGRES.newDatabase(folder);
        duck = TestDatabase.DUCKDB.newDatabase(folder);
        Databases.execute(postgres, ROWS, "INSERT INTO t VALUES (NULL, 'none', 1)", "ANALYZE t");
        Databases.execute(
                duck, ROWS, "INSERT INTO t VALUES (NULL, 'none', 2)", "UPDATE t SET v = 2 WHERE id IN (-7000, 9000)");
        rig = new Rig(Map.of("pg", postgres, "duck", duck));
    }

    private Compared compare(String key) {
        return rig.compare("pg:t", "duck:t", "{key: " + key + ", show-sql: true, schema: lenient}");
    }

    private static long wholeScans(Compared result) {
        return result.details().statements().stream()
                .filter(sql -> sql.endsWith("GROUP BY 2;") && !sql.contains(" IN ("))
                .count();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "name"})
    void hashesEachSideOnce(String key) {
        Compared result = compare(key);
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~3 +0 -0");
        assertThat(result.rows().source()).isEqualTo(120_001);
        assertThat(wholeScans(result)).isEqualTo(2);
    }

    @Test
    void findsNoMatchInATableThatHealsInOnePlaceAndBreaksInAnother() {
        rig.beforeTheDiff = () -> Databases.execute(duck, "UPDATE t SET v = CASE WHEN id = 5000 THEN 3 ELSE 1 END");
        Compared result = compare("id");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~1 +0 -0");
        assertThat(wholeScans(result)).isEqualTo(4);
    }

    @Test
    void datesItsAnswerByTheScanThatSawTheWholeTable() {
        rig.beforeTheDiff = () -> Databases.execute(duck, "DELETE FROM t WHERE id = 5000");
        Compared result = compare("id");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~3 +0 -0");
        assertThat(result.outcome().readAt()).isEqualTo(result.suspicion().readAt());
    }
}

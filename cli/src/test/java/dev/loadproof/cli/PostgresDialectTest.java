package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.TestDatabase;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresDialectTest extends DialectContract {
    @Override
    TestDatabase engine() {
        return TestDatabase.POSTGRES;
    }

    @Test
    void aTimeLimitStopsTheQueryInTheServer() {
        sql("CREATE TABLE a AS SELECT 1 AS id", "CREATE OR REPLACE VIEW slow AS SELECT 1 AS id FROM pg_sleep(600)");
        assertThat(rig.compare("wh:a", "wh:slow", "{time-limit: 300ms}").error())
                .contains("time limit");
        await().until(() -> Workspace.query(url, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                .isEmpty());
    }

    @Test
    void readsInAReadOnlyTransactionUnderTheRunsName() {
        sql(
                "CREATE TABLE a AS SELECT 'on' AS read_only, true AS named",
                "CREATE OR REPLACE VIEW self AS SELECT current_setting('transaction_read_only') AS read_only, current_setting('application_name') ~ '^loadproof [0-9a-f-]{36}$' AS named");
        assertThat(rig.compare("wh:a", "wh:self", "").verdict()).isEqualTo("MATCH");
    }

    @Test
    void nativeHashesAreRefusedAcrossEngines() {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        Workspace.execute(duck, "CREATE TABLE b (id int)");
        sql("CREATE TABLE a (id int)");
        assertThat(new Rig(Map.of("wh", url, "duck", duck))
                        .compare("wh:a", "duck:b", "{strategy: native}")
                        .error())
                .contains("native strategy cannot");
    }

    @Test
    void onlyKeysThatKeepDifferingAreReported() throws Exception {
        tables("id int, v int", "(1,1),(2,2),(3,3)", "(1,0),(2,0),(3,3)");
        rig.events.clear();
        CompletableFuture<Result> result =
                CompletableFuture.supplyAsync(() -> compare("{key: id, recheck: {after: 2s, times: 1}}"));
        await().pollInterval(Duration.ofMillis(20))
                .until(() -> !rig.all(SuspectedMismatch.class).isEmpty());
        Thread.sleep(700);
        sql("UPDATE b SET v = 1 WHERE id = 1", "UPDATE a SET v = 9 WHERE id = 3");
        assertThat(result.get().differences())
                .extracting(difference -> difference.key().get("id"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "portable", "streamed"})
    void datesBeforeOurEraAndInfiniteOnesAreSpelledAsInDuckDb(String strategy) {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        String rows =
                "INSERT INTO a VALUES (1, '0001-12-31%1$s', '0001-12-31%2$s'), (2, '0044-03-15%1$s', '0044-03-15%2$s'), (3, '0001-01-01', '0001-01-01 00:00:00'), (4, '-infinity', '-infinity'), (5, 'infinity', 'infinity')";
        String table = "CREATE TABLE a (id int, d date, t timestamp)";
        sql(table, rows.formatted(" BC", " 23:59:59.5 BC"));
        Workspace.execute(duck, table, rows.formatted(" (BC)", " (BC) 23:59:59.5"));
        Rig both = new Rig(Map.of("wh", url, "duck", duck));
        Result result = both.compare("wh:a", "duck:a", "{strategy: " + strategy + "}");
        assertThat(counts(result)).startsWith("MATCH");
        assertThat(both.neededTheDiff(result)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "portable", "streamed"})
    void countsMoreDifferencesAcrossEnginesThanFitInMemory(String strategy) {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        String rows =
                "CREATE TABLE a AS SELECT CAST(n AS int) AS id, repeat('%s', 200) AS v FROM generate_series(%d, %d) AS numbers (n)";
        sql(rows.formatted("a", 1, 40_000));
        Workspace.execute(duck, rows.formatted("b", 3, 40_005));
        Result result = new Rig(Map.of("wh", url, "duck", duck))
                .compare("wh:a", "duck:a", "{key: id, strategy: " + strategy + "}");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~39998 +5 -2");
    }
}

package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/**
 * A writer that updates, inserts and deletes, and a copier that is one step behind and loses some changes. Each read of
 * the diff is held at a lock while they take a step, so the copier lags by exactly one pause, whatever the machine's speed.
 */
class LagOrLossTest {
    private static final int READS = 3;

    private static Compared compareWhile(String options, String start, IntFunction<String> step) throws SQLException {
        String url = TestPostgres.newDatabase();
        Databases.execute(
                url,
                "CREATE TABLE a AS SELECT n AS id, 0 AS v FROM generate_series(1, 200) n; CREATE TABLE b AS TABLE a",
                start,
                "CREATE VIEW held AS SELECT b.* FROM b, pg_advisory_xact_lock_shared(1)");
        Rig rig = new Rig(Map.of("wh", url));
        try (Connection holder = DriverManager.getConnection(url)) {
            rig.beforeTheDiff = () -> assertThatCode(() -> Databases.execute(holder, "SELECT pg_advisory_lock(1)"))
                    .doesNotThrowAnyException();
            CompletableFuture<Compared> result =
                    CompletableFuture.supplyAsync(() -> rig.compare("wh:a", "wh:held", options));
            for (int read = 1; read < READS; read++) {
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> result.isDone()
                                || !Databases.query(
                                                url,
                                                "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                                        .isEmpty());
                Databases.execute(url, step.apply(read));
                // The waiting read gets the lock, and the next one waits again.
                Databases.execute(holder, "SELECT pg_advisory_unlock(1), pg_advisory_lock(1)");
            }
            Databases.execute(holder, "SELECT pg_advisory_unlock(1)");
            return result.join();
        }
    }

    private static final String KEYED = "{key: id, recheck: '1ms,2'}";
    private static final String HOT = "UPDATE a SET v = v + 1 WHERE id <= 5";

    /** Brings the rows that meet the condition up to date. */
    private static String copy(String condition) {
        return "DELETE FROM b WHERE %1$s; INSERT INTO b SELECT * FROM a WHERE %1$s; ".formatted(condition);
    }

    private static String summary(Compared result) {
        Counts rows = result.rows();
        return "%s %s/%s =%s ~%s +%s -%s in flight %s%s"
                .formatted(
                        result.verdict(),
                        rows.source(),
                        rows.target(),
                        rows.unchanged(),
                        rows.changed(),
                        rows.added(),
                        rows.removed(),
                        result.details().scope().options().getOrDefault(Scope.IN_FLIGHT, "0"),
                        rows.exact() ? "" : " inexact");
    }

    @Test
    void hotRowsAreInFlightAndProveNothing() throws SQLException {
        assertThat(summary(compareWhile(KEYED, HOT, read -> copy("true") + HOT)))
                .isEqualTo("UNPROVEN 200/200 =195 ~0 +0 -0 in flight 5");
    }

    @Test
    void lostInsertsUpdatesAndDeletesAreReportedBesideThem() throws SQLException {
        String losses =
                "; DELETE FROM b WHERE id IN (5, 50); UPDATE a SET v = 9 WHERE id = 51; DELETE FROM a WHERE id = 52";
        Compared result = compareWhile(
                KEYED,
                HOT + losses,
                read -> copy("id NOT IN (4, 5, 50, 51, 52)") + HOT + "; DELETE FROM a WHERE id = 100 + " + read
                        + "; INSERT INTO a VALUES (300 + " + read + ", 0)");
        assertThat(result.differences())
                .extracting(row -> row.change() + " " + row.key().get("id"))
                .containsExactly("CHANGED 4", "REMOVED 5", "REMOVED 50", "CHANGED 51", "ADDED 52");
        assertThat(summary(result)).isEqualTo("MISMATCH 199/198 =192 ~2 +1 -2 in flight 3");
    }

    @Test
    void aHotRowWhoseLastUpdateIsLostIsReported() throws SQLException {
        assertThat(summary(compareWhile(KEYED, HOT, read -> read == 1 ? copy("true") + HOT : copy("id <> 1"))))
                .isEqualTo("MISMATCH 200/200 =199 ~1 +0 -0 in flight 0");
    }

    @Test
    void aRowCountIsOneThatWasRead() throws SQLException {
        IntFunction<String> grow =
                read -> "INSERT INTO a SELECT 1000 * " + read + " + n, 0 FROM generate_series(1, 3) n";
        assertThat(summary(compareWhile(KEYED, "UPDATE a SET v = 1 WHERE id = 1", grow)))
                .isEqualTo("MISMATCH 200/200 =199 ~1 +0 -0 in flight 0");
        assertThat(summary(compareWhile(KEYED, "INSERT INTO a VALUES (0, 0)", read -> copy("true") + grow.apply(read))))
                .isEqualTo("MATCH 201/201 =201 ~0 +0 -0 in flight 0");
    }

    @Test
    void withoutAKeyALostRowThatKeepsChangingIsNoMatch() throws SQLException {
        assertThat(compareWhile(
                                "{key: [], recheck: '1ms,2'}",
                                "DELETE FROM b WHERE id = 1",
                                read -> "UPDATE a SET v = v + 1 WHERE id = 1")
                        .verdict())
                .isEqualTo("UNPROVEN");
    }
}

package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Changes rows while the diff's first read has taken its snapshot and waits for a lock. */
class RecheckTest {
    private static final String RECHECK = "{key: id, recheck: {after: 1ms, times: 1}}";

    private static Compared compareDuring(String change, String options) throws SQLException {
        String url = TestPostgres.newDatabase();
        Databases.execute(
                url,
                "CREATE TABLE a (id int, v int); INSERT INTO a VALUES (1,1),(2,2),(3,3)",
                "CREATE TABLE b (id int, v int); INSERT INTO b VALUES (1,0),(2,0),(3,3)",
                "CREATE VIEW held AS SELECT b.* FROM b, pg_advisory_xact_lock_shared(1)");
        Rig rig = new Rig(Map.of("wh", url));
        CompletableFuture<Compared> result;
        try (Connection holder = DriverManager.getConnection(url)) {
            rig.beforeTheDiff = () -> assertThatCode(() -> Databases.execute(holder, "SELECT pg_advisory_lock(1)"))
                    .doesNotThrowAnyException();
            result = CompletableFuture.supplyAsync(() -> rig.compare("wh:a", "wh:held", options));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !Databases.query(
                                    url,
                                    "SELECT pid FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()")
                            .isEmpty());
            Databases.execute(url, change);
        }
        return result.join();
    }

    private static List<String> keysOf(Compared result) {
        return result.differences().stream().map(row -> row.key().get("id")).toList();
    }

    @Test
    void onlyKeysThatKeepDifferingAreReported() throws SQLException {
        assertThat(keysOf(compareDuring("UPDATE b SET v = 1 WHERE id = 1; UPDATE a SET v = 9 WHERE id = 3", RECHECK)))
                .containsExactly("2");
    }

    @Test
    void aKeyThatDiffersInAnotherWayStillDiffers() throws SQLException {
        assertThat(keysOf(compareDuring("UPDATE b SET v = 7 WHERE id = 1; DELETE FROM b WHERE id = 2", RECHECK)))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aTableThatCatchesUpMatchesOnlyWhenItIsReadAgain() throws SQLException {
        assertThat(counts(compareDuring("UPDATE b SET v = id", RECHECK))).isEqualTo("MATCH ok0 ~0 +0 -0");
        assertThat(counts(compareDuring("UPDATE b SET v = id", "{key: id}"))).isEqualTo("MISMATCH ok0 ~2 +0 -0");
    }
}

package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.FaultyProxy;
import dev.loadproof.testkit.TestPostgres;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a sweep costs in round trips, and what becomes of tables that change under it. */
class PostgresSweepTest {
    private final String url = TestPostgres.newDatabase();
    private final Rig rig = new Rig(Map.of("wh", url));

    private void pairs(int count) {
        Databases.execute(
                url,
                "CREATE SCHEMA a; CREATE SCHEMA b",
                IntStream.range(0, 2 * count)
                        .mapToObj(
                                i -> "CREATE TABLE %s.t%d AS SELECT n AS id, n %% 2 AS v FROM generate_series(1, 30) n"
                                        .formatted(i % 2 == 0 ? "a" : "b", i / 2))
                        .collect(joining("; ")));
    }

    private static Map<String, String> verdicts(List<Compared> results) {
        return results.stream().collect(Collectors.toMap(Compared::table, Compared::verdict));
    }

    @Test
    void mismatchesShareTheirRoundTrips() throws IOException {
        pairs(75);
        List<String> damage = List.of(
                "UPDATE b.t%d SET v = 2 WHERE id = 7",
                "DELETE FROM b.t%d WHERE v = 1", "INSERT INTO b.t%d VALUES (1, 1), (2, 0)");
        Databases.execute(
                url,
                IntStream.range(0, 24)
                        .mapToObj(i -> damage.get(i % 3).formatted(i))
                        .toArray(String[]::new));
        int port = URI.create(url.substring("jdbc:".length())).getPort();
        try (FaultyProxy wire = new FaultyProxy(port)) {
            wire.record();
            Rig distant = new Rig(Map.of("wh", url.replace(":" + port + "/", ":" + wire.port() + "/")));

            assertThat(distant.sweep("wh:a.*", "wh:b.*", table -> ""))
                    .filteredOn(result -> result.verdict().equals("MISMATCH"))
                    .hasSize(24);
            // Two listings; then the catalog and one statement for each of three batches, and for the diff.
            assertThat(Stream.of("BEGIN", "SET TRANSACTION", "FROM pg_", "ROLLBACK")
                            .map(wire::roundTripsWith))
                    .containsOnly(10);
            // The rest open, test and close connections.
            assertThat(wire.roundTripsWith("")).isLessThan(50);
        }
    }

    @Test
    void aTableThatChangesAfterItWasDescribedIsDescribedAgain() throws SQLException {
        List<String> changes = List.of(
                "ALTER TABLE b.t0 ADD extra int DEFAULT 1",
                "ALTER TABLE b.t1 ALTER v TYPE smallint",
                "ALTER TABLE a.t2 ALTER v TYPE bigint; ALTER TABLE b.t2 ALTER v TYPE bigint USING v + 1",
                "TRUNCATE a.t3, b.t3; INSERT INTO a.t3 VALUES (1, 1); INSERT INTO b.t3 VALUES (1, 2)",
                "ALTER TABLE a.t4 ADD w int DEFAULT 1; ALTER TABLE b.t4 ADD w int DEFAULT 2",
                "DROP TABLE b.t5; CREATE TABLE b.t5 AS SELECT *, 1 AS w FROM a.t5",
                "ALTER TABLE a.t6 DROP v; ALTER TABLE b.t6 DROP v",
                "DROP TABLE b.t7");
        pairs(9);

        Map<String, String> verdicts = sweepWhileLocked(9, "", waitedFor -> String.join("; ", changes));

        assertThat(new TreeMap<>(verdicts).values())
                .containsExactly(
                        "MISMATCH",
                        "MISMATCH",
                        "MISMATCH",
                        "MISMATCH",
                        "MISMATCH",
                        "MISMATCH",
                        "MATCH",
                        "ERROR",
                        "MATCH");
    }

    @Test
    void soIsOneThatWaitedForItsOwnScan() throws SQLException {
        pairs(9);
        List<String> changed = new ArrayList<>();

        Map<String, String> verdicts = sweepWhileLocked(9, "{strategy: streamed}", waitedFor -> {
            IntStream.range(0, 9)
                    .mapToObj(i -> "t" + i)
                    .filter(table -> !waitedFor.contains(table))
                    .forEach(changed::add);
            return changed.stream()
                    .map(table -> "ALTER TABLE b." + table + " ADD extra int")
                    .collect(joining("; "));
        });

        assertThat(changed).isNotEmpty();
        assertThat(verdicts)
                .allSatisfy((table, verdict) ->
                        assertThat(verdict).isEqualTo(changed.contains(table) ? "MISMATCH" : "MATCH"));
    }

    /** Makes the change once every batch has read the catalog and waits for a table. */
    private Map<String, String> sweepWhileLocked(int pairs, String options, Function<List<String>, String> change)
            throws SQLException {
        try (Connection other = DriverManager.getConnection(url);
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; LOCK "
                    + IntStream.range(0, pairs)
                            .mapToObj(i -> "a.t" + i + ", b.t" + i)
                            .collect(joining(", ")));
            CompletableFuture<List<Compared>> sweep =
                    CompletableFuture.supplyAsync(() -> rig.sweep("wh:a.*", "wh:b.*", table -> options));
            List<String> waitedFor = await().atMost(Duration.ofMinutes(2))
                    .until(
                            () -> Databases.query(
                                    url,
                                    "SELECT relname FROM pg_locks JOIN pg_class c ON c.oid = relation WHERE NOT granted"),
                            tables -> tables.size() == Rig.AT_ONCE);
            statement.execute(change.apply(waitedFor) + "; COMMIT");
            return verdicts(sweep.join());
        }
    }

    @Test
    void aTableThatIsLockedOrGoneCostsTheDiffOnlyItsOwnResult() throws SQLException {
        pairs(4);
        Databases.execute(
                url,
                IntStream.range(0, 4)
                        .mapToObj(i -> "DELETE FROM b.t" + i + " WHERE id = 1")
                        .toArray(String[]::new));
        Rig impatient = new Rig(Map.of("wh", url + "&options=-c%20lock_timeout=50"));
        try (Connection other = DriverManager.getConnection(url);
                Statement statement = other.createStatement()) {
            impatient.beforeTheDiff = () -> {
                Databases.execute(url, "DROP TABLE b.t1");
                assertThatCode(() -> statement.execute("BEGIN; LOCK b.t2")).doesNotThrowAnyException();
            };

            assertThat(verdicts(impatient.sweep("wh:a.*", "wh:b.*", table -> "")))
                    .isEqualTo(Map.of("t0", "MISMATCH", "t1", "ERROR", "t2", "ERROR", "t3", "MISMATCH"));
        }
    }
}

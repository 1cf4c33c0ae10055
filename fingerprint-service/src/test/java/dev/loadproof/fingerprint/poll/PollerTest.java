package dev.loadproof.fingerprint.poll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.Ids;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PollerTest {
    private static final String TWINS =
            "twins: {source: 'wh:a.*', target: 'wh:b.*', exclude-tables: [tmp_*], wait-for-twin: 30m, tables: {u: {partition-by: id}}}";

    @TempDir
    Path folder;

    private String url;
    private PollRig rig;

    private void start(TestDatabase engine, String pairs, String... more) {
        url = engine.newDatabase(folder);
        sql("CREATE SCHEMA a; CREATE SCHEMA b; CREATE SCHEMA c");
        Stream.of("a.t", "b.t", "a.u", "b.u")
                .forEach(table -> sql("CREATE TABLE " + table
                        + " AS SELECT 1 AS id, 5 AS v UNION ALL SELECT 2, 7 UNION ALL SELECT 3, 9"));
        Stream.of(more).forEach(this::sql);
        rig = new PollRig(Map.of("wh", url, "other", "jdbc:sqlite:" + folder.resolve("other.db")), pairs);
    }

    private void startQuiet(TestDatabase engine) {
        start(engine, TWINS);
        assertThat(rig.checked()).containsExactly("wh:b.t", "wh:b.u");
    }

    @AfterEach
    void stop() {
        Stream.ofNullable(rig).forEach(PollRig::close);
    }

    /** PostgreSQL has counted it once this returns. */
    private void sql(String statement) {
        Databases.execute(url, statement, url.contains("postgres") ? "SELECT pg_stat_force_next_flush()" : "SELECT 1");
    }

    private static LoadEvent load(String table, String batch) {
        return LoadEvent.of(TableReference.parse(table), Ids.random(), batch);
    }

    static Stream<TestDatabase> engines() {
        return Stream.of(TestDatabase.POSTGRES, TestDatabase.DUCKDB);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void eachKindOfChangeGetsOneCheckOfItsTable(TestDatabase engine) {
        startQuiet(engine);
        for (String change : List.of(
                "INSERT INTO b.t VALUES (4, 6)",
                "UPDATE b.t SET v = 8 WHERE id = 2",
                "UPDATE b.t SET v = 6 WHERE id = 2",
                "DELETE FROM a.t WHERE id = 2",
                "ALTER TABLE b.t RENAME COLUMN v TO w",
                "TRUNCATE b.t",
                "DROP TABLE b.t",
                "CREATE TABLE b.t AS SELECT * FROM a.t",
                "INSERT INTO a.t VALUES (5, 5); INSERT INTO b.t VALUES (5, 5)")) {
            sql(change);
            assertThat(rig.checked()).as(change).containsExactly("wh:b.t");
        }
        sql("CREATE TABLE a.\"New.one\" (id int); CREATE TABLE a.tmp_x (id int); CREATE TABLE c.t (id int)");
        assertThat(rig.checked()).containsExactly("wh:b.\"New.one\"");
        sql("CHECKPOINT");
        assertThat(rig.checked()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aRestartChecksWhatHasChangedAndNothingElse(TestDatabase engine) {
        startQuiet(engine);
        rig.restartAfter(() -> {});
        assertThat(rig.checked()).isEmpty();

        rig.restartAfter(() -> sql("UPDATE b.u SET v = 8 WHERE id = 2"));
        assertThat(rig.checked()).containsExactly("wh:b.u");

        sql("DELETE FROM b.t");
        rig.poll();
        rig.restartAfter(() -> {});
        assertThat(rig.checked()).containsExactly("wh:b.t");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aViewChangesWithWhatItReads(TestDatabase engine) {
        start(
                engine,
                TWINS,
                "CREATE TABLE c.base (id int); CREATE VIEW c.inner_view AS SELECT * FROM c.base",
                "CREATE VIEW b.w AS SELECT * FROM c.inner_view");
        rig.checked();
        sql("INSERT INTO c.base VALUES (1)");
        assertThat(rig.checked()).containsExactly("wh:b.w");
        sql("CREATE OR REPLACE VIEW b.w AS SELECT id + 1 AS id FROM c.inner_view");
        assertThat(rig.checked()).containsExactly("wh:b.w");
    }

    @Test
    void tablesThatAreOnNeitherSideAnyMoreAreAskedForByNameOnce() {
        startQuiet(TestDatabase.DUCKDB);
        rig.restartAfter(() -> sql("ALTER TABLE a.t RENAME TO tmp_t; ALTER TABLE b.t RENAME TO tmp_t"));
        rig.poll();
        rig.poll();
        assertThat(rig.requests)
                .extracting(PlanRequest::origin)
                .containsExactly(new Origin.Asked("twins", null, null, Map.of("only-tables", List.of("t")), null));
        assertThat(rig.plan()).isEmpty();

        rig.restartAfter(() -> {});
        rig.poll();
        rig.poll();
        assertThat(rig.requests).isEmpty();

        sql("ALTER TABLE a.tmp_t RENAME TO t; ALTER TABLE b.tmp_t RENAME TO t");
        assertThat(rig.checked()).containsExactly("wh:b.t");
    }

    @Test
    void aTwinThatArrivesInAnotherLetterCaseGetsOneCheck() {
        start(TestDatabase.POSTGRES, TWINS, "CREATE TABLE a.late (id int)");
        rig.checked();
        sql("CREATE TABLE b.\"LATE\" (id int)");
        assertThat(rig.checked()).containsExactly("wh:b.LATE");
        sql("DROP TABLE b.\"LATE\"");
        assertThat(rig.checked()).containsExactly("wh:b.late");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wh:b.t", "wh:b.T"})
    void aTableThatComesBackAsItWasIsCheckedAgain(String target) {
        start(TestDatabase.POSTGRES, "one: {source: 'wh:a.t', target: '" + target + "'}");
        rig.checked();
        for (int time = 0; time < 2; time++) {
            sql("ALTER TABLE b.t RENAME TO aside");
            assertThat(rig.checked()).isEmpty();
            assertThat(rig.errors).hasSize(time + 1).allMatch(error -> error.contains("does not exist"));
            sql("ALTER TABLE b.aside RENAME TO t");
            assertThat(rig.checked()).containsExactly("wh:b.t");
        }
    }

    @Test
    void aDroppedTableIsNoticedThoughItsTwinGivesNoSignal() {
        Databases.execute(
                "jdbc:sqlite:" + folder.resolve("other.db"), "CREATE TABLE t (id int)", "CREATE TABLE u (id int)");
        start(
                TestDatabase.DUCKDB,
                "swept: {source: 'other:*', target: 'wh:b.*'}, one: {source: 'other:t', target: 'wh:a.t'}");
        rig.checked();
        sql("DROP TABLE b.t; DROP TABLE a.t");
        assertThat(rig.checked()).containsExactly("wh:b.t");
        assertThat(rig.errors).singleElement().asString().contains("wh:a.t does not exist");
    }

    @Test
    void aHooksRunStrikesOffAChangeAndOneThatWasAskedForDoesNot() {
        startQuiet(TestDatabase.DUCKDB);
        Function<String, List<String>> checkedAfterRun = runId -> {
            sql("INSERT INTO b.t VALUES (9, 9)");
            rig.requests.add(PlanRequest.first(runId, new Origin.Asked("twins", null, null, Map.of(), null)));
            rig.start(rig.plan());
            return rig.checked();
        };
        assertThat(checkedAfterRun.apply(Signals.HOOK_RUN + "1")).isEmpty();
        assertThat(checkedAfterRun.apply("asked")).containsExactly("wh:b.t");
    }

    @Test
    void aPartitionChangesItsParentOnce() {
        start(
                TestDatabase.POSTGRES,
                TWINS,
                "CREATE TABLE a.p (id int) PARTITION BY LIST (id); CREATE TABLE a.p1 PARTITION OF a.p FOR VALUES IN (1); CREATE TABLE a.p2 PARTITION OF a.p DEFAULT",
                "CREATE TABLE b.p (id int) PARTITION BY LIST (id); CREATE TABLE b.p1 PARTITION OF b.p DEFAULT");
        rig.checked();
        sql("INSERT INTO a.p VALUES (2)");
        assertThat(rig.checked()).containsExactly("wh:b.p");
        sql("INSERT INTO b.p1 VALUES (1)");
        assertThat(rig.checked()).containsExactlyInAnyOrder("wh:b.p", "wh:b.p1");
    }

    @Test
    void aCheckWaitsUntilTheTableIsStillButNotForEver() {
        startQuiet(TestDatabase.POSTGRES);
        rig.instances.add(new Poller());
        rig.restartAfter(() -> {});
        List<Integer> checkedAt = new ArrayList<>();
        for (int minute = 1; minute <= 13; minute++) {
            sql("INSERT INTO b.t VALUES (9, 9)");
            for (String target : rig.checkedWithin(1)) {
                assertThat(target).isEqualTo("wh:b.t");
                checkedAt.add(minute);
            }
        }
        assertThat(checkedAt).containsExactly(6, 12);
        assertThat(rig.checked()).containsExactly("wh:b.t");
    }

    @Test
    void twoInstancesAndTwoPairsMakeOneLoadOfAChange() {
        start(
                TestDatabase.POSTGRES,
                TWINS + ", copy: {source: 'wh:a.t', target: 'wh:c.t'}",
                "CREATE TABLE c.t (id int)");
        rig.instances.add(new Poller());
        rig.checked();
        sql("INSERT INTO a.t VALUES (9, 9)");
        rig.poll();
        rig.poll();
        assertThat(rig.requests).hasSize(2);
        assertThat(rig.start(rig.plan())).containsExactlyInAnyOrder("wh:b.t", "wh:c.t");
        assertThat(rig.checked()).isEmpty();
    }

    @Test
    void anAnnouncedLoadIsNotCheckedAgainButALaterChangeIs() {
        startQuiet(TestDatabase.POSTGRES);
        sql("INSERT INTO b.t VALUES (9, 9)");
        rig.poll();
        rig.announce(load("wh:b.t", "7"));
        List<ScanRequest> waitingForTwin = rig.plan();
        assertThat(rig.checkedWithin(10)).isEmpty();
        rig.start(waitingForTwin);
        assertThat(rig.checked()).isEmpty();

        rig.announce(load("wh:b.t", null));
        rig.start(rig.plan());
        sql("INSERT INTO b.t VALUES (9, 9)");
        assertThat(rig.checked()).containsExactly("wh:b.t");
    }

    @Test
    void onlyAWholeScanStrikesOffAChange() {
        startQuiet(TestDatabase.POSTGRES);
        sql("INSERT INTO b.u VALUES (9, 9)");
        rig.announce(load("wh:b.u", null));
        ScanRequest scan = rig.plan().get(0);
        rig.start(List.of(new ScanRequest(scan.ref(), scan.spec().limitedTo(List.of("1")), 0)));
        assertThat(rig.checked()).containsExactly("wh:b.u");

        // As when a load is sent again, and the coordinator knows it.
        sql("INSERT INTO b.u VALUES (9, 9)");
        rig.announce(load("wh:b.u", null));
        rig.plan();
        assertThat(rig.checkedWithin(8)).containsExactly("wh:b.u");
    }

    @Test
    void countsThatComeAfterTheCheckStartNoSecond() throws SQLException {
        startQuiet(TestDatabase.POSTGRES);
        String commits = "SELECT pg_current_snapshot()::text";
        List<String> before;
        List<String> checkedAgain;
        // Until no other transaction on the server, such as an ANALYZE, has come between.
        do {
            try (Connection writer = DriverManager.getConnection(url)) {
                // A session reports its counts only between transactions.
                Databases.execute(writer, "BEGIN; INSERT INTO b.t VALUES (9, 9); COMMIT AND CHAIN");
                before = Databases.query(url, commits);
                rig.announce(load("wh:b.t", null));
                rig.start(rig.plan());
                Databases.execute(writer, "ROLLBACK", "SELECT pg_stat_force_next_flush()");
            }
            checkedAgain = rig.checked();
        } while (!Databases.query(url, commits).equals(before));
        assertThat(checkedAgain).isEmpty();

        sql("INSERT INTO a.u VALUES (9, 9)");
        assertThat(rig.checked()).containsExactly("wh:b.u");
    }

    @Test
    void filesChangeByNameSizeAndTime() throws IOException {
        Path exports = Files.createDirectory(folder.resolve("exports"));
        Path copy = Files.writeString(folder.resolve("copy.csv"), "id\n1\n");
        start(
                TestDatabase.DUCKDB,
                "loaded: {source: '%1$s/*.csv', target: 'wh:b.t'}, copied: {source: '%1$s', target: '%2$s'}"
                        .formatted(exports, copy));
        assertThat(rig.checked()).isEmpty();

        Path file = Files.writeString(exports.resolve("1.csv"), "id\n1\n");
        assertThat(rig.checked()).containsExactlyInAnyOrder("wh:b.t", "copy.csv");
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        assertThat(rig.checked()).containsExactlyInAnyOrder("wh:b.t", "copy.csv");
        Files.writeString(copy, "id\n12\n");
        assertThat(rig.checked()).containsExactly("copy.csv");
    }

    @Test
    void aTableMayHaveItsOwnPace() {
        start(
                TestDatabase.DUCKDB,
                "twins: {source: 'wh:a.*', target: 'wh:b.*', tables: {t: {poll-every: 0s}, u: {settle: 5m}}}");
        assertThat(rig.checkedWithin(5)).isEmpty();
        assertThat(rig.checked()).containsExactly("wh:b.u");
    }

    @Test
    void whatGivesNoSignalIsNamedAndTheRestIsPolled() {
        start(
                TestDatabase.DUCKDB,
                "twins: {source: 'wh:a.*', target: 'wh:b.*'}, half: {source: 'other:t', target: 'wh:c.t'}, none: {source: 'other:t', target: 'other:t'}",
                "CREATE TABLE c.t (id int); CREATE TABLE c.gone (id int); CREATE VIEW b.broken AS SELECT * FROM c.gone; DROP TABLE c.gone");
        Databases.execute("jdbc:sqlite:" + folder.resolve("other.db"), "CREATE TABLE t (id int)");
        rig.checked();
        sql("INSERT INTO b.t VALUES (9, 9); INSERT INTO c.t VALUES (9)");
        assertThat(rig.checked()).containsExactlyInAnyOrder("wh:b.t", "wh:c.t");

        assertThat(surveyOf("twins").blindSpots()).singleElement().asString().contains("wh:b.broken");
        assertThat(surveyOf("half").blindSpots())
                .singleElement()
                .asString()
                .contains("the engine of connection other gives none", "full-check-every");
        assertThat(surveyOf("half").seesAnything()).isTrue();
        assertThat(surveyOf("none").seesAnything()).isFalse();
    }

    @Test
    void aServerThatCountsNothingSaysSo() {
        start(
                TestDatabase.POSTGRES,
                TWINS,
                "DO $$ BEGIN EXECUTE 'ALTER DATABASE ' || current_database() || ' SET track_counts = off'; END $$");
        assertThat(surveyOf("twins").blindSpots())
                .hasSize(2)
                .first()
                .asString()
                .contains("wh:a.t and 1 more", "track_counts");
        assertThat(surveyOf("twins").seesAnything()).isFalse();
    }

    private Survey surveyOf(String pair) {
        return new Survey(rig.config.pairsByName().get(pair), rig.warehouses);
    }
}

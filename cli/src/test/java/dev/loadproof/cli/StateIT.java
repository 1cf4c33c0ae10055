package dev.loadproof.cli;

import static dev.loadproof.cli.UpServer.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.model.run.Provenance;
import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Receiver;
import dev.loadproof.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the state and the alerts make of a table's history, on one server. Each test has tables of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StateIT {
    private static final String CONFIG = """
        connections: {wh: {url: "%s"}, locked: {url: "%s"}}
        alerts: [{type: webhook, url: "%s", group-wait: 50ms}]
        settle: 50ms
        snapshots: 3
        pairs:
          twins:
            source: wh:a.*
            target: wh:b.*
            tables:
              daily: {partition-by: day}
              ruled:
                accept:
                  - {column: v, source: v1, target: x, reason: ticket 12, until: 2999-01-01}
                  - {column: v, source: v2, target: x, until: 2020-01-01}
          swept: {source: "wh:c.*", target: "wh:d.*"}
          guarded: {source: "locked:e.*", target: "locked:f.*"}
          polled: {source: "wh:p.*", target: "wh:q.*", poll-every: 500ms, exclude-tables: [nightly*]}
          batched: {source: "wh:p.nightly*", target: "wh:q.nightly*", poll-every: 500ms, wait-for-twin: 10m, settle: 1500ms}
        """;
    private static final String DROPPED_PAIR = "  dropped: {source: \"wh:g.t\", target: \"wh:h.t\"}\n";
    private static final String ROWS =
            " AS SELECT n AS id, DATE '2026-03-01' + n % 2 AS day, 'v' || n AS v FROM generate_series(0, 9) n";

    private Workspace files;
    private String warehouse;
    private String config;
    private Receiver receiver;
    private UpServer server;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        files = new Workspace(folder);
        warehouse = TestPostgres.newDatabase();
        receiver = new Receiver();
        Stream.of("a", "b", "c", "d", "e", "f", "g", "h", "p", "q", "raw")
                .forEach(schema -> sql("CREATE SCHEMA " + schema));
        Stream.of(
                        "a.daily",
                        "b.daily",
                        "a.ruled",
                        "b.ruled",
                        "c.t",
                        "d.t",
                        "e.t",
                        "f.t",
                        "g.t",
                        "h.t",
                        "p.nightly",
                        "q.nightly")
                .forEach(table -> sql("CREATE TABLE " + table + ROWS));
        sql("CREATE ROLE state_reader LOGIN SUPERUSER PASSWORD 'right'");
        config = CONFIG.formatted(
                warehouse, warehouse.replaceFirst("\\?.*", "?user=state_reader&password=right"), receiver.url());
        files.file("loadproof.yml", config + DROPPED_PAIR);
        server = UpServer.current(folder);
    }

    @AfterAll
    void stop() {
        Stream.ofNullable(server).forEach(UpServer::close);
        Stream.ofNullable(receiver).forEach(Receiver::close);
    }

    private void sql(String... statements) {
        Databases.execute(warehouse, statements);
    }

    private void twins(String table) {
        sql("CREATE TABLE a." + table + ROWS, "CREATE TABLE b." + table + ROWS);
    }

    private CommandResult remote(String... arguments) {
        return CommandResult.of(Stream.concat(
                        Stream.of(arguments),
                        Stream.of("--server", server.http().url(), "--format", "json"))
                .toList());
    }

    private Run announce(String table, Map<String, ?> more) {
        Map<String, Object> event = new HashMap<>(more);
        event.put("table", table);
        return server.http().awaitRun(server.start("/loads/completed", event));
    }

    private String compare(String table, Map<String, ?> options) {
        Map<String, Object> request = new HashMap<>(options);
        request.putAll(Map.of("source", "wh:a." + table, "target", "wh:b." + table));
        return server.verdictsOf(server.start("/runs", request)).findFirst().orElseThrow();
    }

    private List<String> stateOf(String target) {
        return server.get("/tables")
                .path("tables")
                .valueStream()
                .filter(entry -> entry.path("target").asString().equals(target))
                .map(entry -> entry.path("verdict").asString())
                .toList();
    }

    private void assertAlerts(String target, String... types) {
        eventually(() -> assertThat(receiver.about(target)).containsExactly(types));
    }

    @Test
    void aRequestsRulesHealNothing() {
        twins("excused");
        sql("UPDATE b.excused SET v = upper(v) WHERE id = 1");
        announce("wh:b.excused", Map.of());
        for (Map<String, ?> rules : List.of(
                Map.of("exclude", "v"),
                Map.of("where", "id > 1"),
                Map.of("accept", Map.of("column", "v", "source", "v1", "target", "V1")),
                Map.of("normalize", Map.of("column", "v", "sql", "lower({})")))) {
            assertThat(compare("excused", rules)).isEqualTo("MATCH");
            assertThat(stateOf("wh:b.excused")).as("%s", rules).containsExactly("MISMATCH");
        }
        sql("UPDATE b.excused SET v = lower(v)");
        compare("excused", Map.of());
        assertAlerts("wh:b.excused", "MISMATCH", "RECOVERED");
    }

    @Test
    void checkingAgainHealsATableOnlyIfAllOfItIsRead() {
        sql("CREATE SCHEMA old; CREATE SCHEMA new; CREATE TABLE new.tmp_1 (n int)");
        Stream.of("old.one", "new.one", "old.two", "new.two").forEach(table -> sql("CREATE TABLE " + table + ROWS));
        sql("UPDATE new.one SET v = 'x' WHERE id IN (1, 2)");
        String first = files.folder().resolve("first.json").toString();
        Function<List<String>, Run> sweep = flags -> remote(Stream.concat(
                                Stream.of("compare", "wh:old.*", "wh:new.*", "--exclude-tables", "tmp_*"),
                                flags.stream())
                        .toArray(String[]::new))
                .run();
        Provenance provenance = sweep.apply(List.of("--output", first)).provenance();
        assertThat(provenance.excludedTables()).containsExactly(new Provenance.ExcludedTable("wh:new.tmp_1", "tmp_*"));
        assertThat(provenance.connections())
                .singleElement()
                .matches(connection -> connection.engine().equals("PostgreSQL")
                        && warehouse.contains(connection.host() + "/" + connection.database()));

        List<String> ofKeys =
                List.of("--keys-from", files.file("keys.csv", "table,change,key.id\nwh:new.one,CHANGED,1\n"));
        assertThat(sweep.apply(ofKeys).listedResults())
                .extracting(Result::rows)
                .containsExactly(new Result.Rows(1, 1, 0, 0, 1, 0, 0, true));
        sql("UPDATE new.one SET v = 'v' || id");
        assertThat(sweep.apply(ofKeys).summary()).containsEntry("match", 1L);
        assertThat(stateOf("wh:new.one")).containsExactly("MISMATCH");

        assertThat(sweep.apply(List.of("--only-failed", first, "--output", first))
                        .followup()
                        .fixed())
                .containsExactly("wh:new.one");
        assertThat(sweep.apply(List.of("--only-failed", first)).listedResults()).isEmpty();
        assertThat(sweep.apply(List.of("--table", "one")).planned()).isOne();
        assertThat(List.of(stateOf("wh:new.one"), stateOf("wh:new.two"))).containsOnly(List.of("MATCH"));
    }

    @Test
    void aStoredMatchKeepsItsControlTotalsAndAcceptedRows() {
        twins("totalled");
        sql("UPDATE b.totalled SET day = day + 1 WHERE id = 1");
        String run = server.start(
                "/runs",
                Map.of(
                        "source",
                        "wh:a.totalled",
                        "target",
                        "wh:b.totalled",
                        "listAccepted",
                        true,
                        "recheck",
                        "1ms,1",
                        "accept",
                        Map.of("column", "day", "within", "1d"),
                        "metrics",
                        Map.of("name", "latest", "sql", "max(day)")));
        Result result = server.http().awaitRun(run).listedResults().get(0);
        assertThat(result.rows()).isEqualTo(new Result.Rows(10, 10, 9, 1, 0, 0, 0, true, 0L));
        assertThat(result.differences()).extracting(Difference::change).containsExactly("ACCEPTED");
        assertThat(server.http()
                        .send("/api/v1/runs/" + run + "?format=csv", null)
                        .body())
                .contains(
                        "MATCHED_UNDER_RULES", "latest: 2026-03-02 in the source, 2026-03-03 in the target (differs)");
    }

    @Test
    void aDifferenceThatTheRequestMadeIsNotThePairs() {
        twins("healthy");
        announce("wh:b.healthy", Map.of());
        assertThat(compare("healthy", Map.of("sourceWhere", "id > 1"))).isEqualTo("MISMATCH");
        assertThat(compare("healthy", Map.of("where", Map.of("target", "id > 1"))))
                .isEqualTo("MISMATCH");
        assertThat(compare("healthy", Map.of("where", "totl > 1"))).isEqualTo("ERROR");
        sql("DELETE FROM b.healthy");
        assertThat(remote("compare", "wh:a.healthy", "wh:b.healthy", "--no-track")
                        .status())
                .isEqualTo(1);
        assertThat(stateOf("wh:b.healthy")).containsExactly("MATCH");
    }

    @Test
    void onlyTheRowsThatNeverArrivedHealTheirLoad() {
        sql("CREATE TABLE raw.lost (id int)");
        String lost = files.file("lost.csv", "id\n1\n");
        announce("wh:raw.lost", Map.of("files", List.of(lost)));
        assertThat(remote("load", "copy", "wh:raw.lost", files.file("other.csv", "id\n2\n"))
                        .status())
                .isZero();
        assertThat(stateOf("wh:raw.lost")).containsExactly("MISMATCH");
        remote("load", "copy", "wh:raw.lost", lost);
        assertAlerts("wh:raw.lost", "MISMATCH", "RECOVERED");
    }

    @Test
    void aFailedLoadStaysOpenUntilItsFilesLoadOrAreReplacedOrForgotten() {
        sql("CREATE TABLE raw.m (id int, v int)");
        Runnable fail = () -> assertThat(
                        remote("load", "merge", "wh:raw.m", files.file("mon.csv", "id,v\n1,oops\n"), "--key", "id")
                                .status())
                .isEqualTo(2);
        fail.run();
        remote("load", "merge", "wh:raw.m", files.file("tue.csv", "id,v\n"), "--key", "id");
        assertThat(stateOf("wh:raw.m")).containsExactly("ERROR");
        remote("load", "merge", "wh:raw.m", files.file("mon.csv", "id,v\n1,1\n"), "--key", "id");
        assertThat(stateOf("wh:raw.m")).containsExactly("MATCH");
        fail.run();
        remote("load", "copy", "wh:raw.m", files.file("all.csv", "id,v\n1,2\n"), "--full-refresh");
        assertThat(stateOf("wh:raw.m")).containsExactly("MATCH");
        fail.run();
        assertThat(remote("forget", "raw.m").status()).isZero();
        assertThat(stateOf("wh:raw.m")).isEmpty();
        assertAlerts(
                "wh:raw.m", "CANNOT_BE_CHECKED", "RECOVERED", "CANNOT_BE_CHECKED", "RECOVERED", "CANNOT_BE_CHECKED");
    }

    @Test
    void aFolderThatFailedHealsThoughItsOldFilesAreSkipped() {
        String folder = Path.of(files.file("in/1.csv", "id\n1\n")).getParent().toString();
        remote("load", "copy", "wh:raw.folder", folder);
        files.file("in/2.csv", "id\noops\n");
        remote("load", "copy", "wh:raw.folder", folder);
        files.file("in/2.csv", "id\n2\n");
        remote("load", "copy", "wh:raw.folder", folder);
        assertAlerts("wh:raw.folder", "CANNOT_BE_CHECKED", "RECOVERED");
    }

    @Test
    void repairingTheOnlyBadPartitionHeals() {
        sql("UPDATE b.daily SET v = 'x' WHERE id = 0");
        announce("wh:b.daily", Map.of());
        announce("wh:b.daily", Map.of("partitions", List.of("2026-03-02")));
        assertThat(stateOf("wh:b.daily")).containsExactly("MISMATCH");
        sql("UPDATE b.daily SET v = 'v0' WHERE id = 0");
        assertThat(announce("wh:b.daily", Map.of("partitions", List.of("2026-03-01")))
                        .results()
                        .get(0)
                        .scope()
                        .coverage())
                .isEqualTo("PARTITIONS");
        assertThat(stateOf("wh:b.daily")).containsExactly("MATCH");
    }

    @Test
    void eachOutageBeginsAndEnds() {
        for (int outage = 0; outage < 2; outage++) {
            sql(
                    "ALTER ROLE state_reader NOLOGIN",
                    "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE usename = 'state_reader'");
            assertThat(remote("compare", "--pair", "guarded").status()).isEqualTo(2);
            announce("locked:f.t", Map.of());
            assertThat(stateOf("locked:f.t")).contains("ERROR");
            sql("ALTER ROLE state_reader LOGIN");
            eventually(() ->
                    assertThat(remote("compare", "--pair", "guarded").status()).isZero());
            assertThat(List.of(stateOf("locked:f.*"), stateOf("locked:f.t")))
                    .containsExactly(List.of(), List.of("MATCH"));
        }
        Stream.of("locked:f.*", "locked:f.t")
                .forEach(target ->
                        assertAlerts(target, "CANNOT_BE_CHECKED", "RECOVERED", "CANNOT_BE_CHECKED", "RECOVERED"));
    }

    @Test
    void aRetryErasesNoHistory() {
        twins("retried");
        sql("DELETE FROM b.retried WHERE id = 1");
        Run first = announce("wh:b.retried", Map.of("loadId", "broke"));
        sql("INSERT INTO b.retried SELECT * FROM a.retried WHERE id = 1");
        announce("wh:b.retried", Map.of("loadId", "mended"));

        Result retried = remote("runs", "retry", first.runId(), "--wait").only();
        assertThat(List.of(retried.verdict(), retried.comparisonId()))
                .containsExactly("MATCH", first.results().get(0).comparisonId());
        assertThat(server.get("/results/" + retried.earlierAttempts().get(0)).path("differences"))
                .hasSize(1);
        assertThat(server.get("/history?table=wh:b.retried")
                        .findValue("episodes")
                        .findValuesAsString("loadId"))
                .containsExactly("broke", "mended");
    }

    @Test
    void aSweepsRetryRepeatsWhatIsStaleAndDropsWhatIsGone() {
        sql("CREATE TABLE d.extra (id int); CREATE TABLE d.extra2 (id int)");
        String sweep = remote("compare", "--pair", "swept").run().runId();
        sql("DROP TABLE d.extra; DELETE FROM d.t");
        announce("wh:d.t", Map.of());
        assertThat(server.http().awaitRun(sweep).results())
                .filteredOn(Result::stale)
                .extracting(Result::target)
                .containsExactly("wh:d.t");

        assertThat(remote("runs", "retry", sweep, "--wait").run().results())
                .extracting(Result::target, Result::verdict)
                .containsExactly(tuple("wh:d.extra2", "MISMATCH"), tuple("wh:d.t", "MISMATCH"));
        assertThat(stateOf("wh:d.extra")).isEmpty();
        sql("DROP TABLE d.extra2");
        remote("compare", "--pair", "swept", "--exclude-tables", "extra2");
        assertThat(stateOf("wh:d.extra2")).containsExactly("MISMATCH");
        remote("compare", "--pair", "swept");
        assertThat(stateOf("wh:d.extra2")).isEmpty();
    }

    @Test
    void aMistypedTableMakesNoStateAndAVanishedOneTurnsRed() {
        assertThat(announce("wh:b.ordrs", Map.of()).summary()).containsEntry("error", 1L);
        assertThat(compare("ordrs", Map.of())).isEqualTo("ERROR");
        assertThat(stateOf("wh:b.ordrs")).isEmpty();

        twins("vanishing");
        compare("vanishing", Map.of());
        sql("DROP TABLE b.vanishing");
        compare("vanishing", Map.of());
        announce("wh:b.vanishing", Map.of());
        assertThat(stateOf("wh:b.vanishing")).containsExactly("ERROR", "ERROR");
    }

    @Test
    void snapshotsAreNeverTracked() {
        server.awaitRun(server.load(Map.of("table", "wh:raw.kept", "files", List.of(files.file("k1.csv", "id\n1\n")))));
        server.awaitRun(server.load(
                Map.of("table", "wh:raw.kept", "files", List.of(files.file("k2.csv", "id\n2\n")), "loadId", "k2")));
        assertThat(remote("compare", "wh:raw.kept@before:k2", "wh:raw.kept@after:k2")
                        .status())
                .isEqualTo(1);
        assertThat(server.get("/tables").findValuesAsString("target")).noneMatch(target -> target.contains("@"));
    }

    @Test
    void aMuteHoldsBackAllButAWorsening() {
        twins("worse");
        sql("DELETE FROM b.worse WHERE id = 0");
        announce("wh:b.worse", Map.of("loadId", "first-loss"));
        assertAlerts("wh:b.worse", "MISMATCH");
        assertThat(remote("mute", "wh:b.worse", "--for", "7d", "--reason", "backfill")
                        .json()
                        .findValuesAsString("muteReason"))
                .containsExactly("backfill");
        sql("DELETE FROM b.worse WHERE id < 9; ALTER TABLE b.worse ADD surprise int");
        announce("wh:b.worse", Map.of());
        assertAlerts("wh:b.worse", "MISMATCH", "WORSENED");
        assertThat(receiver.messages.toString())
                .contains("has differed since load first-loss", "surprise: Only the target has this column");

        sql("DROP TABLE b.worse; CREATE TABLE b.worse" + ROWS);
        announce("wh:b.worse", Map.of());
        assertThat(remote("status").json().path("healed").findValuesAsString("target"))
                .contains("wh:b.worse");
        remote("unmute", "WORSE");
        assertAlerts("wh:b.worse", "MISMATCH", "WORSENED", "RECOVERED");
        remote("mute", "wh:b.wors", "--for", "1d", "--reason", "typo").assertRefused("wh:b.worse");
    }

    @Test
    void aRuleSaysWhyAndExpires() {
        sql("UPDATE b.ruled SET v = 'x' WHERE id IN (1, 2)");
        Result result = announce("wh:b.ruled", Map.of()).results().get(0);

        assertThat(List.of(result.rows().accepted(), result.rows().changed())).containsExactly(1L, 1L);
        assertThat(result.rules())
                .extracting(Result.Rule::rule)
                .containsExactly("accept v: 'v1' -> 'x' (until 2999-01-01; ticket 12)");
        assertThat(result.warnings().toString()).contains("expired after 2020-01-01");
    }

    @Test
    void aPlainInsertFromPsqlIntoAPolledTableRaisesAnAlert() throws Exception {
        sql(Stream.of("p.silent", "q.silent", "p.quiet", "q.quiet")
                .map(table -> "CREATE TABLE " + table + ROWS)
                .collect(joining(";")));
        eventually(() -> assertThat(List.of(stateOf("wh:q.silent"), stateOf("wh:q.quiet")))
                .containsOnly(List.of("MATCH")));

        CommandResult psql = new Launched(
                        files.folder(),
                        List.of("psql", "-c", "INSERT INTO q.silent (id) VALUES (99)", warehouse.replace("jdbc:", "")))
                .awaitExit();

        assertThat(psql.status()).as(psql.err()).isZero();
        assertAlerts("wh:q.silent", "MISMATCH");
        assertThat(server.http().results("table=wh:q.silent").get(0).loadId()).startsWith("poll-");
    }

    @Test
    void pollingLetsAnAnnouncedLoadWaitForItsTwinAndForgetsADroppedTable() {
        eventually(() -> assertThat(stateOf("wh:q.nightly")).containsExactly("MATCH"));
        sql("INSERT INTO p.nightly (id) VALUES (99)");
        server.start("/loads/completed", Map.of("table", "wh:p.nightly", "batchId", "7"));
        // It is as slow to count as still, so by its alert polling would have announced the other table too.
        sql("CREATE TABLE q.nightly_stray (id int)");
        assertAlerts("wh:q.nightly_stray", "MISMATCH");
        sql("DROP TABLE q.nightly_stray");
        eventually(() -> assertThat(stateOf("wh:q.nightly_stray")).isEmpty());

        sql("INSERT INTO q.nightly (id) VALUES (99)");
        announce("wh:q.nightly", Map.of("batchId", "7"));

        server.awaitIdle();
        assertThat(server.http().results("table=wh:q.nightly"))
                .filteredOn(result -> result.loadId().startsWith("poll-"))
                .hasSize(1);
        assertThat(receiver.about("wh:q.nightly")).isEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aPairLeavesWithItsConfigurationAndStatusAgreesWithTheMetrics() throws IOException {
        sql("DELETE FROM h.t");
        String run = remote("compare", "--pair", "dropped").run().runId();
        assertThat(stateOf("wh:h.t")).containsExactly("MISMATCH");
        // Closing kills it, and a request that is not yet acknowledged would be planned again without its pair.
        server.awaitIdle();
        int checksOfQuiet = server.http().results("table=wh:q.quiet").size();
        server.close();
        files.file("loadproof.yml", config);
        sql("CREATE TABLE p.meanwhile" + ROWS + "; CREATE TABLE q.meanwhile" + ROWS + " WHERE n > 0");

        server = UpServer.current(files.folder());

        // Polling takes up what happened meanwhile, and nothing else.
        assertAlerts("wh:q.meanwhile", "MISMATCH");
        server.awaitIdle();
        assertThat(server.http().results("table=wh:q.quiet")).hasSize(checksOfQuiet);

        assertThat(remote("runs", "retry", run, "--wait").only().error()).contains("no pair");
        assertThat(stateOf("wh:h.t")).isEmpty();

        twins("last");
        sql("DELETE FROM b.last");
        compare("last", Map.of());
        List<JsonNode> open = remote("status", "--since", "0s")
                .json()
                .path("same")
                .valueStream()
                .toList();
        long differing = open.stream()
                .filter(entry -> entry.path("verdict").asString().equals("MISMATCH"))
                .count();
        eventually(() -> assertThat(
                        server.http().send("/actuator/prometheus", null).body())
                .containsPattern("loadproof_tables_differing\\S* " + differing + "\\.0"));
        assertThat(remote("status").status()).isEqualTo(differing == open.size() ? 1 : 2);
        open.forEach(entry -> remote("mute", entry.path("target").asString(), "--for", "1h", "--reason", "seen"));
        assertThat(CommandResult.of(List.of("status", "--server", server.http().url())))
                .satisfies(printed -> assertThat(printed.out()).contains("wh:b.last", "[muted until"))
                .extracting(CommandResult::status)
                .isEqualTo(0);
    }
}

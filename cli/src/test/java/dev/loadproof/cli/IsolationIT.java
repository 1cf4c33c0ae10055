package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.Ids;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.wire.EventSerializer;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.FaultyProxy;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Trouble with one record, table or connection costs that one's result, and delays no other. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IsolationIT {
    private static final List<String> LANES = List.of("lane0", "lane1", "lane2", "lane3");
    private static final String PAIRS = """
            twins: {source: "wh:a.*", target: "wh:b.*", tables: {brief: {time-limit: 2s}}}
            sweep: {source: "wh:c.*", target: "wh:d.*"}
            slow: {source: "wh:slow.one", target: "wh:slow.other"}
            long: {source: "wh:slow.three", target: "wh:slow.gated"}
            wide: {source: "wh:wide_a", target: "duck:wide_b", key: id}
            far: {source: "far:e.t", target: "far:f.t", time-limit: 2s}
            """
            + LANES.stream()
                    .map(lane -> "%s: {source: '%1$s:g.*', target: '%1$s:h.*'}\n".formatted(lane))
                    .collect(joining());

    private ProxiedServer server;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        server = new ProxiedServer(
                folder, Stream.concat(Stream.of("far"), LANES.stream()).toList());
        for (String schema : "a b c d e f g h slow into_".split(" ", -1)) {
            sql("CREATE SCHEMA " + schema);
        }
        for (String table :
                "a.free b.free a.busy b.busy a.brief b.brief a.odd b.odd c.t0 d.t0 c.t1 d.t1 c.t2 d.t2 c.t3 d.t3 e.t f.t g.same h.same g.odd h.odd slow.one slow.two slow.three"
                        .split(" ", -1)) {
            sql("CREATE TABLE " + table + " AS SELECT 1 AS id, " + (table.matches("[bh].odd") ? 2 : 1) + " AS v");
        }
        sql("CREATE VIEW slow.other AS SELECT * FROM slow.one WHERE (SELECT pg_sleep(3600)::text) = ''");
        for (String side : List.of("a", "b")) {
            String wide =
                    "CREATE VIEW wide_%s AS SELECT id, repeat('%1$s', 1000000) || id AS v FROM generate_series(1, 300) numbers (id)"
                            .formatted(side);
            sql(wide);
            server.work.sql(wide);
        }
        server.work.file("one.csv", "id,v\n1,a\n");
        server.work.file("two.csv", "id,v\n2,b\n");
        server.configure(PAIRS);
        server.start();
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
    }

    private void sql(String statement) {
        Databases.execute(server.warehouse, statement);
    }

    private Connection lock(String tables) throws SQLException {
        Connection holder = DriverManager.getConnection(server.warehouse);
        holder.setAutoCommit(false);
        Databases.execute(holder, "LOCK TABLE " + tables);
        return holder;
    }

    private String verdictOf(String loadId) {
        return server.resultOf(loadId).verdict();
    }

    private void assertThatOthersGoOn() {
        assertThat(Stream.of(
                                server.announce("wh:b.free"),
                                server.announce("wh:b.odd"),
                                server.load("wh:into_.free", "one.csv"))
                        .map(this::verdictOf))
                .containsExactly("MATCH", "MISMATCH", "MATCH");
    }

    private void awaitText(String endpoint, String text) {
        server.patiently(() -> assertThat(server.actuator(endpoint)).contains(text));
    }

    @Test
    void aLockedTableWaitsAloneUntilItIsFreeOrItsTimeIsUp() throws SQLException {
        String busy;
        String sweep;
        try (Connection holder = lock("b.busy, b.brief, d.t1")) {
            busy = server.announce("wh:b.busy");
            String brief = server.announce("wh:b.brief");
            sweep = server.sweep("sweep");
            assertThatOthersGoOn();
            server.patiently(() -> assertThat(server.http
                            .get("/api/v1/runs/" + sweep)
                            .path("summary")
                            .path("match")
                            .asInt())
                    .isEqualTo(3));
            assertThat(server.resultOf(brief).error()).contains("time-limit");
            awaitText("health", "wh:b.busy");
            awaitText("prometheus", "loadproof_stuck_seconds{stage=\"fingerprint\",work=\"wh:b.busy\"}");
            assertThat(server.http.get("/actuator/health").path("status").asString())
                    .isEqualTo("UP");
            assertThat(server.http.results("loadId=" + busy)).isEmpty();
            holder.rollback();
        }
        assertThat(verdictOf(busy)).isEqualTo("MATCH");
        assertThat(server.resultsOfRun(sweep))
                .extracting(Result::verdict)
                .containsExactly("MATCH", "MATCH", "MATCH", "MATCH");
    }

    @Test
    void loadsIntoALockedTableAreParkedAndKeepTheirOrderThroughAKill() throws SQLException, IOException {
        sql("CREATE TABLE into_.locked (id int, v text)");
        List<String> loads = new ArrayList<>();
        try (Connection holder = lock("into_.locked")) {
            loads.add(server.load("wh:into_.locked", "one.csv"));
            loads.add(server.load("wh:into_.locked", "two.csv"));
            assertThatOthersGoOn();
            awaitText("prometheus", "loadproof_parked{stage=\"load\"} 2.0");
            awaitText("prometheus", "loadproof_lag{stage=\"load\"} 2.0");
            assertThat(server.http
                            .get("/api/v1/loads/" + loads.get(0))
                            .path("error")
                            .asString())
                    .contains("holds a lock");
            File[] before = server.temporary.toFile().listFiles((parent, name) -> name.startsWith("loadproof-"));
            server.process.close();
            server.start();
            assertThat(before).isNotEmpty().noneMatch(File::exists);
            holder.rollback();
        }
        assertThat(loads).extracting(this::verdictOf).containsOnly("MATCH");
        assertThat(Databases.query(
                        server.warehouse,
                        "SELECT load_id FROM _loadproof.loads WHERE table_name LIKE '%locked%' ORDER BY load_number"))
                .isEqualTo(loads);
        assertThat(Databases.query(server.warehouse, "SELECT id FROM into_.locked"))
                .containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aSilentHostIsAnErrorAtItsLimitAndOtherConnectionsGoOn() {
        server.patiently(() -> assertThat(verdictOf(server.announce("far:f.t"))).isEqualTo("MATCH"));
        server.hosts.get("far").setSilent(true);
        String silent = server.announce("far:f.t");
        assertThatOthersGoOn();
        assertThat(server.resultOf(silent).error()).contains("connection far", "time limit");
        server.hosts.get("far").setSilent(false);
        server.patiently(() -> assertThat(verdictOf(server.announce("far:f.t"))).isEqualTo("MATCH"));
    }

    @Test
    void loadsGoAheadOfRunsThatTakeEveryTurn() {
        List<String> runs = Stream.generate(() -> server.sweep("slow")).limit(4).toList();
        awaitSleepers(3);
        assertThatOthersGoOn();
        runs.forEach(run -> server.http.post("/api/v1/runs/" + run + "/cancel", Map.of()));
        assertThat(runs)
                .flatMap(server::resultsOfRun)
                .extracting(Result::verdict)
                .containsOnly("CANCELLED");
        awaitSleepers(0);
    }

    /** The view holds its first reader, the fingerprint, until the gate opens; whoever comes later, it holds for good. */
    @Test
    void aMismatchIsExplainedDuringALongDiff() {
        sql("""
                CREATE SEQUENCE slow.gate; CREATE TABLE slow.later (id int);
                CREATE FUNCTION slow.held() RETURNS int LANGUAGE plpgsql STABLE AS $$ BEGIN
                  PERFORM pg_sleep(3600) FROM slow.later;
                  WHILE NOT (SELECT is_called FROM slow.gate) LOOP PERFORM pg_sleep(0.05); END LOOP;
                  RETURN 2;
                END $$;
                CREATE VIEW slow.gated AS SELECT 1 AS id, (SELECT slow.held()) AS v""");
        String load = server.announce("wh:slow.gated");
        try {
            awaitSleepers(1);
            sql("INSERT INTO slow.later VALUES (1)");
            sql("DO $$ BEGIN PERFORM nextval('slow.gate'); END $$");
            awaitText("prometheus", "loadproof_lag{stage=\"diff\"} 1.0");
            awaitSleepers(1);

            assertThatOthersGoOn();

            assertThat(server.http.results("loadId=" + load)).isEmpty();
        } finally {
            server.http.post("/api/v1/runs/" + Ids.runOfLoad(load, "wh:slow.gated") + "/cancel", Map.of());
        }
        assertThat(verdictOf(load)).isEqualTo("CANCELLED");
        awaitSleepers(0);
    }

    private void awaitSleepers(int statements) {
        server.patiently(() -> assertThat(Databases.query(
                        server.warehouse, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
                .hasSize(statements));
    }

    /** A limit on the size of the server's files fails its writes as a full disk does, and needs no mount. */
    @Test
    void aFullTemporaryFolderIsTheReasonOfThatLoadAlone() throws Exception {
        server.work.file("large.csv", "id,v\n" + ("1," + "x".repeat(100_000) + "\n").repeat(50));
        String load;
        server.process.limitFilesTo("4000000");
        try {
            load = server.load("wh:into_.large", "large.csv");
            assertThat(server.resultOf(load).error())
                    .contains(server.temporary.toString(), "File too large", "Nothing was loaded");
            assertThatOthersGoOn();
        } finally {
            server.process.limitFilesTo("unlimited");
        }
        assertThat(server.process.log()).contains("Load " + load + " failed");
        assertThat(FileUtils.listFiles(server.temporary.toFile(), new String[] {"csv"}, true))
                .isEmpty();
    }

    @Test
    void aSilentStoreShowsInHealthAndRecoversByItself() {
        server.store.setSilent(true);
        String load;
        try {
            load = server.announce("wh:b.free");
            awaitText("health", "Stage report has been blocked for");
        } finally {
            server.store.setSilent(false);
        }
        assertThat(verdictOf(load)).isEqualTo("MATCH");
        server.patiently(() -> server.http.get("/actuator/health"));
    }

    @Test
    void aTimeInNanosecondsFailsItsOwnEvent() throws Exception {
        long nanos = 1_772_344_800_000_000_000L;
        String json = "{\"table\": \"wh:b.free\", \"committedAt\": " + nanos + "}";
        HttpResponse<String> refusal = server.http.send("/api/v1/loads/completed", json);
        assertThat(refusal.statusCode()).isEqualTo(400);
        assertThat(refusal.body()).contains("committedAt", "milliseconds");
        try (EventSerializer avro = new EventSerializer()) {
            avro.configure(Map.of("schema.registry.url", server.http.url() + "/registry"), false);
            TableLoaded event = TableLoaded.newBuilder()
                    .setTable("wh:b.free")
                    .setLoadId("nanos")
                    .setCommittedAt(Instant.ofEpochMilli(nanos))
                    .build();
            server.broker.publish(
                    "loadproof.table-loaded",
                    List.of(
                            json.getBytes(UTF_8),
                            avro.serialize("loadproof.table-loaded", event),
                            "{\"table\": \"wh:b.free\", \"loadId\": \"after-nanos\"}".getBytes(UTF_8)));
        }
        assertThat(verdictOf("after-nanos")).isEqualTo("MATCH");
        assertThat(server.resultOf("nanos").error()).contains("committedAt", "milliseconds");
        assertThat(server.broker.read("loadproof.dead-letter"))
                .extracting(letter -> new String(letter.value(), UTF_8))
                .containsExactly(json);
    }

    /**
     * One side is read from each driver, and together they exceed the heap. It is a run, since a load's check that takes
     * over a minute is asked for again, and that repeat would run into the next test.
     */
    @Test
    void rowsOfAMegabyteFitASmallHeap() {
        Result result = server.resultsOfRun(server.sweep("wide")).get(0);
        assertThat(result.error()).isNull();
        assertThat(result.rows().changed()).isEqualTo(300);
    }

    @Test
    void aPairThatIsAddedToTheFileIsUsedWithoutARestart() {
        server.configure(PAIRS + "added: {source: 'wh:slow.two', target: 'wh:e.t'}");
        assertThat(server.resultsOfRun(server.sweep("added")))
                .extracting(Result::verdict)
                .containsExactly("MATCH");
    }

    @Test
    void theBindingsAreInTheActuatorAsTheFileTunesThem() {
        assertThat(server.actuator("bindings"))
                .contains(
                        "loadproof.plan",
                        "loadproof.load-proofs",
                        "loadproof.report",
                        "loadproof.coordinate",
                        "\"concurrency\":2");
        assertThat(server.http
                        .send("/actuator/bindings/plan", "{\"state\": \"STOPPED\"}")
                        .statusCode())
                .isGreaterThanOrEqualTo(400);
    }

    /** The lanes share the numbers between them, and each goes on until its load and its sweep make fewer calls than that. */
    @Test
    void anyCallToTheWarehouseMayFail() {
        assertThat(verdictOf(server.load("wh:into_.free", "one.csv"))).isEqualTo("MATCH");
        ExecutorService lanes = Executors.newCachedThreadPool();
        LANES.stream()
                .map(lane -> CompletableFuture.runAsync(
                        () -> failEachCall(
                                lane, List.of(server.hosts.get(lane)), 1 + LANES.indexOf(lane), LANES.size()),
                        lanes))
                .toList()
                .forEach(CompletableFuture::join);
        lanes.shutdown();
    }

    /** These cannot be tried side by side, so only the long form takes every call. */
    @Test
    void anyCallToTheStoreOrTheBrokerMayFail() {
        failEachCall(
                LANES.get(0), List.of(server.store, server.kafka), 1, Integer.getInteger("loadproof.faults.step", 7));
    }

    private void failEachCall(String lane, List<FaultyProxy> proxies, int first, int step) {
        int call = first;
        while (failsCall(call, lane, proxies)) {
            call += step;
        }
        System.err.println("On " + lane + ", a load and a sweep made fewer than " + call + " calls.");
        assertThat(call).as("the first call that was not made").isGreaterThan(20);
    }

    /** False if none of the proxies had so many calls. */
    private boolean failsCall(int call, String lane, List<FaultyProxy> proxies) {
        proxies.forEach(proxy -> proxy.cutAt(call));
        String table = "into_.cut_" + proxies.size() + "_" + call;
        String load = server.load(lane + ":" + table, "one.csv");
        String sweep = server.sweep(lane);
        // Past the proxies, or the test's own questions would take the services' turns to fail.
        server.awaitRows(
                server.storeUrl,
                "SELECT 1 FROM loadproof_results WHERE load_id = '%s' OR run_id = '%s'".formatted(load, sweep),
                3);
        server.awaitRows(
                server.warehouse,
                "SELECT 1 FROM _loadproof.loads WHERE verdict = 'MATCH' AND load_id = '%s'".formatted(load),
                1);
        boolean wasCut = !proxies.stream().allMatch(FaultyProxy::isArmed);
        proxies.forEach(proxy -> proxy.cutAt(0));
        assertThat(server.resultOf(load))
                .as("call %d", call)
                .satisfies(result -> assertThat(result.error()).isNull())
                .extracting(Result::verdict)
                .isEqualTo("MATCH");
        assertThat(server.resultsOfRun(sweep))
                .as("call %d", call)
                .extracting(result -> result.verdict() + " " + result.error())
                .containsExactlyInAnyOrder("MATCH null", "MISMATCH null");
        assertThat(Databases.query(server.warehouse, "SELECT id FROM " + table))
                .as("call %d", call)
                .containsExactly("1");
        return wasCut;
    }
}

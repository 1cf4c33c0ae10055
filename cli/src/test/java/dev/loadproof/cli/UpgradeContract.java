package dev.loadproof.cli;

import static dev.loadproof.cli.UpServer.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Receiver;
import dev.loadproof.testkit.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A release is killed in the middle of its work, and today's server carries on from its data folder, store and ledger. */
@ParameterizedClass
@EnumSource(Release.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class UpgradeContract {
    private static final Map<String, ?> FIRST_LOAD =
            Map.of("table", "wh:raw.kept", "files", List.of("right.csv"), "loadId", "first");
    private static final Map<String, ?> SECOND_LOAD = Map.of(
            "table", "wh:raw.kept", "files", List.of("more.csv"), "loadId", "second", "mode", "merge", "key", "id");

    @Parameter
    Release release;

    UpServer server;
    private Receiver receiver;
    private final List<String> lostMembers = new ArrayList<>();
    private String waitingRun;
    private String pausedRun;
    private String mismatchedRun;

    abstract String newWarehouse(Path folder);

    /** The configuration's line for the report store. */
    abstract String newStore();

    /** A query of the column id that takes minutes. */
    abstract String slowQuery();

    /** Runs after the release has stopped and before today's server starts. */
    void betweenVersions(Path folder, String warehouse) throws Exception {}

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void upgrade(@TempDir Path folder) throws Exception {
        String warehouse = newWarehouse(folder);
        receiver = new Receiver();
        Files.writeString(folder.resolve("right.csv"), "id,v,total\n1,a,1.98\n2,b,\n3,é,3.00\n");
        Files.writeString(folder.resolve("wrong.csv"), "id,v,total\n1,a,2.00\n2,B,\n4,d,4.00\n");
        Files.writeString(folder.resolve("more.csv"), "id,v,total\n2,z,\n5,e,5.00\n");
        Files.writeString(folder.resolve("loadproof.yml"), """
                connections: {wh: {url: "%s"}}
                %s
                alerts: [{type: webhook, url: "%s", group-wait: 100ms}]
                snapshots: 3
                pairs:
                  twins: {source: "wh:a.*", target: "wh:b.*", key: id, wait-for-twin: 1h, settle: 100ms}
                  unread: {source: "wh:c.*", target: "wh:d.*", key: id, exclude: [note], settle: 100ms}
                """.formatted(warehouse, newStore(), receiver.url()));
        Databases.execute(
                warehouse,
                "CREATE SCHEMA a; CREATE SCHEMA b; CREATE SCHEMA x; CREATE SCHEMA y",
                "CREATE VIEW x.slow AS " + slowQuery(),
                "CREATE TABLE y.slow AS SELECT 1 AS id",
                "CREATE TABLE x.fixed AS SELECT 1 AS id, 'x' AS note; CREATE TABLE y.fixed AS SELECT 2 AS id, 'y' AS note");

        Map<String, JsonNode> documents;
        try (UpServer old = UpServer.of(release, folder, "loadproof.yml")) {
            documents = documentsOf(old, work(old));
        }
        Databases.execute(warehouse, "CREATE OR REPLACE VIEW x.slow AS SELECT 1 AS id", "UPDATE y.fixed SET id = 1");
        betweenVersions(folder, warehouse);

        server = UpServer.current(folder);
        // Now, because the tests go on to change these documents.
        documents.forEach((path, document) ->
                JsonMembers.lost(path, document, server.get(path)).forEach(lostMembers::add));
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void stop() {
        Stream.ofNullable(server).forEach(UpServer::close);
        Stream.ofNullable(receiver).forEach(Receiver::close);
    }

    /** Returns the ids of the runs. */
    private List<String> work(UpServer old) {
        List<String> runs = new ArrayList<>(List.of(
                old.load(twinLoad("a.same", "right.csv", "1")),
                old.load(twinLoad("b.same", "right.csv", "1")),
                old.load(twinLoad("a.differs", "right.csv", "1")),
                old.load(twinLoad("b.differs", "wrong.csv", "1")),
                old.load(FIRST_LOAD),
                old.load(SECOND_LOAD)));
        mismatchedRun =
                old.start("/runs", Map.of("source", "wh:x.fixed", "target", "wh:y.fixed", "exclude", List.of("note")));
        runs.add(mismatchedRun);
        runs.add(old.start("/runs", Map.of("source", "wh:x.absent", "target", "wh:y.absent")));
        assertThat(runs.stream().flatMap(old::verdictsOf)).contains("MATCH", "MISMATCH", "ERROR");
        assertThat(old.awaitRun(runs.get(3)).findValues("change")).hasSize(4);
        eventually(() -> assertThat(receiver.about("wh:b.differs")).containsExactly("MISMATCH"));

        waitingRun = old.load(twinLoad("a.late", "right.csv", "2"));
        eventually(() -> assertThat(old.get("/runs/" + waitingRun).findValuesAsString("verdict"))
                .containsExactlyInAnyOrder("MATCH", "WAITING"));

        pausedRun = old.start("/runs", Map.of("source", "wh:x.slow", "target", "wh:y.slow"));
        awaitRecordOf(old, pausedRun, "comparison-requested");
        eventually(() -> old.start("/runs/" + pausedRun + "/pause", Map.of()));
        awaitRecordOf(old, pausedRun, "coordinator-state");
        old.awaitIdle();
        return Stream.concat(runs.stream(), Stream.of(waitingRun, pausedRun)).toList();
    }

    private static Map<String, ?> twinLoad(String table, String file, String batchId) {
        return Map.of("table", "wh:" + table, "files", List.of(file), "batchId", batchId, "fullRefresh", true);
    }

    private static void awaitRecordOf(UpServer old, String runId, String topic) {
        eventually(() -> assertThat(new TestBroker(old.kafka(), () -> {}).read("loadproof." + topic))
                .anyMatch(record -> record.value() != null && new String(record.value(), ISO_8859_1).contains(runId)));
    }

    private static Map<String, JsonNode> documentsOf(UpServer old, List<String> runs) {
        List<String> paths = new ArrayList<>(List.of(
                "/loads/first",
                "/loads/second",
                "/loads/snapshots?table=wh:raw.kept",
                "/history?table=wh:b.differs",
                "/results?table=wh:b.differs",
                "/results?batchId=1",
                "/verdicts?after=0&limit=10"));
        runs.forEach(run -> paths.add("/runs/" + run));
        old.get("/results").findValuesAsString("comparisonId").forEach(id -> paths.add("/results/" + id));
        Map<String, JsonNode> documents = new HashMap<>();
        paths.forEach(path -> documents.put(path, old.get(path)));
        return documents;
    }

    @Test
    void everyRunResultAndLoadReadsTheSame() {
        assertThat(lostMembers).isEmpty();
        assertThat(server.get("/tables").findValuesAsString("target")).contains("wh:b.same", "wh:b.differs");
    }

    @Test
    void theTwinsArrivalEndsTheWait() {
        server.load(twinLoad("b.late", "right.csv", "2"));
        assertThat(server.verdictsOf(waitingRun)).containsExactly("MATCH", "MATCH");
    }

    @Test
    void thePausedRunResumes() {
        assertThat(server.get("/runs/" + pausedRun).path("status").asString()).isEqualTo("PAUSED");
        server.start("/runs/" + pausedRun + "/resume", Map.of());
        assertThat(server.verdictsOf(pausedRun)).containsExactly("MATCH");
    }

    @Test
    void aRunIsRetriedWithItsOptions() {
        server.start("/runs/" + mismatchedRun + "/retry", Map.of());
        eventually(() -> assertThat(server.verdictsOf(mismatchedRun)).containsExactly("MATCH"));
    }

    @Test
    void snapshotsShowWhatALoadChanged() {
        JsonNode run = server.awaitRun(server.start(
                "/runs",
                Map.of("source", "wh:raw.kept@before:second", "target", "wh:raw.kept@after:second", "key", "id")));
        assertThat(run.findValuesAsString("change")).as("%s", run).containsExactlyInAnyOrder("CHANGED", "ADDED");
    }

    @Test
    void theLedgerKnowsLoadsAndFiles() {
        Map<String, Object> repeated = new HashMap<>(FIRST_LOAD);
        server.load(repeated);
        repeated.put("fullRefresh", true);
        assertThat(server.http()
                        .send("/api/v1/loads", JsonMapper.shared().writeValueAsString(repeated))
                        .body())
                .contains("first", "\"status\":400");
        server.awaitRun(server.load(Map.of("table", "wh:raw.kept", "files", List.of("right.csv"), "loadId", "third")));
        assertThat(server.get("/loads/third").path("skippedFiles")).hasSize(1);
        assertThat(server.verdictsOf(
                        server.start("/runs", Map.of("source", "wh:raw.kept@after:second", "target", "wh:raw.kept"))))
                .containsExactly("MATCH");
    }

    @Test
    void aTableThatStillDiffersRaisesNoSecondAlert() {
        server.load(twinLoad("a.differs", "right.csv", "3"));
        assertThat(server.verdictsOf(server.load(twinLoad("b.differs", "wrong.csv", "3"))))
                .contains("MISMATCH");
        server.load(twinLoad("a.differs", "right.csv", "4"));
        server.load(twinLoad("b.differs", "right.csv", "4"));
        eventually(() -> assertThat(receiver.about("wh:b.differs")).contains("RECOVERED"));
        assertThat(receiver.about("wh:b.differs")).containsExactly("MISMATCH", "RECOVERED");
    }

    @Test
    void noStoredEventIsUnreadable() {
        server.awaitIdle();
        assertThat(new TestBroker(server.kafka(), () -> {}).read("loadproof.dead-letter"))
                .isEmpty();
    }
}

package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.Receiver;
import dev.loadproof.testkit.TestBroker;
import dev.loadproof.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Twins, partitions, alerts, run control and access, on a server whose warehouse and store are PostgreSQL. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ContinuousIT {
    private Path folder;
    private String warehouse;
    private Receiver receiver;
    private Receiver slack;
    private Launched server;
    private Http http;
    private String kafka;

    @BeforeAll
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        warehouse = TestPostgres.newDatabase();
        receiver = new Receiver();
        slack = new Receiver();
        sql(
                "CREATE SCHEMA a; CREATE SCHEMA b; CREATE SCHEMA many_a; CREATE SCHEMA many_b; CREATE SCHEMA slow_a; CREATE SCHEMA slow_b; CREATE TABLE brake (seconds int); INSERT INTO brake VALUES (0)",
                "CREATE VIEW slow_a.slow AS SELECT 1 AS id FROM brake, pg_sleep(seconds); CREATE TABLE slow_b.slow AS SELECT 1 AS id; CREATE TABLE slow_a.fine (id int); CREATE TABLE slow_b.fine (id int)");
        Stream.of("twin", "late", "daily", "private", "silent", "scheduled", "restarted")
                .forEach(
                        table -> Stream.of("a", "b")
                                .forEach(
                                        side -> sql(
                                                "CREATE TABLE " + side + "." + table
                                                        + " AS SELECT n AS id, DATE '2026-03-01' + n AS day, 'secret' || n AS v FROM generate_series(0, 2) n")));
        sql(IntStream.range(0, 200)
                .mapToObj(i ->
                        "CREATE TABLE many_a.t%d AS SELECT 1 AS id; CREATE TABLE many_b.t%1$d (id int)".formatted(i))
                .collect(joining(";")));
        new Workspace(folder).file("loadproof.yml", """
  connections: {wh: {url: "%s"}}
  store: {url: "%s"}
  fingerprint: {pairs-per-statement: 1}
  alerts: [{type: webhook, url: "%s", group-wait: 300ms}, {type: slack, url: "%s", group-wait: 300ms}]
  pairs:
    twins:
      source: wh:a.*
      target: wh:b.*
      wait-for-twin: 5m
      settle: 500ms
      tables:
        late: {wait-for-twin: 1s}
        daily: {partition-by: day}
        private: {mask: [v]}
        silent: {expect-every: 1s}
        scheduled: {full-check-every: 3s}
  """.formatted(
                        warehouse, TestPostgres.newDatabase(), receiver.url(), slack.url()));
        launch();
    }

    private void launch() throws IOException {
        server = Launched.loadproof(
                folder,
                "up",
                "--port",
                "0",
                "--kafka-port",
                kafka == null ? "0" : kafka.replaceFirst(".*:", ""),
                "--format",
                "json");
        JsonNode ready = server.awaitReady();
        http = new Http(ready.path("url").asString());
        kafka = ready.path("kafka").asString();
    }

    @AfterAll
    void stop() {
        Stream.of(server).filter(Objects::nonNull).forEach(Launched::close);
        Stream.of(receiver, slack).filter(Objects::nonNull).forEach(Receiver::close);
    }

    private void sql(String... statements) {
        Databases.execute(warehouse, statements);
    }

    private CommandResult remote(String... arguments) {
        return CommandResult.of(
                Stream.concat(Stream.of(arguments), Stream.of("--server", http.url(), "--format", "json"))
                        .toList());
    }

    private String announce(String table, Map<String, ?> more) {
        Map<String, Object> event = new HashMap<>(more);
        event.put("table", table);
        return http.post("/api/v1/loads/completed", event).path("runId").asString();
    }

    private Result verdictOf(String runId) {
        return http.awaitRun(runId).results().get(0);
    }

    private String stateOf(String target) {
        return http.get("/api/v1/tables")
                .path("tables")
                .valueStream()
                .filter(table -> table.path("target").asString().equals(target))
                .findFirst()
                .orElseThrow()
                .path("verdict")
                .asString();
    }

    private static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
    }

    @Test
    void aLateTwinIsWaitedForAndAlertsComeOnlyOnChanges() {
        sql("UPDATE a.twin SET v = 'new'");
        String first = announce("wh:a.twin", Map.of("batchId", "w7"));
        assertThat(http.awaitResults("batchId=w7", 1).get(0).verdict()).isEqualTo("WAITING");
        remote("loaded", "wh:a.twin", "--batch", "never", "--wait", "--timeout", "300ms")
                .assertRefused("Gave up waiting");
        sql("UPDATE b.twin SET v = 'new'");
        assertThat(remote("loaded", "wh:b.twin", "--batch", "w7", "--wait").status())
                .isZero();
        assertThat(verdictOf(first).verdict()).isEqualTo("MATCH");
        receiver.isDown = true;
        sql("UPDATE b.twin SET v = 'NEW'");
        for (String batch : List.of("w8", "w9")) {
            String source = announce("wh:a.twin", Map.of("batchId", batch));
            assertThat(remote("loaded", "wh:b.twin", "--batch", batch, "--wait").status())
                    .isEqualTo(1);
            assertThat(verdictOf(source).differences()).hasSize(3);
        }
        eventually(() -> assertThat(receiver.refusals).hasPositiveValue());
        receiver.isDown = false;
        sql("UPDATE b.twin SET v = 'new'");
        assertThat(remote("loaded", "wh:b.twin", "--batch", "w9", "--wait").status())
                .isZero();
        eventually(() -> assertThat(receiver.about("wh:b.twin")).containsExactly("MISMATCH", "RECOVERED"));
        assertThat(receiver.messages.toString())
                .contains("LETTER_CASE", "/#/results/")
                .doesNotContain("NEW");
        assertThat(slack.messages.toString()).contains("wh:b.twin differs");
    }

    @Test
    void aTwinThatNeverLandsAndATableThatFallsSilentAreReported() {
        assertThat(verdictOf(announce("wh:a.late", Map.of("batchId", "l1"))).error())
                .contains("wh:b.late did not report batch l1");
        eventually(() -> assertThat(List.of(receiver.about("wh:b.late"), receiver.about("wh:b.silent")))
                .containsExactly(List.of("CANNOT_BE_CHECKED"), List.of("OVERDUE")));
    }

    @Test
    void comparesOnlyTheLoadedPartitionsAndClearsOnlyThose() {
        sql("UPDATE b.daily SET v = 'x' WHERE id = 0");
        Function<String, Result> load = day -> verdictOf(announce("wh:b.daily", Map.of("partitions", List.of(day))));
        assertThat(load.apply("2026-03-01").verdict()).isEqualTo("MISMATCH");
        Result other = load.apply("2026-03-02");
        assertThat(List.of(
                        other.verdict(),
                        other.scope().coverage(),
                        other.scope().partitions(),
                        other.rows().source()))
                .containsExactly("MATCH", "PARTITIONS", List.of("2026-03-02"), 1L);
        assertThat(stateOf("wh:b.daily")).isEqualTo("MISMATCH");
        assertThat(load.apply("1999-01-01").scope().coverage())
                .as("an empty partition proves nothing")
                .isEqualTo("WHOLE_TABLE");
        sql("UPDATE b.daily SET v = 'secret0' WHERE id = 0");
        verdictOf(announce("wh:b.daily", Map.of()));
        assertThat(stateOf("wh:b.daily")).isEqualTo("MATCH");
    }

    @Test
    void aScheduledCheckFindsWhatNoLoadAnnounced() {
        sql("DELETE FROM b.scheduled WHERE id = 1");
        eventually(() -> assertThat(receiver.about("wh:b.scheduled")).containsExactly("MISMATCH"));
    }

    @Test
    void twoHundredFailuresAreOneMessage() {
        assertThat(remote("compare", "wh:many_a.*", "wh:many_b.*").run().summary())
                .containsEntry("mismatch", 200L);
        eventually(() -> assertThat(receiver.about("wh:many_b.t7")).hasSize(1));
        assertThat(receiver.messages)
                .filteredOn(message -> message.toString().contains("many_b"))
                .hasSize(1);
    }

    @Test
    void pausingAndCancellingStopTheQueryAndRetryRepeatsOnlyThat() {
        sql("UPDATE brake SET seconds = 600");
        String run = http.post("/api/v1/runs", Map.of("source", "wh:slow_a.*", "target", "wh:slow_b.*"))
                .path("runId")
                .asString();
        IntConsumer queries = count -> eventually(() -> assertThat(Databases.query(
                        warehouse,
                        "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name LIKE '%"
                                + run + "'"))
                .hasSize(count));
        queries.accept(1);
        Instant fineAt = http.awaitResults("table=wh:slow_b.fine", 1).get(0).readAt();
        assertThat(remote("runs", "pause", run).run().status()).isEqualTo(Run.Status.PAUSED);
        queries.accept(0);
        assertThat(remote("compare", "wh:a.silent", "wh:a.late").status())
                .as("others go on")
                .isZero();
        remote("runs", "resume", run);
        queries.accept(1);
        assertThat(remote("runs", "cancel", run, "--table", "slow", "--wait")
                        .run()
                        .summary())
                .containsEntry("cancelled", 1L)
                .containsEntry("match", 1L);
        queries.accept(0);
        sql("UPDATE brake SET seconds = 0");
        CommandResult retried = remote("runs", "retry", run, "--wait");
        assertThat(retried.status()).isZero();
        assertThat(retried.run().results().get(0).readAt()).isEqualTo(fineAt);
    }

    @Test
    void retryingARunThatCouldNotBePlannedPlansIt() {
        String run = remote("compare", "wh:soon_a.*", "wh:soon_b.*").run().runId();
        sql(
                "CREATE SCHEMA soon_a; CREATE SCHEMA soon_b; CREATE TABLE soon_a.t (id int); CREATE TABLE soon_b.t (id int)");
        assertThat(remote("runs", "retry", run, "--wait").only().target()).isEqualTo("wh:soon_b.t");
    }

    @Test
    void noRequestUncoversAMaskedColumn() throws IOException {
        sql("UPDATE b.private SET v = 'secret9' WHERE id = 1");
        for (List<String> flags :
                List.of(List.<String>of(), List.of("--select", "id, v AS w"), List.of("--partition-by", "upper(v)"))) {
            CommandResult outcome =
                    remote(Stream.concat(Stream.of("compare", "wh:a.private", "wh:b.private"), flags.stream())
                            .toArray(String[]::new));
            assertThat(outcome.status()).as(outcome.err()).isEqualTo(1);
            assertThat(outcome.out()).doesNotContainIgnoringCase("secret");
        }
        assertThat(server.log() + http.send("/actuator/prometheus", null).body())
                .contains("loadproof_verdicts_total", "loadproof_lag", "loadproof_stage_seconds", "run=")
                .doesNotContain("secret");
    }

    @Test
    void watchFollowsVerdicts() {
        String run = remote("compare", "wh:a.silent", "wh:a.twin").run().runId();
        long position = http.get("/api/v1/verdicts?after=0").path("results").size();
        eventually(() -> assertThat(remote(
                                "watch",
                                "--after",
                                "0",
                                "--count",
                                String.valueOf(Math.max(
                                        position,
                                        http.get("/api/v1/verdicts?after=0")
                                                .path("results")
                                                .size())))
                        .out())
                .contains(run));
    }

    @Test
    void listsAndReplaysDeadLetters() throws Exception {
        new TestBroker(kafka, () -> {}).publish("loadproof.table-loaded", List.of("garbage".getBytes(UTF_8)));
        IntConsumer letters = count -> eventually(
                () -> assertThat(remote("dead-letters", "list").json().path("letters"))
                        .hasSize(count));
        letters.accept(1);
        assertThat(remote("dead-letters", "replay", "--all").json().path("replayed"))
                .hasSize(1);
        letters.accept(2);
    }

    @Test
    void waitingSurvivesAKill() throws IOException {
        String first = announce("wh:a.restarted", Map.of("batchId", "k1"));
        http.awaitResults("batchId=k1", 1);
        server.close();
        launch();
        announce("wh:b.restarted", Map.of("batchId", "k1"));
        assertThat(verdictOf(first).verdict()).isEqualTo("MATCH");
    }

    @Test
    void loadsMergesAndChangesTablesOverHttp() {
        String file = new Workspace(folder).file("m.csv", "id,v\n1,a\n");
        assertThat(remote("load", "merge", "wh:raw.m", file, "--key", "id", "--dry-run")
                        .out())
                .contains("MERGE INTO");
        assertThat(remote("load", "merge", "wh:raw.m", file, "--key", "id").status())
                .isZero();
        assertThat(remote("load", "insert", "wh:raw.m", "{\"id\": 2}").status()).isZero();
        assertThat(remote("load", "columns", "wh:raw.m").json().path("columns")).hasSize(2);
        remote("load", "copy", "wh:raw.m", file, "--column", "v=(SELECT content FROM read_text('m.csv'))")
                .assertRefused("may only read");
        eventually(() -> assertThat(
                        Databases.query(warehouse, "SELECT tablename FROM pg_tables WHERE schemaname = '_loadproof'"))
                .hasSize(3));
    }

    @Test
    void theExampleConsumerPrintsMismatches() throws Exception {
        String python = Needs.pythonWithConfluentKafka();
        assertThat(remote("compare", "wh:many_a.t1", "wh:a.late").status()).isEqualTo(1);
        assertThat(new Launched(
                                folder,
                                List.of(
                                        python,
                                        Needs.ROOT
                                                .resolve("examples/mismatch_consumer.py")
                                                .toString(),
                                        kafka,
                                        http.url() + "/registry",
                                        "1"))
                        .awaitExit()
                        .out())
                .hasLineCount(1)
                .contains(" differs from ");
    }
}

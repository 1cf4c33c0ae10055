package dev.loadproof.cli;

import static dev.loadproof.cli.UpServer.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.config.Json;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.Receiver;
import dev.loadproof.testkit.TestBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** OpenLineage in and out, and hooks, on one server. Each test has tables of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LineageIT {
    private static final String CONFIG = """
        connections:
          wh: {url: "%s", lineage-namespaces: ["postgres://db.invalid:5432"]}
          duck: {url: "jdbc:duckdb:dbt/shop.duckdb"}
        http:
          tokens:
            - {name: all, token: run-token}
            - {name: reader, token: read-token, role: read}
            - {name: team, token: team-token, tables: ["wh:c.*"]}
        lineage:
          topics: [openlineage.events]
          report-to: {url: "%s", api-key: marquez-key}
        hooks:
          pasted: {pair: synced, secret: "a+b/c==", when: {event: sync_end}}
          sync: {pair: synced, secret: hook-secret, when: {event: sync_end, data.status: [SUCCESSFUL, FAILURE]}}
        settle: 50ms
        pairs:
          twins: {source: "wh:a.*", target: "wh:b.*", tables: {nightly: {wait-for-twin: 10m}}}
          models: {source: "duck:legacy.*", target: "duck:main.*"}
          synced: {source: "wh:c.t", target: "wh:d.t"}
        """;
    private static final String NAMESPACE = "postgres://db.invalid:5432";

    private Workspace files;
    private Receiver marquez;
    private UpServer server;
    private Http http;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        files = new Workspace(folder);
        marquez = new Receiver();
        Stream.of("a", "b", "c", "d").forEach(schema -> files.sql("CREATE SCHEMA " + schema));
        files.sql(Stream.concat(
                        Stream.of("c.t", "d.t"),
                        Stream.of("once", "nightly", "zipped", "batched", "streamed", "restarted", "wrong")
                                .flatMap(table -> Stream.of("a." + table, "b." + table)))
                .map(table -> "CREATE TABLE " + table + " AS SELECT 1 AS id, '"
                        + (table.equals("b.wrong") ? "canary" : "x") + "' AS v")
                .toArray(String[]::new));
        files.file("loadproof.yml", CONFIG.formatted(files.url(), marquez.url()));
        startServer();
    }

    private void startServer() throws IOException {
        server = UpServer.current(files.folder());
        http = as("Bearer run-token");
    }

    private Http as(String authorization) {
        return new Http(server.http().url(), Map.of("Authorization", authorization));
    }

    @AfterAll
    void stop() {
        Stream.ofNullable(server).forEach(UpServer::close);
        Stream.ofNullable(marquez).forEach(Receiver::close);
    }

    private static String event(String type, String runId, String runFacets, String... tables) {
        return """
        {"eventType": "%s", "eventTime": "2001-01-01T00:00:00Z", "producer": "https://example.com/test",
         "run": {"runId": "%s", "facets": {%s}}, "job": {"namespace": "test", "name": "job"}, "outputs": %s}""".formatted(
                        type,
                        runId,
                        runFacets,
                        Json.write(Stream.of(tables)
                                .map(table -> Map.of("namespace", NAMESPACE, "name", "wh." + table))
                                .toList()));
    }

    private void send(String event) {
        HttpResponse<String> answer = http.send("/api/v1/lineage", event);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
    }

    private HttpResponse<String> sendZipped(byte[] body) throws IOException, InterruptedException {
        return post("/api/v1/lineage", body, "Authorization", "Bearer run-token", "Content-Encoding", "gzip");
    }

    private HttpResponse<String> post(String path, byte[] body, String... headers)
            throws IOException, InterruptedException {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(http.url() + path))
                                .headers(headers)
                                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    private static byte[] zipped(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream zip = new GZIPOutputStream(bytes)) {
            zip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private void awaitVerdicts(String query, String... expected) {
        eventually(() -> assertThat(http.results(query))
                .extracting(result -> result.target() + " " + result.verdict())
                .containsExactlyInAnyOrder(expected));
    }

    private JsonNode outputNamed(String name) {
        return http.get("/api/v1/lineage/outputs")
                .path("outputs")
                .valueStream()
                .filter(output -> output.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + name));
    }

    @Test
    void eachCoveredOutputIsOneLoadAndTheOthersAreExplained() {
        send(event("START", "once", "\"externalQuery\": {\"externalQueryId\": \"q1\"}", "b.once", "mart.report"));
        Stream.of(1, 2, 3).forEach(repeat -> send(event("COMPLETE", "once", "")));

        awaitVerdicts("loadId=once", "wh:b.once MATCH");
        assertThat(http.results("table=wh:b.once"))
                .singleElement()
                .matches(result -> !result.scope().pinned());
        assertThat(outputNamed("wh.b.once").path("queryId").asString()).isEqualTo("q1");
        assertThat(outputNamed("wh.mart.report").path("yaml").asString())
                .isEqualTo("report: {source: \"SOURCE\", target: \"wh:mart.report\"}");
    }

    @Test
    void twinsMeetByTheirNominalTime() {
        String nominal = "\"nominalTime\": {\"nominalStartTime\": \"2026-03-01T00:00:00%s\"}";
        send(event("COMPLETE", "left", nominal.formatted("+00:00"), "a.nightly"));
        awaitVerdicts("batchId=2026-03-01T00:00:00Z", "wh:b.nightly WAITING");

        send(event("COMPLETE", "right", nominal.formatted(".000Z"), "b.nightly"));
        awaitVerdicts("loadId=left", "wh:b.nightly MATCH");
    }

    @Test
    void takesLargeAndZippedEventsUpToTheLimit() throws Exception {
        IntFunction<String> large = megabytes -> event(
                "COMPLETE", "zipped", "\"plan\": {\"text\": \"" + "x".repeat(megabytes << 20) + "\"}", "b.zipped");

        assertThat(sendZipped(zipped(large.apply(15))).statusCode()).isEqualTo(202);
        send(large.apply(15));
        awaitVerdicts("loadId=zipped", "wh:b.zipped MATCH");

        assertThat(List.of(sendZipped(zipped(large.apply(17))), http.send("/api/v1/lineage", large.apply(24))))
                .allMatch(answer -> answer.statusCode() == 413 && answer.body().contains("16 MB"));
        assertThat(sendZipped("{}".getBytes(UTF_8)).statusCode()).isEqualTo(400);
    }

    @Test
    void aBatchReportsItsFaultyEventsAndTakesTheRest() {
        HttpResponse<String> answer = http.send(
                "/api/v1/lineage/batch",
                "[" + event("START", "batched", "", "b.batched") + ", {}, " + event("FAIL", "batched", "") + "]");

        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(Documents.JSON.readTree(answer.body()).path("failed_events"))
                .singleElement()
                .matches(failed -> failed.path("index").asInt() == 1);
        awaitVerdicts("loadId=batched", "wh:b.batched MATCH");
    }

    @Test
    void needsATokenThatMayRunTheTable() {
        Function<String, Integer> status = authorization -> as(authorization)
                .send("/api/v1/lineage", event("COMPLETE", "refused", "", "b.once"))
                .statusCode();

        assertThat(Stream.of("none", "Bearer hook-secret", "Bearer read-token", "Bearer team-token")
                        .map(status))
                .containsExactly(401, 401, 403, 403);
        assertThat(as("Bearer team-token")
                        .send("/api/v1/lineage", event("START", "own", "", "c.t", "mart.free"))
                        .statusCode())
                .isEqualTo(202);
        assertThat(as("Bearer team-token").send("/api/v1/lineage/outputs", null).statusCode())
                .isEqualTo(403);
    }

    @Test
    void readsATopicThatIsMadeLaterAndSetsAsideWhatIsNoEvent() throws Exception {
        new TestBroker(server.kafka(), () -> {})
                .publish(
                        "openlineage.events",
                        Stream.of(
                                        event("START", "streamed", "", "b.streamed"),
                                        "not JSON",
                                        event("COMPLETE", "streamed", ""))
                                .map(text -> text.getBytes(UTF_8))
                                .toList());

        awaitVerdicts("loadId=streamed", "wh:b.streamed MATCH");
        assertThat(http.get("/api/v1/dead-letters").toString()).contains("openlineage.events", "is not JSON");
    }

    /** The server has not opened the file yet, and by default dbt-ol sends its events once dbt has let go of it. */
    @Test
    void dbtOlReportsFromDuckDbAndItsClientReadsOurAnswers() throws Exception {
        DbtProject project = DbtProject.copiedTo(files.folder().resolve("dbt"));
        files.file("dbt/profiles.yml", "shop: {target: prod, outputs: {prod: {type: duckdb, path: shop.duckdb}}}");
        files.file("dbt/models/orders.sql", "select error('no') as order_id");
        Databases.execute(
                "jdbc:duckdb:" + project.path("shop.duckdb"),
                Files.readString(project.folder().resolve("shop.sql")),
                "CREATE TABLE orders AS FROM legacy.orders LIMIT 1");
        files.file(
                "dbt/openlineage.yml",
                "transport: {type: http, url: \"%s\", compression: gzip, auth: {type: api_key, apiKey: run-token}}"
                        .formatted(http.url()));

        project.run("! dbt-ol run");

        awaitVerdicts("table=duck:main.customers", "duck:main.customers MATCH");
        awaitVerdicts("table=duck:main.orders", "duck:main.orders MISMATCH");
        eventually(() -> assertThat(marquez.messages.toString()).contains("shop.main.customers", "shop.main.orders"));
        String sent = files.file("sent.json", marquez.messages.toString());
        assertThat(project.run("python " + Needs.ROOT.resolve("cli/src/test/python/read_assertions.py") + " " + sent))
                .contains(
                        "duckdb://dbt/shop.duckdb shop.main.customers True",
                        "duckdb://dbt/shop.duckdb shop.main.orders False");
    }

    @Test
    void aHookChecksItsPairForWhoeverKnowsItsSecret() {
        String body = "{\"event\": \"sync_end\", \"data\": {\"status\": \"SUCCESSFUL\"}}";
        // From openssl dgst -sha256 -hmac hook-secret.
        String signature = "145a42dd567996a68472a364a8df46897d04162d26a839e2eb4585c8f5f3d855";
        Http fivetran = new Http(http.url(), Map.of("X-Fivetran-Signature-256", signature.toUpperCase(Locale.ROOT)));

        for (HttpResponse<String> answer : List.of(
                fivetran.send("/api/v1/hooks/sync", body),
                as(signature).send("/api/v1/hooks/sync", body),
                server.http().send("/api/v1/hooks/sync?secret=hook-secret", body))) {
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
            assertThat(http.awaitRun(Documents.JSON
                                    .readTree(answer.body())
                                    .path("runId")
                                    .asString())
                            .results())
                    .extracting(Result::target, Result::verdict)
                    .containsExactly(tuple("wh:d.t", "MATCH"));
        }
        assertThat(List.of(
                        fivetran.send("/api/v1/hooks/sync", body + " "),
                        server.http().send("/api/v1/hooks/sync", body),
                        http.send("/api/v1/hooks/sync", body),
                        server.http().send("/api/v1/hooks/other?secret=hook-secret", body)))
                .allMatch(answer -> answer.statusCode() == 401);
        assertThat(Stream.of("{\"event\": \"test_event\"}", "", "text")
                        .map(other -> as("Bearer hook-secret").send("/api/v1/hooks/sync", other)))
                .allMatch(answer -> answer.statusCode() == 200 && answer.body().contains("event is not sync_end"));
    }

    @Test
    void aHookTakesABase64SecretAsItWasPastedAndJsonThatIsLabelledAsAForm() throws Exception {
        for (String secret : List.of("a+b/c==", "a%2Bb%2Fc%3D%3D")) {
            HttpResponse<String> answer = post(
                    "/api/v1/hooks/pasted?secret=" + secret,
                    "{\"event\": \"sync_end\"}".getBytes(UTF_8),
                    "Content-Type",
                    "application/x-www-form-urlencoded");
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void runsAndUnsentVerdictsOutliveACrash() throws Exception {
        marquez.isDown = true;
        send(event("START", "restarted", "", "b.restarted"));
        send(event("COMPLETE", "wrong", "", "b.wrong", "mart.before"));
        awaitVerdicts("loadId=wrong", "wh:b.wrong MISMATCH");
        eventually(() -> assertThat(marquez.refusals).hasPositiveValue());
        server.close();
        marquez.isDown = false;
        startServer();

        assertThat(outputNamed("wh.mart.before").path("reason").asString()).contains("No pair");
        send(event("COMPLETE", "restarted", ""));
        send(event("COMPLETE", "wrong", "", "b.wrong"));
        awaitVerdicts("loadId=restarted", "wh:b.restarted MATCH");

        eventually(() -> assertThat(assertionsOn("wh.b.restarted")).containsExactly("true pass MATCH"));
        assertThat(assertionsOn("wh.b.wrong")).containsExactly("false fail MISMATCH");
        assertThat(http.results("table=wh:b.wrong")).hasSize(1);
        assertThat(marquez.messages.toString()).doesNotContain("canary", "WAITING");
    }

    private Stream<String> assertionsOn(String dataset) {
        return marquez.messages.stream()
                .map(event -> event.path("inputs").path(0))
                .filter(input -> input.path("namespace").asString().equals(NAMESPACE)
                        && input.path("name").asString().equals(dataset))
                .map(input -> input.at("/inputFacets/dataQualityAssertions/assertions/0"))
                .map(found -> found.path("success") + " " + found.path("status").asString() + " "
                        + found.path("actual").asString());
    }
}

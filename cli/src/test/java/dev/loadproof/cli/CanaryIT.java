package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.config.Json;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.report.result.Documents;
import dev.loadproof.schemas.Topic;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Receiver;
import dev.loadproof.testkit.TestBroker;
import dev.loadproof.testkit.TestPostgres;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/**
 * Two values are planted in the tables. A masked column's must appear nowhere at all; another column's only before a
 * reader of rows, and on no public topic but as a partition.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CanaryIT {
    private static final String MASKED = "canary";
    private static final String OPEN = "finch";
    private static final Map<String, String> TOKENS =
            Map.of("read", "read-0123456789abcdef", "rows", "rows-0123456789abcdef", "run", "run-0123456789abcdef");
    /** Each is tried in a pair, in a request and in a direct command. */
    private static final List<String> OPTIONS = List.of(
            "{key: ssn}",
            "{only-keys: {columns: [bird], rows: [finch0, finch1]}}",
            "{key: [], strategy: streamed}",
            "{strict-key: true, key: ssn}",
            "{exclude: ssn, partition-by: upper(ssn)}",
            "{include: [ssn], schema: lenient}",
            "{rename: {ssn: ssn}, timezone: Europe/Oslo}",
            "{where: CAST(ssn AS regclass) IS NOT NULL}",
            "{source-where: CAST(ssn AS int) > 0}",
            "{target-where: CAST(bird AS regrole) IS NULL}",
            "{select: 'id, ssn, upper(ssn) AS copy'}",
            "{normalize: [{column: v, sql: '{} || ssn'}]}",
            "{accept: [{column: v, within: 1}], tolerance: 0.1}",
            "{normalize: [{column: ssn, sql: 'lower({})'}], list-accepted: true, metrics: [{name: top, sql: max(ssn)}]}",
            "{metrics: [{name: top, column: v, sql: max(ssn)}, {name: whole, sql: min(ssn)}], levels: [metrics, rows]}",
            "{metrics: [{name: lookup, sql: 'count(CAST(ssn AS regclass))'}]}",
            "{partition-by: ssn}",
            "{partition-by: ssn, sample-partitions: 5}",
            "{partition-by: bird, sample-partitions: 2}",
            "{partition-by: ssn, levels: [metrics]}",
            "{max-differences: 0, mask: [], partition-by: ssn, sample-partitions: 5}",
            "{max-differences: 1, on-too-many: fail}",
            "{stop-after: 1, visible-rows-only: true}",
            "{recheck: {after: 1ms}, time-limit: 1m}");

    private final List<String> runs = new ArrayList<>();
    private final List<String> answers = new ArrayList<>();
    private Path folder;
    private String store;
    private Launched server;
    private Receiver receiver;
    private String url;
    private String kafka;

    @BeforeAll
    void checkUnderEveryOption(@TempDir Path temporary) throws IOException {
        folder = temporary;
        String warehouse = TestPostgres.newDatabase();
        store = TestPostgres.newDatabase();
        receiver = new Receiver();
        Databases.execute(
                warehouse,
                "CREATE TABLE a AS SELECT n AS id, 'canary' || n % 7 AS ssn, 'finch' || n / 20 AS bird, n AS v FROM generate_series(1, 60) n",
                "CREATE TABLE b AS SELECT id, CASE WHEN id < 5 THEN upper(ssn) ELSE ssn END AS ssn, bird, CASE WHEN id < 9 THEN -v ELSE v END AS v FROM a WHERE bird <> 'finch1'",
                "CREATE TABLE c AS TABLE a; CREATE TABLE d AS TABLE b; CREATE TABLE loaded (id int, ssn int)");
        Map<String, Object> pairs = new HashMap<>();
        for (int i = 0; i < OPTIONS.size(); i++) {
            pairs.put("p" + i, with(OPTIONS.get(i), "source", "wh:a", "target", "wh:b"));
        }
        pairs.put("by-masked", with("{partition-by: ssn, settle: 1ms}", "source", "wh:c", "target", "wh:d"));
        new Workspace(folder)
                .file(
                        "loadproof.yml",
                        Json.write(Map.of(
                                "connections",
                                Map.of("wh", Map.of("url", warehouse)),
                                "store",
                                Map.of("url", store),
                                "mask",
                                "ssn",
                                "show-sql",
                                true,
                                "pairs",
                                pairs,
                                "alerts",
                                List.of(Map.of("type", "webhook", "url", receiver.url(), "group-wait", "100ms")),
                                "http",
                                Map.of(
                                        "tokens",
                                        TOKENS.entrySet().stream()
                                                .map(token -> Map.of(
                                                        "name",
                                                        token.getKey(),
                                                        "role",
                                                        token.getKey(),
                                                        "token",
                                                        token.getValue()))
                                                .toList()))));
        server = Launched.loadproof(folder, "up", "--port", "0", "--kafka-port", "0", "--format", "json");
        JsonNode ready = server.awaitReady();
        url = ready.path("url").asString();
        kafka = ready.path("kafka").asString();

        Http runner = as("run");
        for (int i = 0; i < OPTIONS.size(); i++) {
            runs.add(runner.post("/api/v1/runs", Map.of("pair", "p" + i))
                    .path("runId")
                    .asString());
            HttpResponse<String> asked =
                    runner.send("/api/v1/runs", Json.write(with(OPTIONS.get(i), "source", "wh:a", "target", "wh:b")));
            answers.add(asked.body());
            if (asked.statusCode() == 202) {
                runs.add(Documents.JSON.readTree(asked.body()).path("runId").asString());
            }
        }
        runs.add(runner.post("/api/v1/loads/completed", Map.of("table", "wh:c", "partitions", List.of("canary1")))
                .path("runId")
                .asString());
        runner.post(
                "/api/v1/loads",
                Map.of(
                        "table",
                        "wh:loaded",
                        "loadId",
                        "bad",
                        "files",
                        List.of(new Workspace(folder).file("bad.csv", "id,ssn\n1,canary1\n"))));
        runner.post(
                "/api/v1/loads",
                Map.of(
                        "table",
                        "wh:fresh",
                        "loadId",
                        "good",
                        "files",
                        List.of(new Workspace(folder).file("good.csv", "id,ssn\n1,5\n2,canary1\n"))));
        List.of("bad", "good")
                .forEach(load ->
                        runs.add(runner.awaitResults("loadId=" + load, 1).get(0).runId()));
        runs.forEach(runner::awaitRun);
        await().atMost(Launched.PATIENCE).until(() -> !receiver.messages.isEmpty());
    }

    @AfterAll
    void stop() {
        Stream.ofNullable(server).forEach(Launched::close);
        Stream.ofNullable(receiver).forEach(Receiver::close);
    }

    private static Map<String, Object> with(String yaml, String... members) {
        Map<String, Object> options = new Yaml().load(yaml);
        for (int i = 0; i < members.length; i += 2) {
            options.put(members[i], members[i + 1]);
        }
        return options;
    }

    private Http as(String role) {
        return new Http(url, Map.of("Authorization", "Bearer " + TOKENS.get(role)));
    }

    private String everyRouteAndExportFor(String role) {
        Http http = as(role);
        List<String> paths = new ArrayList<>(List.of(
                "/runs",
                "/results",
                "/tables",
                "/history?table=wh:b",
                "/verdicts?after=0",
                "/trend",
                "/keys?table=wh:b",
                "/loads/bad",
                "/loads/good",
                "/loads/snapshots?table=wh:fresh"));
        http.results("").forEach(result -> paths.add("/results/" + result.comparisonId()));
        runs.forEach(
                run -> Stream.of("", "/summary", "?format=csv", "?format=markdown", "?format=junit", "?format=html")
                        .forEach(form -> paths.add("/runs/" + run + form)));
        return paths.stream()
                        .map(path -> http.send("/api/v1" + path, null))
                        .peek(answer -> assertThat(answer.statusCode())
                                .as(answer.body())
                                .isEqualTo(200))
                        .map(HttpResponse::body)
                        .collect(joining("\n"))
                + Stream.of("/api/v1/dead-letters", "/api/v1/choices", "/actuator/prometheus", "/actuator/health")
                        .map(path -> http.send(path, null).body())
                        .collect(joining("\n"));
    }

    private static void assertFreeOf(String text, String... values) {
        for (String value : values) {
            assertThat(Pattern.compile("(?i).{0,200}" + value + ".{0,40}")
                            .matcher(Names.fold(text).contains(value) ? text : "")
                            .results()
                            .limit(3)
                            .map(MatchResult::group))
                    .isEmpty();
        }
    }

    @Test
    void everyOptionThatBearsOnAResultIsTried() {
        Set<String> tried = OPTIONS.stream()
                .flatMap(options -> with(options).keySet().stream())
                .collect(Collectors.toSet());

        assertThat(TableOption.all().stream().map(TableOption::key).filter(key -> !tried.contains(key)))
                .containsExactlyInAnyOrder(
                        "show-sql",
                        "role",
                        "csv",
                        "track",
                        "wait-for-twin",
                        "settle",
                        "poll-every",
                        "expect-every",
                        "full-check-every",
                        "snapshots");
    }

    @Test
    void aReaderOfCountsSeesNoCell() {
        assertFreeOf(everyRouteAndExportFor("read"), MASKED, OPEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows", "run"})
    void aReaderOfRowsSeesAllButTheMaskedColumn(String role) {
        String seen = everyRouteAndExportFor(role) + answers;

        assertThat(seen).contains("all 20 missing rows have bird 'finch1'", "is withheld");
        assertFreeOf(seen, MASKED);
    }

    @Test
    void noTopicHasTheMaskedValuesAndNoPublicOneHasOthers() {
        TestBroker broker = new TestBroker(kafka, () -> {});
        Set<Topic> open =
                Set.of(Topic.TABLE_MATCHED, Topic.TABLE_MISMATCHED, Topic.MISMATCH_EXPLAINED, Topic.VALIDATION_FAILED);
        for (Topic topic : Topic.values()) {
            for (var record : broker.read(topic.nameUnder("loadproof"))) {
                String bytes = record.value() == null ? "" : new String(record.value(), StandardCharsets.ISO_8859_1);
                assertFreeOf(topic + " " + bytes, MASKED);
                if (open.contains(topic) && !bytes.contains("SAMPLE")) {
                    assertFreeOf(topic + " " + bytes, OPEN);
                }
            }
        }
    }

    @Test
    void neitherTheStoreNorTheLogNorAnAlertHasThem() throws IOException {
        List<String> tables = Databases.query(
                store,
                "SELECT format('%I.%I', table_schema, table_name) FROM information_schema.tables WHERE table_schema NOT IN ('pg_catalog', 'information_schema')");
        String stored = tables.stream()
                .map(table -> table + Databases.query(store, "SELECT CAST(r AS text) FROM " + table + " r"))
                .collect(joining("\n"));

        assertThat(stored).contains(OPEN);
        assertFreeOf(stored, MASKED);
        assertFreeOf(server.log() + receiver.messages, MASKED, OPEN);
    }

    @Test
    void aDirectCommandPrintsAndWritesNoMaskedValue() throws IOException {
        for (int i = 0; i < OPTIONS.size(); i++) {
            Path rows = folder.resolve("rows" + i + ".csv");
            var printed = CommandResult.of(List.of(
                    "compare",
                    "--pair",
                    "p" + i,
                    "--config",
                    folder.resolve("loadproof.yml").toString(),
                    "--format",
                    "json",
                    "--differences-file",
                    rows.toString()));

            assertThat(printed.status()).as(OPTIONS.get(i)).isNotZero();
            assertFreeOf(printed.json() + printed.err() + Files.readString(rows), MASKED);
        }
    }

    @Test
    void aMistypedFilterIsStillExplained() {
        Http runner = as("run");
        String run = runner.post("/api/v1/runs", Map.of("source", "wh:a", "target", "wh:b", "where", "brid = 'x'"))
                .path("runId")
                .asString();

        assertThat(runner.awaitRun(run).results().get(0).error()).contains("column \"brid\" does not exist");
    }
}

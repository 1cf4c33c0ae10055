package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestBroker;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The four services in one process, on a broker that is not their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PipelineIT {
    private static final int POLL_INTERVAL_MILLIS = 3000;

    private Workspace work;
    private TestBroker broker;
    private Launched server;
    private Http http;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        work = new Workspace(folder);
        broker = TestBroker.start(folder);
        String twins =
                "CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.t AS SELECT n AS id, 'private ' || n AS v FROM range(5) r(n); CREATE TABLE b.t AS SELECT id, replace(v, '3', '!') AS v FROM a.t";
        work.sql(
                twins,
                "CREATE TABLE a.same AS FROM a.t",
                "CREATE TABLE b.same AS FROM a.t",
                "CREATE TABLE alone (n INT)",
                "CREATE TABLE zoned AS SELECT TIMESTAMPTZ '2025-07-01 10:00:00+00' AS t",
                "CREATE VIEW slow AS SELECT n, sleep_ms(" + 2 * POLL_INTERVAL_MILLIS
                        + " + n) IS NULL AS slept FROM range(1) r(n)",
                "CREATE TABLE quick AS SELECT CAST(0 AS BIGINT) AS n, true AS slept",
                "CREATE TABLE wide_a AS SELECT n AS id, repeat('a', 900) AS v FROM range(1000) r(n)",
                "CREATE TABLE wide_b AS SELECT id, repeat('é', 900) AS v FROM wide_a");
        Files.copy(
                folder.resolve("wh.duckdb"),
                Files.createDirectory(folder.resolve("copy")).resolve("wh.duckdb"));
        work.file("loadproof.yml", """
                connections:
                  wh: {url: "jdbc:duckdb:wh.duckdb"}
                pairs:
                  twins: {source: "wh:a.*", target: "wh:b.*"}
                  public-data: {source: "wh:from_csv.*", target: "wh:from_parquet.*"}
                  waits: {source: "wh:waits_a.*", target: "wh:waits_b.*", settle: 0s}
                  zoned: {source: zoned.csv, target: "wh:zoned", timezone: Europe/Berlin}
                kafka: {bootstrap-servers: "%s", properties: {max.poll.interval.ms: %d}}
                load: {roots: [., "%s"]}
                """.formatted(
                        broker.address(), POLL_INTERVAL_MILLIS, Needs.ROOT.resolveSibling("shared")));
        server = Launched.loadproof(folder, "up", "--port", "0", "--format", "json");
        http = new Http(server.awaitReady().path("url").asString());
    }

    @AfterAll
    void stop() {
        if (server != null) {
            server.close();
        }
        broker.close();
    }

    private CommandResult remote(String... arguments) {
        return CommandResult.of(Stream.concat(
                        Stream.of(arguments), Stream.of("--server", http.url(), "--format", "json", "--timeout", "3m"))
                .toList());
    }

    private void load(String table, Path file, String mode) {
        CommandResult outcome = remote("load", "copy", table, file.toString(), mode);
        assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    }

    /** Parquet from DuckDB's own reading of the CSV, which shares no code with ours. */
    private Path parquetOf(Path csv, String name, String query) {
        Path parquet = work.folder().resolve(name + ".parquet");
        String missing =
                List.of("planes.csv", "weather.csv").contains(csv.getFileName().toString()) ? "NA" : "";
        Databases.execute(
                "jdbc:duckdb:",
                "CREATE TABLE t AS FROM read_csv('%s', sample_size = -1, nullstr = '%s')".formatted(csv, missing),
                "COPY (%s) TO '%s'".formatted(query, parquet));
        return parquet;
    }

    @Test
    void matchesPublicDataLoadedTwiceThenFindsExactlyWhatIsPlanted() throws IOException {
        Path data = Needs.sharedData();
        Map<String, Path> csvs = new TreeMap<>();
        for (String set : List.of("nycflights13", "chinook")) {
            try (Stream<Path> files = Files.list(data.resolve(set))) {
                files.filter(file -> file.toString().endsWith(".csv"))
                        .forEach(file -> csvs.put(file.getFileName().toString().replace(".csv", ""), file));
            }
        }
        csvs.forEach((table, csv) -> {
            load("wh:from_csv." + table, csv, "--batch=clean");
            load("wh:from_parquet." + table, parquetOf(csv, table, "FROM t"), "--batch=clean");
        });
        // Each load has its proof and its twin.
        http.awaitResults("batchId=clean", 60);
        Run clean = http.awaitRun(http.post("/api/v1/runs", Map.of("pair", "public-data"))
                .path("runId")
                .asString());
        assertThat(clean.results())
                .hasSize(15)
                .allSatisfy(result ->
                        assertThat(result.verdict()).as(result.toString()).isEqualTo("MATCH"));
        assertThat(clean.results().stream()
                        .mapToLong(result -> result.rows().unchanged())
                        .sum())
                .isEqualTo(30_911 + 15_607);

        load(
                "wh:from_parquet.airlines",
                parquetOf(csvs.get("airlines"), "twice", "FROM t WHERE carrier IN ('AA', 'UA')"),
                "--batch=planted");
        load(
                "wh:from_parquet.Invoice",
                parquetOf(
                        csvs.get("Invoice"),
                        "rounded",
                        "SELECT * REPLACE (CASE WHEN InvoiceId IN (1, 7, 8) THEN round(Total) ELSE Total END AS Total) FROM t"),
                "--full-refresh");
        load(
                "wh:from_parquet.weather",
                parquetOf(
                        csvs.get("weather"),
                        "lost",
                        "FROM t WHERE NOT (origin = 'JFK' AND month = 11 AND day = 3 AND hour = 1)"),
                "--full-refresh");
        Map<String, Result> found = new TreeMap<>();
        http
                .awaitRun(http.post("/api/v1/runs", Map.of("pair", "public-data"))
                        .path("runId")
                        .asString())
                .results()
                .stream()
                .filter(result -> !result.is(Verdict.MATCH))
                .forEach(result -> found.put(result.target().replace("wh:from_parquet.", ""), result));

        assertThat(found).containsOnlyKeys("airlines", "Invoice", "weather");
        assertThat(found.get("airlines").kinds()).containsExactly("DUPLICATES");
        assertThat(found.get("airlines").differences())
                .extracting(row -> row.key().get("carrier"), Difference::duplicate)
                .containsExactly(tuple("AA", "DUPLICATE_TARGET"), tuple("UA", "DUPLICATE_TARGET"));
        assertThat(found.get("Invoice").rows()).isEqualTo(new Result.Rows(412, 412, 409, 0, 3, 0, 0, true));
        assertThat(found.get("Invoice").differences().get(1))
                .isEqualTo(new Difference(
                        "CHANGED", null, Map.of("InvoiceId", "7"), Map.of("Total", "1.98"), Map.of("Total", "2")));
        assertThat(found.get("weather").kinds()).containsExactly("MISSING_ROWS");
        assertThat(found.get("weather").differences())
                .extracting(row -> row.source().get("time_hour"))
                .containsExactly("2013-11-03 05:00:00+00", "2013-11-03 06:00:00+00");
        assertThat(http.awaitResults("batchId=planted", 2))
                .extracting(Result::source, Result::verdict)
                .containsExactlyInAnyOrder(tuple("twice.parquet", "MATCH"), tuple("wh:from_csv.airlines", "MISMATCH"));
        assertThat(http.get("/api/v1/tables")
                        .path("tables")
                        .valueStream()
                        .filter(table -> table.path("pair").asString("").equals("public-data"))
                        .map(table -> table.path("verdict").asString()))
                .hasSize(15)
                .filteredOn("MISMATCH"::equals)
                .hasSize(3);
    }

    @Test
    void speaksWithConfluentsOwnClient() throws Exception {
        CommandResult python = new Launched(
                        work.folder(),
                        List.of(
                                Needs.pythonWithConfluentKafka(),
                                Needs.ROOT
                                        .resolve("cli/src/test/python/confluent_round_trip.py")
                                        .toString(),
                                broker.address(),
                                http.url() + "/registry",
                                Needs.ROOT
                                        .resolve("schemas/src/main/avro/TableLoaded.avsc")
                                        .toString(),
                                "wh:b.t",
                                "by-python"))
                .awaitExit();

        assertThat(python.json().path("source").asString()).isEqualTo("wh:a.t");
        assertThat(python.json().path("batchId").asString()).isEqualTo("from-python");
        assertThat(python.json().path("rows").path("changed").asLong()).isEqualTo(1);
        assertThat(python.out()).doesNotContain("private");
    }

    @Test
    void setsGarbageAsideAndServesTheNextEvent() throws Exception {
        List<byte[]> garbage = Arrays.asList(
                "not an event".getBytes(UTF_8),
                new byte[] {0, 0, 0, 9, 9, 1},
                new byte[] {0, 0, 0, 0, 1, 99},
                "{}".getBytes(UTF_8),
                null);
        List<byte[]> records = new ArrayList<>(garbage);
        records.add("{\"table\": \"wh:b.same\", \"batchId\": \"after-garbage\"}".getBytes(UTF_8));
        broker.publish("loadproof.table-loaded", records);

        assertThat(http.awaitResults("batchId=after-garbage", 1))
                .extracting(Result::verdict)
                .containsExactly("MATCH");
        List<ConsumerRecord<byte[], byte[]>> letters = broker.read("loadproof.dead-letter");
        assertThat(letters).extracting(ConsumerRecord::value).containsExactlyInAnyOrderElementsOf(garbage);
        assertThat(letters)
                .allSatisfy(letter -> assertThat(
                                letter.headers().lastHeader("loadproof-reason").value())
                        .isNotEmpty());
    }

    @Test
    void givesTheSameAnswerAsTheDirectCommand() {
        for (List<String> sides : List.of(
                List.of("wh:a.*", "wh:b.*"), List.of("wh:wide_a", "wh:wide_b"), List.of("wh:a.t", "wh:b.absent"))) {
            CommandResult through = remote("compare", sides.get(0), sides.get(1));
            CommandResult direct = CommandResult.of(List.of(
                    "compare",
                    sides.get(0),
                    sides.get(1),
                    "--format",
                    "json",
                    "--connection",
                    "wh=jdbc:duckdb:" + work.folder().resolve("copy/wh.duckdb")));
            assertThat(through.status()).isEqualTo(direct.status());
            assertThat(through.run())
                    .usingRecursiveComparison()
                    .ignoringFields("runId", "startedAt", "results.runId", "results.comparisonId", "results.readAt")
                    // Only the server has a configuration file.
                    .ignoringFields("provenance.configChecksum")
                    .isEqualTo(direct.run());
        }
    }

    @Test
    void checksALoadThatIsAnnouncedTwiceOnce() {
        assertThat(remote("loaded", "wh:b.t", "--load-id", "announced", "--wait")
                        .status())
                .isEqualTo(1);
        assertThat(remote("loaded", "wh:b.t", "--load-id", "announced", "--wait")
                        .status())
                .isEqualTo(1);
        assertThat(remote("loaded", "wh:alone", "--wait").only().verdict()).isEqualTo("UNPROVEN");
        assertThat(remote("loaded", "wh:alone", "--wait", "--allow-unproven").status())
                .isZero();

        assertThat(http.results("loadId=announced")).hasSize(1);
        for (String topic : List.of("loadproof.table-mismatched", "loadproof.mismatch-explained")) {
            assertThat(broker.read(topic))
                    .extracting(record -> new String(record.value(), UTF_8))
                    .noneMatch(value -> value.contains("private"))
                    .filteredOn(value -> value.contains("announced"))
                    .hasSize(1);
        }
    }

    @Test
    void reportsAFailedLoadAndLetsItsIdBeTriedAgain() {
        String file = work.file("retried.csv", "a,b\n1,2,3\n");
        remote("load", "copy", "wh:retried", file, "--load-id", "retried").assertRefused("retried.csv line 2");
        work.file("retried.csv", "a,b\n1,2\n");
        assertThat(remote("load", "copy", "wh:retried", file, "--load-id", "retried")
                        .status())
                .isZero();
        assertThat(http.get("/api/v1/loads/retried").path("rowsInserted").asLong())
                .isEqualTo(1);
        remote("load", "copy", "wh:retried", work.file("other.csv", "a,b\n3,4\n"), "--load-id", "retried")
                .assertRefused("belongs to the copy of");
    }

    @Test
    void doesNotRepeatAComparisonThatOutlastsThePollInterval() {
        String runId = remote("compare", "wh:slow", "wh:quick").only().runId();
        assertThat(remote("compare", "wh:a.same", "wh:b.same").status()).isZero();
        assertThat(broker.read("loadproof.table-matched"))
                .filteredOn(record -> new String(record.value(), UTF_8).contains(runId))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /api/v1/runs            | 400 | {"source": "dw:a.t", "target": "wh:b.t"}
            /api/v1/runs            | 400 | {"pair": "twins", "kee": ["id"]}
            /api/v1/runs            | 400 | {"pair": "twins", "where": "id IN (FROM 'loadproof.yml')"}
            /api/v1/runs            | 403 | {"source": "../outside.csv", "target": "wh:b.t"}
            /api/v1/runs            | 400 | not json
            /api/v1/loads           | 403 | {"mode": "copy", "table": "wh:a.t", "files": ["../outside.csv"]}
            /api/v1/loads           | 400 | {"mode": "copy", "table": "wh:a.t", "files": ["absent.csv"]}
            /api/v1/loads/completed | 400 | {"table": "dw:a.t"}
            /api/v1/loads/completed | 400 | {}
            /api/v1/loads/unknown   | 404 |
            /api/v1/runs/unknown    | 404 |
            /api/v1/results?since=x | 400 |
            /api/v1/unknown         | 404 |""")
    void refusesABadRequestWithAProblemDocument(String path, int status, String body) {
        HttpResponse<String> response = http.send(path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type").orElse("")).startsWith("application/problem+json");
    }

    @Test
    void isHealthyHasMetricsAndRefusesAnotherSitesPage() {
        assertThat(http.get("/actuator/health").path("status").asString()).isEqualTo("UP");
        assertThat(http.send("/actuator/prometheus", null).body())
                .contains("loadproof_stage_blocked{stage=\"diff\"} 0.0");
        assertThat(new Http(http.url(), Map.of("Origin", "https://example.com"))
                        .send("/api/v1/runs", "{\"pair\": \"twins\"}")
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void tellsADirectCommandThatTheServerHoldsTheWarehouse() throws Exception {
        Launched.loadproof(work.folder(), "compare", "--pair", "twins")
                .awaitExit()
                .assertRefused("--server");
    }

    @Test
    void checksAndWritesEveryDifferenceWhileItHoldsTheWarehouse() throws IOException {
        assertThat(remote("check")
                        .json()
                        .path("checks")
                        .valueStream()
                        .filter(check -> check.path("ok").asBoolean())
                        .map(check -> check.path("name").asString()))
                .contains("connection wh", "pair twins");
        Path file = work.folder().resolve("differences.csv");
        CommandResult compared = remote(
                "compare", "wh:wide_a", "wh:wide_b", "--max-differences", "5", "--differences-file", file.toString());
        assertThat(compared.status()).as(compared.err()).isOne();
        assertThat(compared.only().differences()).hasSize(5);
        assertThat(Files.readAllLines(file))
                .hasSize(1001)
                .startsWith("table,change,duplicate,key.id,source.v,target.v")
                .contains("wh:main.wide_b,CHANGED,,999," + "a".repeat(900) + "," + "é".repeat(900));
        remote("compare", "wh:a.t", "wh:b.t", "--max-differences", "0", "--differences-file", file.toString())
                .assertRefused("No row of wh:b.t");
        remote("compare", "wh:a.t", "wh:b.t", "--where", "read_text('x') = 1", "--differences-file", file.toString())
                .assertRefused("read_text");
    }

    @Test
    void aLoadCanExitByItsTwinAndIsShownByItsId() {
        String file = work.file("day.csv", "id\n1\n");
        assertThat(remote("load", "copy", "wh:waits_a.t", file).status()).isZero();
        CommandResult waited = remote(
                "load",
                "merge",
                "wh:waits_b.t",
                work.file("changes.csv", "id,op\n2,I\n1,D\n"),
                "--key",
                "id",
                "--columns",
                "id",
                "--delete-when",
                "op = 'D'",
                "--min-rows",
                "2",
                "--wait");
        assertThat(waited.status()).as(waited.err()).isOne();
        assertThat(waited.run().results())
                .extracting(Result::source, Result::verdict)
                .containsExactlyInAnyOrder(tuple("changes.csv", "MATCH"), tuple("wh:waits_a.t", "MISMATCH"));
        assertThat(remote(
                                "runs",
                                "show",
                                waited.json().path("load").path("loadId").asString())
                        .run()
                        .runId())
                .isEqualTo(waited.run().runId());
        assertThat(remote("load", "copy", "wh:waits_b.t", file, "--replace-where", "id > 0", "--wait")
                        .status())
                .isZero();
        remote("load", "copy", "wh:waits_b.t", file, "--replace-where", "id IN (FROM 'x.csv')")
                .assertRefused("replace-where");
        remote("runs", "show", "nothing").assertRefused("no run nothing");
    }

    @Test
    void provesAnotherToolsLoadInTheZoneOfItsFiles() {
        CommandResult proved =
                remote("loaded", "wh:zoned", "--file", work.file("zoned.csv", "t\n2025-07-01 12:00:00\n"), "--wait");
        assertThat(proved.run().results()).extracting(Result::verdict).containsExactly("MATCH", "MATCH");
    }
}

package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.server.Ports;
import dev.loadproof.schemas.Topic;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.FaultyProxy;
import dev.loadproof.testkit.LocalPostgres;
import dev.loadproof.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The four services as processes of their own, on one broker and one PostgreSQL, each of which is killed while loads go on. The long form loads its tables again in each of loadproof.faults.rounds rounds, and also silences the database. */
class FaultIT {
    private static final int TABLES = Integer.getInteger("loadproof.faults.loads", 48) / 2;
    private static final int ROUNDS = Integer.getInteger("loadproof.faults.rounds", 0);
    private static final List<String> SERVICES = List.of("load", "fingerprint", "diff", "report");
    private static final List<String> VICTIMS =
            List.of("lock", "load diff", "fingerprint report", "postgres", "broker", "network");
    private static final Duration PATIENCE = Launched.PATIENCE.plusMinutes(1 + TABLES / 50);

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private final Map<String, Launched> processes = new HashMap<>();
    private final Map<String, Integer> ports = new HashMap<>();
    private final Random random = new Random(1);
    private LocalPostgres postgres;
    private FaultyProxy network;
    private String warehouse;
    private Workspace work;
    private int round;
    private int nextTable;

    @AfterEach
    void stop() throws IOException {
        processes.values().forEach(Launched::close);
        if (postgres != null) {
            network.close();
            postgres.close();
        }
    }

    private int port(String name) {
        return ports.computeIfAbsent(name, first -> Ports.require(0, name));
    }

    private Http http(String service) {
        return new Http("http://127.0.0.1:" + port(service));
    }
    /** The broker and the registry are those of an up whose own services work under another prefix. */
    private void launch(String name) throws IOException {
        processes.put(
                name,
                name.equals("broker")
                        ? Launched.loadproof(
                                folder,
                                "up",
                                "--config",
                                "broker.yml",
                                "--port",
                                "" + port("broker"),
                                "--kafka-port",
                                "" + port("kafka"),
                                "--format",
                                "json")
                        : Launched.loadproof(
                                folder,
                                "serve",
                                name.replaceAll("\\d", ""),
                                "--port",
                                "" + port(name),
                                "--format",
                                "json"));
    }

    @Test
    void everyAcceptedLoadIsAppliedOnceAndGetsItsVerdict() throws Exception {
        postgres = new LocalPostgres();
        network = new FaultyProxy(
                URI.create(postgres.url().substring("jdbc:".length())).getPort());
        warehouse = postgres.url() + "postgres" + LocalPostgres.CREDENTIALS;
        work = new Workspace(folder);
        work.file("broker.yml", "kafka: {topic-prefix: idle, partitions: 1}");
        work.file("loadproof.yml", """
  connections: {wh: {url: "%s&socketTimeout=30"}}
  store: {url: "%1$s"}
  kafka: {bootstrap-servers: "127.0.0.1:%d", properties: {session.timeout.ms: 6000}}
  registry: {url: "http://127.0.0.1:%d/registry"}
  pairs: {twins: {source: "wh:a.*", target: "wh:b.*", key: id, wait-for-twin: 1h, settle: 1s}}
  """.formatted(
                        "jdbc:postgresql://127.0.0.1:" + network.port() + "/postgres" + LocalPostgres.CREDENTIALS,
                        port("kafka"),
                        port("broker")));
        Databases.execute(warehouse, "CREATE SCHEMA a; CREATE SCHEMA b");

        start(List.of("broker", "load", "fingerprint", "fingerprint2", "diff", "report"));
        for (round = 1; round <= Math.max(1, ROUNDS); round++) {
            loadUnderFaults();
            awaitVerdicts(round);
            if (round == 1) {
                deliverEveryEventAgain();
            }
        }
        round--;
        IntStream.rangeClosed(1, round).forEach(this::awaitVerdicts);
        assertThat(broker().read("loadproof.dead-letter")).isEmpty();
    }

    private void start(List<String> names) throws IOException {
        for (String name : names) {
            launch(name);
        }
        for (String name : names) {
            processes.get(name).awaitReady();
        }
    }

    private TestBroker broker() {
        return new TestBroker("127.0.0.1:" + port("kafka"), () -> {});
    }

    private void loadUnderFaults() throws Exception {
        nextTable = 0;
        work.file("right" + round + ".csv", "id,v\n%d1,a\n%1$d2,b\n".formatted(round));
        work.file("wrong" + round + ".csv", "id,v\n%d1,a\n%1$d2,B\n".formatted(round));
        if (ROUNDS == 0) {
            List<String> brief = VICTIMS.subList(0, VICTIMS.indexOf("network"));
            for (int i = 0; i < brief.size(); i++) {
                strike(brief.get(i), TABLES * (i + 1) / brief.size());
            }
        } else {
            // One fault a round, so that no later restart can hide a service that did not recover.
            strike(VICTIMS.get(round % VICTIMS.size()), random.nextInt(TABLES / 2, TABLES));
            submit(TABLES);
        }
    }

    /** The fault comes when half of the loads up to that table are done, so that every stage has work in hand. */
    private void strike(String victim, int upToTable) throws Exception {
        System.err.println(LocalTime.now(ZoneOffset.UTC) + " Round " + round + ": " + victim);
        if (victim.equals("lock")) {
            submitBesideALockedTable(upToTable);
            return;
        }
        int halfway = (nextTable + upToTable) / 2;
        submit(upToTable);
        awaitLoadOf(halfway);
        if (victim.equals("network")) {
            network.setSilent(true);
            awaitDownStore();
            network.setSilent(false);
        } else if (victim.equals("postgres")) {
            postgres.kill();
            awaitDownStore();
            postgres.start();
        } else {
            List<String> names = List.of(victim.split(" ", -1));
            names.forEach(name -> processes.get(name).close());
            start(names);
        }
    }

    private void awaitDownStore() {
        await().atMost(PATIENCE)
                .until(() -> http("report").send("/actuator/health", null).statusCode() == 503);
    }

    private void awaitLoadOf(int table) {
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> {
            JsonNode load = http("load").get("/api/v1/loads/" + loadId("b", table, round));
            assertThat(load.path("state").asString()).as("%s", load).isEqualTo("COMPLETED");
        });
    }

    private void deliverEveryEventAgain() {
        broker().repeat(Stream.of(Topic.values())
                .map(topic -> topic.nameUnder("loadproof"))
                .toList());
        await().atMost(PATIENCE)
                .pollDelay(Duration.ofSeconds(2))
                .during(Duration.ofSeconds(2))
                .until(() -> SERVICES.stream()
                        .flatMap(service -> http(service)
                                .send("/actuator/prometheus", null)
                                .body()
                                .lines())
                        .filter(line -> line.startsWith("loadproof_lag"))
                        .allMatch(line -> line.endsWith(" 0.0")));
    }

    private void submitBesideALockedTable(int upToTable) throws SQLException {
        int locked = nextTable;
        Databases.execute(
                warehouse,
                "CREATE TABLE IF NOT EXISTS a.t%d (id bigint, v text); CREATE TABLE IF NOT EXISTS b.t%1$d (id bigint, v text)"
                        .formatted(locked));
        try (Connection holder = DriverManager.getConnection(warehouse)) {
            holder.setAutoCommit(false);
            Databases.execute(holder, "LOCK TABLE b.t" + locked);
            submit(upToTable);
            awaitLoadOf(upToTable - 1);
        }
    }

    /** Every third target is loaded from a file with a changed value. A request without its 202 is sent again. */
    private void submit(int upToTable) {
        for (; nextTable < upToTable; nextTable++) {
            for (String side : List.of("a", "b")) {
                Map<String, ?> request = Map.of(
                        "table",
                        "wh:" + side + ".t" + nextTable,
                        "files",
                        List.of((side.equals("b") && nextTable % 3 == 0 ? "wrong" : "right") + round + ".csv"),
                        "loadId",
                        loadId(side, nextTable, round),
                        "batchId",
                        String.valueOf(round),
                        "force",
                        true);
                await().atMost(PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .ignoreExceptions()
                        .untilAsserted(() -> http("load").post("/api/v1/loads", request));
            }
        }
    }

    private static String loadId(String side, int table, int batch) {
        return side + table + "-" + batch;
    }

    private void awaitVerdicts(int batch) {
        Map<String, String> expected = new TreeMap<>();
        for (int table = 0; table < TABLES; table++) {
            for (String side : List.of("a", "b")) {
                expected.put(loadId(side, table, batch) + " files", "MATCH");
                expected.put(loadId(side, table, batch) + " twins", table % 3 == 0 ? "MISMATCH" : "MATCH");
            }
        }
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(Databases.query(
                                        warehouse,
                                        "SELECT 1 FROM loadproof_results WHERE verdict <> 'WAITING' AND batch_id = '"
                                                + batch + "'")
                                .size())
                        .isGreaterThanOrEqualTo(expected.size()));
        assertThat(await().atMost(PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .ignoreExceptionsInstanceOf(Throwable.class)
                        .until(() -> verdictsOf(batch), found -> true))
                .containsExactlyInAnyOrderEntriesOf(expected);
        assertThat(Databases.query(
                        warehouse,
                        IntStream.range(0, TABLES)
                                .mapToObj(table -> "SELECT count(*) FROM a.t%d UNION ALL SELECT count(*) FROM b.t%1$d"
                                        .formatted(table))
                                .collect(joining(" UNION ALL "))))
                .containsOnly(String.valueOf(2 * round));
    }

    /** A load that has two results of one kind gets both verdicts, and so equals nothing that is expected. */
    private Map<String, String> verdictsOf(int batch) {
        Map<String, String> found = new TreeMap<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = http("report").get("/api/v1/results?limit=1000&batchId=" + batch + "&cursor=" + cursor);
            for (JsonNode result : page.path("results")) {
                found.merge(
                        result.path("loadId").asString() + (result.path("pair").isString() ? " twins" : " files"),
                        (result.path("verdict").asString() + " "
                                        + result.path("error").asString(""))
                                .strip(),
                        (one, other) -> one + " and " + other);
            }
            cursor = page.path("next").isString() ? page.path("next").asString() : null;
        }
        return found;
    }
}

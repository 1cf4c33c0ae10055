package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.server.Ports;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.FaultyProxy;
import dev.loadproof.testkit.LocalPostgres;
import dev.loadproof.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.awaitility.core.ConditionTimeoutException;

/** A loadproof up in a small heap, whose warehouses, store and broker are each behind a proxy that can fail. */
final class ProxiedServer implements AutoCloseable {
    /** Kafka's numbers for the requests that change something: Produce and OffsetCommit. */
    private static final Set<Integer> WRITES = Set.of(0, 8);

    final LocalPostgres postgres = new LocalPostgres();
    final String warehouse = postgres.url() + "postgres" + LocalPostgres.CREDENTIALS;
    final String storeUrl = postgres.url() + "store" + LocalPostgres.CREDENTIALS;
    final FaultyProxy store = new FaultyProxy(postgresPort());
    final Map<String, FaultyProxy> hosts = new LinkedHashMap<>();
    final FaultyProxy kafka;
    final TestBroker broker;
    final Workspace work;
    final Path temporary;
    Launched process;
    Http http;

    /** The connection wh goes straight to the database, and each of the others through a proxy of its own. */
    ProxiedServer(Path folder, List<String> proxiedConnections) throws IOException {
        work = new Workspace(folder);
        temporary = Files.createDirectory(folder.resolve("tmp"));
        proxiedConnections.forEach(name -> hosts.put(name, new FaultyProxy(postgresPort())));
        int port = Ports.require(0, "the broker");
        kafka = new FaultyProxy(port, request -> request[4] == 0 && WRITES.contains((int) request[5]));
        broker = TestBroker.behindProxy(folder, port, kafka.port());
        Databases.execute(warehouse, "CREATE DATABASE store");
    }

    private int postgresPort() {
        return URI.create(postgres.url().substring("jdbc:".length())).getPort();
    }

    void configure(String pairs) {
        String url = "jdbc:postgresql://127.0.0.1:%d/%s" + LocalPostgres.CREDENTIALS + "&sslmode=disable";
        work.file("loadproof.yml", """
        connections: {duck: {url: "jdbc:duckdb:wh.duckdb"}, wh: {url: "%s"}%s}
        store: {url: "%s&socketTimeout=5"}
        kafka:
          bootstrap-servers: "%s"
          partitions: 2
          properties: {session.timeout.ms: 6000}
          stream: {bindings.diff.consumer.concurrency: 2}
        settle: 0s
        pairs:
        %s""".formatted(
                        warehouse,
                        hosts.entrySet().stream()
                                .map(host -> ", " + host.getKey() + ": {url: \""
                                        + url.formatted(host.getValue().port(), "postgres") + "\"}")
                                .collect(joining()),
                        url.formatted(store.port(), "store"),
                        broker.address(),
                        pairs.indent(2)));
    }

    void start() throws IOException {
        process = new Launched(
                work.folder(),
                List.of(
                        "env",
                        "LOADPROOF_JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m -Djava.io.tmpdir="
                                + temporary,
                        Launched.LAUNCHER.toString(),
                        "up",
                        "--port",
                        "0",
                        "--format",
                        "json"));
        http = new Http(process.awaitReady().path("url").asString());
    }

    /** Returns the load's id. */
    String announce(String table) {
        return http.post("/api/v1/loads/completed", Map.of("table", table))
                .path("loadId")
                .asString();
    }

    /** A request without its 202 is sent again, under the same id. */
    String load(String table, String file) {
        Map<String, ?> request = Map.of(
                "table",
                table,
                "files",
                List.of(file),
                "loadId",
                UUID.randomUUID().toString(),
                "force",
                true);
        return patiently(() -> http.post("/api/v1/loads", request))
                .path("loadId")
                .asString();
    }

    Result resultOf(String loadId) {
        return patiently(() -> http.results("loadId=" + loadId).get(0));
    }

    List<Result> resultsOfRun(String runId) {
        return patiently(() -> {
            Run run = Documents.JSON.treeToValue(http.get("/api/v1/runs/" + runId), Run.class);
            assertThat(run.results()).isNotEmpty().hasSize((int) run.planned());
            assertThat(run.status().toString()).isIn("COMPLETED", "CANCELLED");
            return run.results();
        });
    }

    String sweep(String pair) {
        return patiently(() -> http.post("/api/v1/runs", Map.of("pair", pair)))
                .path("runId")
                .asString();
    }

    void awaitRows(String database, String query, int rows) {
        try (Connection connection = DriverManager.getConnection(database)) {
            patiently(() -> assertThat(Databases.query(connection, query)).hasSize(rows));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    String actuator(String endpoint) {
        return http.send("/actuator/" + endpoint, null).body();
    }

    <T> T patiently(Callable<T> step) {
        try {
            return await().atMost(Launched.PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptionsInstanceOf(Throwable.class)
                    .until(step, answer -> true);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    actuator("health") + "\n"
                            + Failable.get(process::log)
                                    .lines()
                                    .filter(line -> !line.contains(" INFO "))
                                    .collect(joining("\n")),
                    e);
        }
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.close();
        }
        broker.close();
        for (FaultyProxy proxy :
                Stream.concat(Stream.of(store, kafka), hosts.values().stream()).toList()) {
            proxy.close();
        }
        postgres.close();
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.report.export.TextReport;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user starts: the archive, up on its own broker, and each service by itself. */
class DistributionIT {
    @TempDir
    Path folder;

    @Test
    void runsTheDemoFromAnArchiveUnpackedAnywhere() throws Exception {
        Path place = Files.createDirectory(folder.resolve("some place"));
        assertThat(new Launched(place, List.of("tar", "xzf", System.getProperty("loadproof.archive")))
                        .awaitExit()
                        .status())
                .isZero();
        try (JarFile jar =
                new JarFile(place.resolve("loadproof/lib/loadproof.jar").toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Add-Opens"))
                    .as("what Snowflake's driver needs to read Arrow results")
                    .isEqualTo("java.base/java.nio");
        }
        CommandResult demo = new Launched(
                        folder, List.of(place.resolve("loadproof/loadproof").toString(), "demo", "--format", "json"))
                .awaitExit();

        assertThat(demo.status()).as(demo.err()).isZero();
        assertThat(demo.err()).contains("MISMATCH").doesNotContain(" INFO ");
        assertThat(demo.run().results())
                .extracting(Result::target, TextReport::headline)
                .containsExactly(
                        tuple("shop:from_parquet.customers", ""),
                        tuple("shop:from_parquet.order_lines", "12 removed (MISSING_ROWS)"),
                        tuple("shop:from_parquet.orders", "246 changed (CHANGED_VALUES)"),
                        tuple("shop:from_parquet.payments", "500 added (DUPLICATES)"),
                        tuple("shop:from_parquet.products", ""),
                        tuple("shop:from_parquet.reviews", "1,200 changed (CHANGED_VALUES)"),
                        tuple("shop:from_parquet.shipments", "4,000 changed (CHANGED_VALUES)"));
        assertThat(demo.run().results())
                .flatExtracting(Result::columns)
                .extracting(Result.ChangedColumn::cause)
                .containsExactlyInAnyOrder("ROUNDED", "ENCODING", "TIME_SHIFT", "NULL_VS_EMPTY", "TIME_SHIFT");
    }

    @Test
    void aJavaThatCannotStartDoesNotSayThatTheDataDiffers() throws Exception {
        new Launched(
                        folder,
                        List.of(
                                "env",
                                "LOADPROOF_JAVA_OPTS=-Xmx1k",
                                Launched.LAUNCHER.toString(),
                                "compare",
                                "a.csv",
                                "b.csv"))
                .awaitExit()
                .assertRefused("cannot start", "Too small");
    }

    @Test
    void givesDuckDbItsShareOfTheChosenMemory() throws Exception {
        Workspace work = new Workspace(folder);
        work.sql("CREATE VIEW given AS SELECT current_setting('memory_limit') AS memory");
        work.sql("CREATE TABLE expected AS SELECT format_bytes(600_000_000) AS memory");

        CommandResult compared = compareWithMemory("1.5G");

        assertThat(compared.status()).as(compared.out() + compared.err()).isZero();
        compareWithMemory("plenty").assertRefused("LOADPROOF_MEMORY", "as in 800m or 4g");
        compareWithMemory("64m").assertRefused("LOADPROOF_MEMORY", "at least 800m");
    }

    private CommandResult compareWithMemory(String memory) throws Exception {
        return new Launched(
                        folder,
                        List.of(
                                "env",
                                "LOADPROOF_MEMORY=" + memory,
                                Launched.LAUNCHER.toString(),
                                "compare",
                                "wh:expected",
                                "wh:given",
                                "--connection",
                                "wh=jdbc:duckdb:wh.duckdb"))
                .awaitExit();
    }

    @Test
    void takesFurtherLibrariesFromItsVariable() throws Exception {
        CommandResult listed = new Launched(
                        folder,
                        List.of(
                                "env",
                                "LOADPROOF_CLASSPATH=" + folder.resolve("iam.jar"),
                                "LOADPROOF_JAVA_OPTS=-XshowSettings:properties",
                                Launched.LAUNCHER.toString(),
                                "--version"))
                .awaitExit();

        assertThat(listed.out()).as(listed.err()).startsWith("loadproof ");
        assertThat(listed.err()).contains("iam.jar");
    }

    private Launched up() throws IOException {
        return Launched.loadproof(
                folder,
                "up",
                "--port",
                "0",
                "--kafka-port",
                "0",
                "--format",
                "json",
                "--connection",
                "wh=jdbc:duckdb:wh.duckdb");
    }

    @Test
    void appliesAndProvesEveryAcceptedLoadOnceAfterBeingKilled() throws Exception {
        int loads = 30;
        try (Launched first = up()) {
            Http http = new Http(first.awaitReady().path("url").asString());
            up().awaitExit().assertRefused("Another Loadproof is running on the data folder");
            for (int i = 0; i < loads; i++) {
                http.post(
                        "/api/v1/loads",
                        Map.of(
                                "table",
                                "wh:raw.t" + i % 3,
                                "files",
                                List.of(new Workspace(folder).file(i + ".csv", "n\n" + i + "\n")),
                                "force",
                                true));
            }
        }
        try (Launched second = up()) {
            assertThat(new Http(second.awaitReady().path("url").asString()).awaitResults("", loads))
                    .hasSize(loads)
                    .allMatch(result -> result.is(Verdict.MATCH));
        }
        assertThat(new Workspace(folder).query("FROM raw.t0 UNION ALL FROM raw.t1 UNION ALL FROM raw.t2"))
                .hasSize(loads)
                .doesNotHaveDuplicates();
    }

    @Test
    void runsEachServiceByItselfBehindAToken() throws Exception {
        Workspace work = new Workspace(folder);
        Deque<AutoCloseable> running = new ArrayDeque<>();
        try {
            TestBroker broker = TestBroker.start(folder);
            running.push(broker);
            // Only its registry is used: under another prefix it takes none of the work.
            Launched registry = Launched.loadproof(
                    folder,
                    "up",
                    "--port",
                    "0",
                    "--format",
                    "json",
                    "--data-dir",
                    "registry",
                    "--config",
                    work.file(
                            "registry.yml",
                            "kafka: {bootstrap-servers: \"" + broker.address()
                                    + "\", topic-prefix: other, partitions: 1}"));
            running.push(registry);
            work.file("loadproof.yml", """
                    connections: {wh: {url: "jdbc:duckdb:wh.duckdb"}}
                    kafka: {bootstrap-servers: "%s", partitions: 1}
                    registry: {url: "%s"}
                    http: {tokens: [{name: test, token: sesame}]}""".formatted(
                    broker.address(), registry.awaitReady().path("registry").asString()));
            Map<String, Launched> services = new HashMap<>();
            for (String service : List.of("load", "fingerprint", "report")) {
                services.put(service, Launched.loadproof(folder, "serve", service, "--port", "0", "--format", "json"));
                running.push(services.get(service));
            }
            running.push(new Launched(
                    folder,
                    List.of(
                            "java",
                            "-XX:TieredStopAtLevel=1",
                            "-jar",
                            Launched.LAUNCHER
                                    .resolveSibling("lib/loadproof-diff-service-0.1.0.jar")
                                    .toString(),
                            "--port",
                            "0")));
            String url =
                    "http://127.0.0.1:" + services.get("report").awaitReady().path("port");
            Http http = new Http(url, Map.of("Authorization", "Bearer sesame"));
            Map<String, String> request =
                    Map.of("source", work.file("a.csv", "id,v\n1,a\n"), "target", work.file("b.csv", "id,v\n1,b\n"));

            assertThat(http.awaitRun(http.post("/api/v1/runs", request)
                                    .path("runId")
                                    .asString())
                            .results()
                            .get(0)
                            .kinds())
                    .containsExactly("CHANGED_VALUES");
            assertThat(new Http(url).send("/api/v1/runs", null).statusCode()).isEqualTo(401);
            assertThat(new Http("http://127.0.0.1:"
                                    + services.get("load").awaitReady().path("port"))
                            .get("/actuator/health")
                            .path("status")
                            .asString())
                    .isEqualTo("UP");
        } finally {
            while (!running.isEmpty()) {
                running.pop().close();
            }
        }
    }
}

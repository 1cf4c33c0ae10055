package dev.loadproof.cli;

import static dev.loadproof.cli.UpServer.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.TestBroker;
import java.io.File;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A release's command line, a caller of its routes and a program compiled against it, all on today's server. */
@ParameterizedClass
@EnumSource(Release.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReleaseClientsIT {
    @Parameter
    Release release;

    private Path folder;
    private Path releasedJar;
    private UpServer server;
    private JsonNode firstRun;

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        releasedJar = release.jar();
        Files.writeString(folder.resolve("right.csv"), "id,v\n1,a\n2,b\n");
        Files.writeString(folder.resolve("wrong.csv"), "id,v\n1,a\n2,B\n");
        Files.writeString(folder.resolve("loadproof.yml"), """
                connections: {wh: {url: "jdbc:duckdb:wh.duckdb"}}
                snapshots: 2
                pairs: {twins: {source: "wh:a.*", target: "wh:b.*", key: id, settle: 100ms}}
                """);
        server = UpServer.current(folder);
        server.load(Map.of("table", "wh:a.differs", "files", List.of("right.csv"), "loadId", "first"));
        server.load(Map.of("table", "wh:b.differs", "files", List.of("wrong.csv")));
        firstRun = server.awaitRun(server.start("/runs", Map.of("pair", "twins")));
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void stop() {
        Stream.ofNullable(server).forEach(UpServer::close);
    }

    /** Returns what the release's command printed. */
    private String command(int status, String words) throws Exception {
        String[] arguments = (words + " --timeout 1m --server " + server.http().url()).split(" ", -1);
        CommandResult outcome = release.launch(folder, arguments).awaitExit();
        assertThat(outcome.status()).as("%s: %s", words, outcome).isEqualTo(status);
        return outcome.out() + outcome.err();
    }

    @Test
    void theCommandLoads() throws Exception {
        assertThat(command(0, "load copy wh:raw.t right.csv --full-refresh")).contains("MATCH");
        assertThat(command(0, "load merge wh:raw.t wrong.csv --key id --load-id merged --format json"))
                .containsPattern("\"rowsUpdated\" ?: ?1");
        assertThat(command(0, "snapshots wh:raw.t")).contains("@after:merged");
        assertThat(command(2, "load columns wh:raw.absent")).contains("raw.absent");
    }

    @Test
    void theCommandCompares() throws Exception {
        assertThat(command(1, "compare wh:a.differs wh:b.differs --key id --format json"))
                .contains("LETTER_CASE", "\"B\"");
        assertThat(command(0, "compare wh:a.differs wh:b.differs --exclude v")).contains("MATCH");
        assertThat(command(1, "loaded wh:b.differs --batch 7 --wait")).contains("MISMATCH");
    }

    @Test
    void theCommandFollowsRuns() throws Exception {
        String run = firstRun.path("runId").asString();
        assertThat(command(0, "runs list --limit 100")).contains(run);
        assertThat(command(1, "runs show " + run)).contains("wh:b.differs");
        assertThat(command(0, "watch --after 0 --count 1")).contains(".differs");

        new TestBroker(server.kafka(), () -> {}).publish("loadproof.table-loaded", List.of("garbage".getBytes(UTF_8)));
        eventually(() -> assertThat(server.get("/dead-letters").path("letters")).isNotEmpty());
        assertThat(command(0, "dead-letters list")).contains("table-loaded");
    }

    @Test
    void everyRouteAnswers() throws Exception {
        JsonNode paths;
        try (URLClassLoader jars =
                        new URLClassLoader(new URL[] {releasedJar.toUri().toURL()}, null);
                InputStream yaml = jars.getResourceAsStream("dev/loadproof/report/web/openapi.yaml")) {
            paths = JsonMapper.shared()
                    .<JsonNode>valueToTree(new Yaml().load(yaml))
                    .path("paths");
        }
        assertThat(paths.size()).isGreaterThan(20);
        String controlled = server.start("/runs", Map.of("source", "wh:a.differs", "target", "wh:a.differs"));
        server.awaitRun(controlled);
        paths.forEachEntry((template, methods) -> {
            String path = template.replace("/loads/{id}", "/loads/first")
                    .replace("/runs/{id}", "/runs/" + controlled)
                    .replace(
                            "/results/{id}",
                            "/results/" + firstRun.at("/results/0/comparisonId").asString());
            if (methods.has("get")) {
                assertThat(server.get(path + "?table=wh:a.differs").isObject()).isTrue();
            }
            if (methods.has("post")) {
                Stream.of("pause", "resume", "cancel", "retry")
                        .map(command -> path.replace("{command}", command))
                        .distinct()
                        .forEach(this::assertTakesPosts);
            }
        });
        Stream.of("/openapi.yaml", "/actuator/health", "/actuator/prometheus", "/registry/subjects")
                .forEach(path -> assertThat(server.http().send(path, null).statusCode())
                        .as(path)
                        .isEqualTo(200));
    }

    /** Only a route that exists can find fault with an empty request, or with a run that has ended. */
    private void assertTakesPosts(String path) {
        HttpResponse<String> response = server.http().send("/api/v1" + path, "{}");
        assertThat(response.statusCode()).as("%s: %s", path, response.body()).isIn(202, 400, 409);
    }

    @Test
    void aProgramCompiledAgainstTheReleaseRunsUnchanged() throws Exception {
        Files.writeString(folder.resolve("program.yml"), "connections: {wh: {url: \"jdbc:duckdb:program.duckdb\"}}");
        String source = Path.of(
                        getClass().getResource("/release/UsersProgram.java").toURI())
                .toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                releasedJar.toString(),
                                "-d",
                                folder.toString(),
                                source))
                .isZero();

        CommandResult outcome = new Launched(
                        folder,
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                Release.currentJar() + File.pathSeparator + folder,
                                "UsersProgram",
                                server.kafka(),
                                server.http().url() + "/registry"))
                .awaitExit();
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out().lines().filter(line -> line.startsWith("> ")))
                .containsExactly(
                        "> copy [true, COMPLETED, 2, 0]",
                        "> merge [true, COMPLETED, 0, 1]",
                        "> insert [true, COMPLETED, 1, 0]",
                        "> columns [true, [id, v]]",
                        "> compare [COMPLETED, true, 1, 1]",
                        "> column [v, LETTER_CASE, WHOLE_TABLE]",
                        "> row [{id=2}, {v=b}, {v=B}]",
                        "> refused [NOT_FOUND, false, true]",
                        "> event [wh:b.differs, 1, [CHANGED_VALUES]]");
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.server.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.JsonNode;

/** A running loadproof up of any version, seen only from outside. */
record UpServer(Launched process, Http http, String kafka) implements AutoCloseable {
    static UpServer of(Release release, Path folder, String config) throws IOException, InterruptedException {
        return onceReady(release.launch(folder, arguments(config)));
    }

    static UpServer current(Path folder) throws IOException {
        return onceReady(Launched.loadproof(folder, arguments("loadproof.yml")));
    }

    /** Given 0, the first release picks a port that an outgoing connection may take first. */
    private static String[] arguments(String config) {
        return new String[] {
            "up",
            "--config",
            config,
            "--port",
            String.valueOf(Ports.require(0, "--port")),
            "--kafka-port",
            "0",
            "--format",
            "json"
        };
    }

    static UpServer onceReady(Launched process) throws IOException {
        try {
            JsonNode ready = process.awaitReady();
            return new UpServer(
                    process,
                    new Http(ready.path("url").asString()),
                    ready.path("kafka").asString());
        } catch (RuntimeException | AssertionError e) {
            process.close();
            throw e;
        }
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).untilAsserted(assertion);
    }

    JsonNode get(String path) {
        return http.get("/api/v1" + path);
    }

    /** Returns the id of the run that the request starts or controls. */
    String start(String path, Map<String, ?> request) {
        return http.post("/api/v1" + path, request).path("runId").asString();
    }

    /** Returns the id of the run that checks the load. */
    String load(Map<String, ?> request) {
        String loadId = http.post("/api/v1/loads", request).path("loadId").asString();
        return awaitLoad(loadId, "COMPLETED").path("runId").asString();
    }

    JsonNode awaitLoad(String loadId, String state) {
        return awaitMember("/loads/" + loadId, "state", state);
    }

    JsonNode awaitRun(String runId) {
        return awaitMember("/runs/" + runId, "status", "COMPLETED");
    }

    private JsonNode awaitMember(String path, String member, String value) {
        eventually(() -> {
            JsonNode document = get(path);
            assertThat(document.path(member).asString()).as("%s", document).isEqualTo(value);
        });
        return get(path);
    }

    Stream<String> verdictsOf(String runId) {
        return awaitRun(runId)
                .path("results")
                .valueStream()
                .map(result -> result.path("verdict").asString());
    }

    /** Until every event has been read and every alert delivered. */
    void awaitIdle() {
        await().atMost(Launched.PATIENCE)
                .during(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(
                                http.send("/actuator/prometheus", null).body().lines())
                        .filteredOn(line -> line.matches("loadproof_(lag|alerts_pending).*"))
                        .isNotEmpty()
                        .allMatch(line -> line.endsWith(" 0.0")));
    }

    @Override
    public void close() {
        process.close();
    }
}

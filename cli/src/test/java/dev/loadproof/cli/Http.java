package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.config.Json;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A plain HTTP client for one server. */
record Http(String url, Map<String, String> headers) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Http(String url) {
        this(url, Map.of());
    }

    HttpResponse<String> send(String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
        headers.forEach(request::header);
        if (body != null) {
            request.header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(body));
        }
        try {
            return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    JsonNode get(String path) {
        return expect(200, send(path, null));
    }

    JsonNode post(String path, Map<String, ?> body) {
        return expect(202, send(path, Json.write(body)));
    }

    private static JsonNode expect(int status, HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return Documents.JSON.readTree(response.body());
    }

    List<Result> results(String query) {
        return List.of(
                Documents.JSON.treeToValue(get("/api/v1/results?" + query).path("results"), Result[].class));
    }

    List<Result> awaitResults(String query, int count) {
        return await().atMost(Launched.PATIENCE).until(() -> results(query), results -> results.size() >= count);
    }

    Run awaitRun(String runId) {
        await().atMost(Launched.PATIENCE)
                .until(() -> send("/api/v1/runs/" + runId + "?results=false", null)
                        .body()
                        .contains("COMPLETED"));
        return Documents.JSON.treeToValue(get("/api/v1/runs/" + runId), Run.class);
    }
}

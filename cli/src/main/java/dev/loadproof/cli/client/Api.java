package dev.loadproof.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.result.Documents;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One service's HTTP API. A problem document comes back as the exception that the service raised. */
public final class Api {
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String url;
    private final @Nullable String token;

    public Api(String url, @Nullable String token) {
        this.url = (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
        this.token = token;
        if (!this.url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~-]*)?")) {
            throw LoadproofException.invalid(
                    "\"" + url + "\" is not a server's address. Write it as in http://127.0.0.1:8080.");
        }
    }

    static String escaped(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    JsonNode get(String path) {
        return send(request(path));
    }

    JsonNode post(String path, String json) {
        return send(posting(path, json));
    }

    /** For an answer of any length, which the caller closes. */
    InputStream stream(String path, String json) {
        HttpResponse<InputStream> response = exchange(posting(path, json), HttpResponse.BodyHandlers.ofInputStream());
        if (response.statusCode() / 100 != 2) {
            documentIn(response.statusCode(), response.body());
        }
        return response.body();
    }

    private HttpRequest.Builder posting(String path, String json) {
        return request(path).header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(json));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + "/api/v1" + path)).timeout(Duration.ofMinutes(2));
        return token == null || token.isBlank() ? request : request.header("Authorization", "Bearer " + token.strip());
    }

    private JsonNode send(HttpRequest.Builder request) {
        HttpResponse<byte[]> response = exchange(request, HttpResponse.BodyHandlers.ofByteArray());
        return documentIn(response.statusCode(), new ByteArrayInputStream(response.body()));
    }

    private <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return http.send(request.build(), handler);
        } catch (IOException e) {
            throw LoadproofException.unavailable(
                    "No Loadproof service answers at " + url
                            + ". Start one with loadproof up, or pass --server with its address.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LoadproofException.invalid("Interrupted while calling " + url + ".", e);
        }
    }

    /** Throws unless the status is one of success. */
    private JsonNode documentIn(int status, InputStream json) {
        LoadproofException.Category category = status == 404
                ? LoadproofException.Category.NOT_FOUND
                : status > 500 ? LoadproofException.Category.UNAVAILABLE : LoadproofException.Category.INVALID;
        try {
            JsonNode body = Documents.JSON.readTree(json);
            if (status / 100 == 2) {
                return body;
            }
            throw LoadproofException.of(
                    category, body.path("detail").asString(url + " answered with status " + status + "."), null);
        } catch (JacksonException e) {
            throw LoadproofException.of(
                    category,
                    url + " answered with status " + status + " and no JSON. Check that it is Loadproof's address.",
                    e);
        }
    }
}

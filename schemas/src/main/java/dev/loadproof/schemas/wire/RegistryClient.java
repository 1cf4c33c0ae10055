package dev.loadproof.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The three calls of Confluent's schema registry API that a serde needs, with their answers cached. */
final class RegistryClient {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final String url;
    private final @Nullable String credentials;
    private final Map<Integer, Schema> schemasById = new ConcurrentHashMap<>();
    private final Map<Map.Entry<String, Schema>, Integer> idsBySubject = new ConcurrentHashMap<>();

    private RegistryClient(String url, @Nullable String credentials) {
        this.url = url.replaceAll("/+$", "");
        this.credentials = credentials;
    }

    /** Takes the settings under the names that Confluent's serdes use. */
    static RegistryClient configuredBy(Map<String, ?> settings) {
        Object url = settings.get("schema.registry.url");
        if (url == null) {
            throw new IllegalArgumentException("The setting schema.registry.url is missing.");
        }
        return new RegistryClient(url.toString(), Objects.toString(settings.get("basic.auth.user.info"), null));
    }

    int register(String subject, Schema schema) {
        return idOf(subject, schema, "/versions");
    }

    int lookUp(String subject, Schema schema) {
        return idOf(subject, schema, "");
    }

    Schema fetch(int id) {
        return schemasById.computeIfAbsent(
                id,
                unknown -> new Schema.Parser()
                        .setValidateDefaults(false)
                        .parse(call("/schemas/ids/" + id, null).path("schema").asText()));
    }

    private int idOf(String subject, Schema schema, String route) {
        return idsBySubject.computeIfAbsent(Map.entry(subject, schema), unknown -> {
            String body = JSON.createObjectNode()
                    .put("schema", withoutJavaHints(schema))
                    .toString();
            return call("/subjects/" + URLEncoder.encode(subject, UTF_8) + route, body)
                    .path("id")
                    .asInt();
        });
    }

    /** The schema as its .avsc file has it: the code generator's hints would make it a different version. */
    static String withoutJavaHints(Schema schema) {
        return schema.toString().replace("{\"type\":\"string\",\"avro.java.string\":\"String\"}", "\"string\"");
    }

    private JsonNode call(String path, @Nullable String body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(TIMEOUT);
        if (body != null) {
            request.header("Content-Type", "application/vnd.schemaregistry.v1+json")
                    .POST(HttpRequest.BodyPublishers.ofString(body));
        }
        if (credentials != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
        try {
            return answerOf(path, http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        } catch (IOException e) {
            throw new RegistryException("The schema registry at " + url + " cannot be reached: " + e, 0, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RegistryException("Interrupted while calling the schema registry at " + url, 0, e);
        }
    }

    private JsonNode answerOf(String path, HttpResponse<String> response) {
        String answered =
                "The schema registry at " + url + " answered " + path + " with status " + response.statusCode();
        JsonNode answer;
        try {
            answer = JSON.readTree(response.body());
        } catch (JsonProcessingException e) {
            throw new RegistryException(answered + " and no JSON.", 0, e);
        }
        if (response.statusCode() != 200 || !(answer.has("id") || answer.has("schema"))) {
            throw new RegistryException(
                    answered + ": " + answer.path("message").asText(),
                    answer.path("error_code").asInt(),
                    null);
        }
        return answer;
    }
}

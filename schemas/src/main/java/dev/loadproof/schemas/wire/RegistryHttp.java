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
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** Calls a schema registry, with the settings for addresses, logins and TLS under the names that Confluent's serdes use. */
final class RegistryHttp {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final String TLS_PREFIX = "schema.registry.";

    private final Map<String, ?> settings;
    private final List<String> urls;
    private final HttpClient http;
    private volatile int answering;
    private @Nullable String token;
    private Instant tokenExpiresAt = Instant.MAX;

    RegistryHttp(Map<String, ?> settings) {
        this.settings = new HashMap<>(settings);
        urls = Stream.of(required("schema.registry.url").split("\\s*,\\s*", -1))
                .map(url -> url.replaceAll("/+$", ""))
                .toList();
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
        Map<String, Object> tls = new HashMap<>();
        settings.forEach((key, value) -> {
            if (key.startsWith(TLS_PREFIX + "ssl.")) {
                tls.put(key.substring(TLS_PREFIX.length()), value);
            }
        });
        if (!tls.isEmpty()) {
            try (DefaultSslEngineFactory stores = new DefaultSslEngineFactory()) {
                stores.configure(new ConfigDef().withClientSslSupport().parse(tls));
                client.sslContext(stores.sslContext());
            }
        }
        http = client.build();
        token = setting("bearer.auth.token").orElse(null);
        String source = setting("bearer.auth.credentials.source").orElse("STATIC_TOKEN");
        if (source.equals("OAUTHBEARER")) {
            Stream.of("issuer.endpoint.url", "client.id", "client.secret")
                    .forEach(key -> required("bearer.auth." + key));
            tokenExpiresAt = Instant.MIN;
        } else if (!source.equals("STATIC_TOKEN")) {
            throw new IllegalArgumentException("bearer.auth.credentials.source must be STATIC_TOKEN or OAUTHBEARER.");
        }
    }

    private Optional<String> setting(String key) {
        return Optional.ofNullable(settings.get(key)).map(Object::toString);
    }

    private String required(String key) {
        return setting(key).orElseThrow(() -> new IllegalArgumentException("The setting " + key + " is missing."));
    }

    /** Tries each address in turn, from the one that last answered. */
    JsonNode call(String path, @Nullable String body) {
        int first = answering;
        for (int tried = 1; ; tried++) {
            int index = (first + tried - 1) % urls.size();
            try {
                JsonNode answer =
                        send("The schema registry at " + urls.get(index), requestTo(urls.get(index) + path, body));
                answering = index;
                return answer;
            } catch (RegistryException e) {
                if (e.isRefusal() || tried == urls.size()) {
                    throw e;
                }
            }
        }
    }

    private HttpRequest.Builder requestTo(String url, @Nullable String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
        if (body != null) {
            request.header("Content-Type", "application/vnd.schemaregistry.v1+json")
                    .POST(HttpRequest.BodyPublishers.ofString(body));
        }
        setting("basic.auth.user.info").ifPresent(login -> request.setHeader("Authorization", basic(login)));
        bearerToken().ifPresent(bearer -> request.setHeader("Authorization", "Bearer " + bearer));
        setting("bearer.auth.logical.cluster").ifPresent(cluster -> request.header("target-sr-cluster", cluster));
        setting("bearer.auth.identity.pool.id").ifPresent(pool -> request.header("Confluent-Identity-Pool-Id", pool));
        return request;
    }

    /** OAuth's client credentials grant, asked for again at half of the token's life. */
    private synchronized Optional<String> bearerToken() {
        if (Instant.now().isAfter(tokenExpiresAt)) {
            String form = "grant_type=client_credentials"
                    + setting("bearer.auth.scope")
                            .map(scope -> "&scope=" + URLEncoder.encode(scope, UTF_8))
                            .orElse("");
            JsonNode granted = send(
                    "The issuer of the registry's tokens",
                    HttpRequest.newBuilder(URI.create(required("bearer.auth.issuer.endpoint.url")))
                            .header(
                                    "Authorization",
                                    basic(required("bearer.auth.client.id") + ":"
                                            + required("bearer.auth.client.secret")))
                            .header("Content-Type", "application/x-www-form-urlencoded")
                            .POST(HttpRequest.BodyPublishers.ofString(form)));
            token = granted.path("access_token").asText();
            tokenExpiresAt =
                    Instant.now().plusSeconds(granted.path("expires_in").asLong(60) / 2);
        }
        return Optional.ofNullable(token);
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    private JsonNode send(String who, HttpRequest.Builder request) {
        HttpResponse<String> response;
        try {
            response = http.send(request.timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new RegistryException(who + " cannot be reached: " + e, 0, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RegistryException(who + " was being called at an interruption.", 0, e);
        }
        String answered = who + " answered " + response.uri().getPath() + " with status " + response.statusCode();
        JsonNode answer;
        try {
            answer = JSON.readTree(response.body());
        } catch (JsonProcessingException e) {
            throw new RegistryException(answered + " and no JSON.", 0, e);
        }
        if (response.statusCode() != 200
                || Stream.of("id", "schema", "access_token").noneMatch(answer::has)) {
            throw new RegistryException(
                    answered + ": " + answer.path("message").asText(),
                    answer.path("error_code").asInt(),
                    null);
        }
        return answer;
    }
}

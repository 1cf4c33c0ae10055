package dev.loadproof.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.TableLoaded;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The serde against a registry on loopback that answers from a table. */
class RegistrySettingsTest {
    private static final String TOPIC = "loadproof.table-loaded";
    private static final String MINIMAL =
            "{\"type\":\"record\",\"name\":\"TableLoaded\",\"fields\":[{\"name\":\"table\",\"type\":\"string\"}%s]}";
    private static final byte[] TABLE = {2, 't'};

    private final Map<String, Map<String, ?>> answers = new HashMap<>();
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private HttpServer server;

    private String start(HttpServer unbound, String scheme) throws IOException {
        server = unbound;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String asked = exchange.getRequestURI()
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            calls.add(exchange.getRequestURI().getPath() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(answers.containsKey(asked) ? 200 : 404, 0);
            RegistryHttp.JSON.writeValue(
                    exchange.getResponseBody(), answers.getOrDefault(asked, Map.of("error_code", 40403)));
        });
        server.start();
        answers.put("/schemas/ids/1?subject=" + TOPIC + "-value", Map.of("schema", MINIMAL.formatted("")));
        return scheme + "://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        Stream.ofNullable(server).forEach(running -> running.stop(0));
    }

    private static String tableIn(Map<String, ?> settings, byte[] header, byte[] value) {
        try (EventDeserializer deserializer = new EventDeserializer()) {
            deserializer.configure(settings, false);
            return ((TableLoaded) deserializer.deserialize(
                            TOPIC, new RecordHeaders().add(EventDeserializer.SCHEMA_HEADER, header), value))
                    .getTable();
        }
    }

    @ParameterizedTest
    @EnumSource(Topic.class)
    void noRegisteredSchemaHoldsAJavaHint(Topic topic) {
        assertThat(SchemaText.of(topic.schema())).doesNotContain("avro.java");
        assertThat(new Schema.Parser().parse(SchemaText.of(topic.schema())).toString())
                .isEqualTo(SchemaText.of(topic.schema()));
    }

    @Test
    void findsASchemaInAnySpellingThatWasPublished() throws IOException {
        Map<String, String> settings = Map.of("schema.registry.url", start(HttpServer.create(), "http"));
        Schema schema = Topic.TABLE_MATCHED.schema();
        assertThatThrownBy(() -> RegistryClient.configuredBy(settings).lookUp("s", schema))
                .hasMessageContainingAll("subject s,", "loadproof schemas");

        assertThat(SchemaText.spellingsOf(schema)).hasSize(3).allSatisfy(text -> {
            answers.clear();
            answers.put("/subjects/s" + RegistryHttp.JSON.createObjectNode().put("schema", text), Map.of("id", 4));
            assertThat(RegistryClient.configuredBy(settings).lookUp("s", schema))
                    .isEqualTo(4);
        });
    }

    @Test
    void passesOverANodeThatIsDownAndLogsInByOAuth() throws IOException {
        String url = start(HttpServer.create(), "http");
        answers.put(
                "/tokengrant_type=client_credentials&scope=a+b", Map.of("access_token", "granted", "expires_in", 600));
        int closed;
        try (ServerSocket unused = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            closed = unused.getLocalPort();
        }

        assertThat(tableIn(
                        Map.of(
                                "schema.registry.url",
                                "http://127.0.0.1:" + closed + ", " + url,
                                "bearer.auth.credentials.source",
                                "OAUTHBEARER",
                                "bearer.auth.issuer.endpoint.url",
                                url + "/token",
                                "bearer.auth.client.id",
                                "key",
                                "bearer.auth.client.secret",
                                "secret",
                                "bearer.auth.scope",
                                "a b"),
                        new byte[] {0, 0, 0, 0, 1},
                        TABLE))
                .isEqualTo("t");
        assertThat(calls).containsExactly("/token Basic a2V5OnNlY3JldA==", "/schemas/ids/1 Bearer granted");
        assertThatThrownBy(() -> RegistryClient.configuredBy(
                        Map.of("schema.registry.url", url, "bearer.auth.credentials.source", "CUSTOM")))
                .hasMessageContaining("STATIC_TOKEN or OAUTHBEARER");
    }

    @Test
    void readsAGuidFromAHeaderAndASchemaWithReferences() throws IOException {
        String url = start(HttpServer.create(), "http");
        answers.put(
                "/subjects/extra/versions/2",
                Map.of("schema", "{\"type\":\"enum\",\"name\":\"Extra\",\"symbols\":[\"A\"]}"));
        answers.put(
                "/schemas/guids/" + new UUID(5, 6),
                Map.of(
                        "schema",
                        MINIMAL.formatted(",{\"name\":\"extra\",\"type\":\"Extra\"}"),
                        "references",
                        List.of(Map.of("name", "Extra", "subject", "extra", "version", 2))));

        assertThat(tableIn(
                        Map.of("schema.registry.url", url, "bearer.auth.token", "fixed"),
                        ByteBuffer.allocate(17)
                                .put((byte) 1)
                                .putLong(5)
                                .putLong(6)
                                .array(),
                        new byte[] {2, 't', 0}))
                .isEqualTo("t");
        assertThat(calls).hasSize(2).allMatch(call -> call.endsWith("Bearer fixed"));
    }

    @Test
    void trustsAPrivateAuthority(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("store.p12");
        assertThat(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=test",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-keystore",
                                store.toString(),
                                "-storepass",
                                "secret")
                        .start()
                        .waitFor())
                .isZero();
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(store.toFile(), "secret".toCharArray()), "secret".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer https = HttpsServer.create();
        https.setHttpsConfigurator(new HttpsConfigurator(tls));
        String url = start(https, "https");
        byte[] id = {0, 0, 0, 0, 1};

        assertThatThrownBy(() -> tableIn(Map.of("schema.registry.url", url), id, TABLE))
                .isInstanceOf(RegistryException.class);
        assertThat(tableIn(
                        Map.of(
                                "schema.registry.url",
                                url,
                                "schema.registry.ssl.truststore.location",
                                store.toString(),
                                "schema.registry.ssl.truststore.password",
                                "secret",
                                "schema.registry.ssl.truststore.type",
                                "PKCS12"),
                        id,
                        TABLE))
                .isEqualTo("t");
    }
}

package dev.loadproof.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.loadproof.schemas.events.TableLoaded;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireFormatTest {
    private static final String TOPIC = "loadproof.table-loaded";
    private static final String MINIMAL =
            "{\"type\":\"record\",\"name\":\"TableLoaded\",\"fields\":[{\"name\":\"table\",\"type\":\"string\"}]}";

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final Map<Integer, String> schemas = new ConcurrentHashMap<>(Map.of(3, MINIMAL));
    private volatile boolean down;
    private HttpServer registry;

    @BeforeEach
    void startRegistry() throws IOException {
        ObjectMapper json = new ObjectMapper();
        registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            calls.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            Map<String, ?> answer;
            if (exchange.getRequestMethod().equals("POST")) {
                schemas.put(
                        7,
                        json.readTree(exchange.getRequestBody()).path("schema").asText());
                answer = Map.of("id", 7);
            } else {
                String schema = schemas.get(Integer.parseInt(path.substring(path.lastIndexOf('/') + 1)));
                answer = schema == null ? Map.of("error_code", 40403) : Map.of("schema", schema);
            }
            exchange.sendResponseHeaders(down ? 503 : answer.containsKey("error_code") ? 404 : 200, 0);
            json.writeValue(exchange.getResponseBody(), down ? Map.of() : answer);
        });
        registry.start();
    }

    @AfterEach
    void stopRegistry() {
        registry.stop(0);
    }

    private Map<String, String> settings(String... more) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "schema.registry.url",
                "http://127.0.0.1:" + registry.getAddress().getPort()));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
        return settings;
    }

    private byte[] write(TableLoaded event, String... more) {
        try (EventSerializer serializer = new EventSerializer()) {
            serializer.configure(settings(more), false);
            serializer.serialize(TOPIC, event);
            return serializer.serialize(TOPIC, event);
        }
    }

    private SpecificRecord read(byte[] bytes) {
        try (EventDeserializer deserializer = new EventDeserializer()) {
            deserializer.configure(settings(), false);
            return deserializer.deserialize(TOPIC, bytes);
        }
    }

    @Test
    void writesAZeroTheIdAndAvroAndRegistersTheSchemaOfTheAvscFileOnce() throws IOException {
        TableLoaded event = TableLoaded.newBuilder()
                .setTable("wh:s.t")
                .setFiles(List.of("a.csv"))
                .setCommittedAt(Instant.ofEpochMilli(5))
                .build();
        byte[] bytes = write(event, "basic.auth.user.info", "key:secret");

        assertThat(bytes).startsWith(0, 0, 0, 0, 7);
        assertThat(calls).containsExactly("/subjects/" + TOPIC + "-value/versions Basic a2V5OnNlY3JldA==");
        assertThat(schemas.get(7))
                .isEqualTo(new Schema.Parser()
                        .parse(getClass().getResourceAsStream("/avro/TableLoaded.avsc"))
                        .toString());
        assertThat(read(bytes)).isEqualTo(event);
    }

    @Test
    void onlyLooksTheSchemaUpWhereItMayNotRegister() {
        write(TableLoaded.newBuilder().setTable("wh:s.t").build(), "auto.register.schemas", "false");
        assertThat(calls).containsExactly("/subjects/" + TOPIC + "-value null");
    }

    @Test
    void readsAnEventWrittenWithNothingButTheTable() {
        assertThat(read(HexFormat.of().parseHex("0000000003" + "08" + "77683a74")))
                .isEqualTo(TableLoaded.newBuilder().setTable("wh:t").build());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"01", "000000", "000000006302", "000000000308", "0000000003feffffff0761", "0000000003026161"})
    void callsGarbageUnreadable(String hex) {
        assertThatThrownBy(() -> read(HexFormat.of().parseHex(hex))).isInstanceOf(SerializationException.class);
    }

    @Test
    void doesNotCallARecordUnreadableBecauseTheRegistryIsDown() {
        down = true;
        assertThatThrownBy(() -> read(HexFormat.of().parseHex("00000000030261")))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("503");
    }

    @Test
    void readsPlainJson() {
        TableLoaded event = TableLoadedJson.read("""
                {"table": "wh:s.t", "batchId": 7, "partitions": ["a", null], "committedAt": "2026-03-01T07:00:00+01:00", "rowsInserted": 3, "dag": "x"}""".getBytes(UTF_8));
        assertThat(event)
                .isEqualTo(TableLoaded.newBuilder()
                        .setTable("wh:s.t")
                        .setBatchId("7")
                        .setPartitions(Arrays.asList("a", null))
                        .setCommittedAt(Instant.parse("2026-03-01T06:00:00Z"))
                        .setRowsInserted(3L)
                        .build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nonsense                            | nor JSON
            []                                  | at least "table"
            {"table": "t", "files": "a.csv"}    | "files" must be a list
            {"table": "t", "files": [null]}     | "files" must be text
            {"table": "t", "committedAt": "x"}  | "committedAt" must be a time
            {"table": "t", "rowsParsed": 1.5}   | "rowsParsed" must be a whole number""")
    void namesWhatIsWrongWithJson(String json, String complaint) {
        assertThatThrownBy(() -> TableLoadedJson.read(json.getBytes(UTF_8)))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining(complaint);
    }
}

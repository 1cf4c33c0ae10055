package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.server.Ports;
import dev.loadproof.config.Json;
import dev.loadproof.report.result.Documents;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.wire.EventDeserializer;
import dev.loadproof.schemas.wire.Models;
import dev.loadproof.testkit.TestBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Somebody else's cluster, set up as the manual says: SASL, ACLs, and neither topics nor schemas made by the services. */
class SecuredClusterIT {
    @TempDir
    Path folder;

    @Test
    void namesWhatIsMissingAndWorksOnceThatIsThere() throws Exception {
        Workspace work = new Workspace(folder);
        work.sql("CREATE TABLE a AS SELECT 1 AS id, 'x' AS v", "CREATE TABLE b AS SELECT 1 AS id, 'y' AS v");
        try (TestBroker broker = TestBroker.startSecured(folder)) {
            Map<String, Object> asAdmin = new HashMap<>(TestBroker.loginOf("admin"));
            asAdmin.put("bootstrap.servers", broker.address());
            Map<String, String> asService = new HashMap<>(TestBroker.loginOf("service"));
            asService.put("group.protocol", "consumer");
            String config = work.file(
                    "loadproof.yml",
                    Json.write(Map.of(
                            "connections",
                            Map.of("wh", Map.of("url", work.url())),
                            "pairs",
                            Map.of("p", Map.of("source", "wh:a", "target", "wh:b", "settle", "1ms")),
                            "kafka",
                            Map.of(
                                    "bootstrap-servers",
                                    broker.address(),
                                    "topic-prefix",
                                    "team",
                                    "properties",
                                    asService),
                            "registry",
                            Map.of("properties", Map.of("auto.register.schemas", false)))));
            int port = Ports.require(0, "--port");
            Http http = new Http("http://127.0.0.1:" + port);
            try (Admin admin = Admin.create(asAdmin)) {
                allowTheService(admin);
                try (Launched server =
                        Launched.loadproof(folder, "up", "--port", String.valueOf(port), "--format", "json")) {
                    createTopicsNamedIn(awaitTrouble(http, "Create these topics"), admin);
                    awaitTrouble(http, "loadproof schemas");
                    Map<String, Integer> ids = registerSchemas(config, http);
                    server.awaitReady();

                    announceWithTheSchemaInAHeader(asAdmin, ids.get("team.table-loaded-value"));

                    assertThat(http.awaitResults("loadId=first", 1).get(0).kinds())
                            .containsExactly("CHANGED_VALUES");
                    String metrics = http.send("/actuator/prometheus", null).body();
                    assertThat(metrics)
                            .contains("# HELP loadproof_lag", "loadproof_lag{stage=\"coordinate\"}")
                            .doesNotContainPattern("(?m)^kafka_|^# HELP loadproof\\w+\\s*$");
                }
            }
        }
    }

    private static void allowTheService(Admin admin) throws Exception {
        admin.createAcls(Stream.of(ResourceType.TOPIC, ResourceType.GROUP)
                        .flatMap(type -> Stream.of(AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE)
                                .filter(operation -> type == ResourceType.TOPIC || operation != AclOperation.WRITE)
                                .map(operation -> new AclBinding(
                                        new ResourcePattern(type, "team.", PatternType.PREFIXED),
                                        new AccessControlEntry(
                                                "User:service", "*", operation, AclPermissionType.ALLOW))))
                        .toList())
                .all()
                .get();
    }

    private static String awaitTrouble(Http http, String phrase) {
        return await().atMost(Launched.PATIENCE)
                .ignoreExceptions()
                .until(() -> http.send("/actuator/health", null).body(), body -> body.contains(phrase));
    }

    private static void createTopicsNamedIn(String trouble, Admin admin) throws Exception {
        Map<String, NewTopic> topics = new HashMap<>();
        Pattern.compile("(team\\.[\\w-]+)( \\(compacted\\))?")
                .matcher(trouble)
                .results()
                .forEach(named -> topics.put(
                        named.group(1),
                        new NewTopic(named.group(1), 1, (short) 1)
                                .configs(Map.of("cleanup.policy", named.group(2) == null ? "delete" : "compact"))));
        assertThat(List.of("team.run-controlled", "team.parked", "team.coordinate-store-changelog"))
                .allSatisfy(name -> assertThat(topics.get(name).configs()).containsValue("compact"));
        admin.createTopics(topics.values()).all().get();
    }

    private Map<String, Integer> registerSchemas(String config, Http http) throws IOException {
        Map<String, Integer> ids = new HashMap<>();
        for (var subject : CommandResult.of(List.of(
                        "schemas", folder.resolve("schemas").toString(), "--config", config, "--format", "json"))
                .json()
                .path("subjects")
                .properties()) {
            String answer = http.send(
                            "/registry/subjects/" + subject.getKey() + "/versions",
                            Json.write(Map.of(
                                    "schema",
                                    Files.readString(Path.of(subject.getValue().asString())))))
                    .body();
            ids.put(subject.getKey(), Documents.JSON.readTree(answer).path("id").asInt());
        }
        return ids;
    }

    private static void announceWithTheSchemaInAHeader(Map<String, Object> settings, int schemaId) throws Exception {
        Models.trust();
        ByteBuffer single = TableLoaded.newBuilder()
                .setTable("wh:b")
                .setLoadId("first")
                .build()
                .toByteBuffer();
        // Avro's own framing of a single object takes ten bytes.
        byte[] avro = new byte[single.position(10).remaining()];
        single.get(avro);
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>("team.table-loaded", avro);
        record.headers()
                .add(
                        EventDeserializer.SCHEMA_HEADER,
                        ByteBuffer.allocate(5).put((byte) 0).putInt(schemaId).array());
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.send(record).get();
        }
    }
}

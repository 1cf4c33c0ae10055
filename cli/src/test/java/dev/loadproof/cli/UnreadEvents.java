package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Leaves a data folder as if a release had stopped at each stage of its work. A kill cannot be timed that well, so the
 * release does the whole work under another topic prefix, and one stage's events are copied to the real topics.
 */
final class UnreadEvents {
    static final String QUEUED_LOAD = "queued-load";

    /** By the table whose comparison has come that far. */
    private static final Map<String, List<String>> STAGES = Map.of(
            "announced", List.of("table-loaded"),
            "requested", List.of("run-requested"),
            "planned", List.of("run-planned", "comparison-requested"),
            "mismatched", List.of("run-planned", "table-mismatched"),
            "explained", List.of("run-planned", "differences", "mismatch-explained"));

    private static final List<String> OUTCOME =
            List.of("runId", "source", "target", "verdict", "kinds", "key", "rows", "columns", "differences", "scope");

    private UnreadEvents() {}

    /** Returns the results that the release came to, by table, without what differs between two readings. */
    static Map<String, JsonNode> leaveIn(Path folder, String warehouse, Release release) throws Exception {
        Files.writeString(folder.resolve("aside.yml"), """
                connections: {wh: {url: "%s"}}
                kafka: {topic-prefix: aside, partitions: 1}
                store: {url: "jdbc:sqlite:aside.db"}
                pairs:
                  unread: {source: "wh:c.*", target: "wh:d.*", key: id, exclude: [note], settle: 100ms}
                """.formatted(warehouse));
        // The load is to fail for now, so that it is still to be done afterwards.
        Databases.execute(warehouse, "CREATE SCHEMA c; CREATE SCHEMA d; CREATE TABLE raw.queued (id date)");
        STAGES.keySet().forEach(table -> createTwins(warehouse, table));

        Map<String, JsonNode> results = new TreeMap<>();
        try (UpServer aside = UpServer.of(release, folder, "aside.yml")) {
            for (Map.Entry<String, List<String>> stage : STAGES.entrySet()) {
                String table = "wh:d." + stage.getKey();
                String run = stage.getKey().equals("announced")
                        ? aside.start("/loads/completed", Map.of("table", table))
                        : aside.start(
                                "/runs",
                                Map.of(
                                        "source",
                                        "wh:c." + stage.getKey(),
                                        "target",
                                        table,
                                        "key",
                                        "id",
                                        "exclude",
                                        List.of("note"),
                                        "where",
                                        "id > 1"));
                results.put(table, outcomesOf(aside, run));
                for (String topic : stage.getValue()) {
                    String about = switch (topic) {
                        case "table-loaded" -> table;
                        case "differences" ->
                            aside.awaitRun(run).at("/results/0/comparisonId").asString();
                        default -> run;
                    };
                    copy(aside, topic, about);
                }
            }

            List<String> files = List.of("right.csv", "wrong.csv", "more.csv");
            aside.http()
                    .post(
                            "/api/v1/loads",
                            Map.of(
                                    "table",
                                    "wh:raw.queued",
                                    "files",
                                    files,
                                    "mode",
                                    "merge",
                                    "key",
                                    "id",
                                    "loadId",
                                    QUEUED_LOAD));
            aside.awaitLoad(QUEUED_LOAD, "FAILED");
            copy(aside, "load-requested", QUEUED_LOAD);
        }
        Databases.execute(warehouse, "DROP TABLE raw.queued");
        return results;
    }

    private static void createTwins(String warehouse, String table) {
        Databases.execute(
                warehouse,
                "CREATE TABLE c." + table
                        + " AS FROM (VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'x')) t(id, v, note)",
                "CREATE TABLE d." + table
                        + " AS FROM (VALUES (1, 'a', 'y'), (2, 'B', 'y'), (4, 'd', 'y')) t(id, v, note)");
    }

    private static JsonNode outcomesOf(UpServer aside, String run) {
        assertThat(aside.verdictsOf(run)).containsExactly("MISMATCH");
        JsonNode results = aside.awaitRun(run).path("results");
        results.forEach(result -> ((ObjectNode) result).retain(OUTCOME));
        return results;
    }

    /** Avro writes a string as it is, so a record's bytes show whom it is about. */
    private static void copy(UpServer aside, String topic, String about) throws Exception {
        List<ConsumerRecord<byte[], byte[]>> records = new TestBroker(aside.kafka(), () -> {})
                .read("aside." + topic).stream()
                        .filter(record -> new String(record.value(), ISO_8859_1).contains(about))
                        .toList();
        assertThat(records).as("%s about %s", topic, about).isNotEmpty();
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", aside.kafka()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                producer.send(new ProducerRecord<>("loadproof." + topic, record.key(), record.value()))
                        .get();
            }
        }
    }
}

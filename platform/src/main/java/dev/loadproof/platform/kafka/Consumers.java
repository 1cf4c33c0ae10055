package dev.loadproof.platform.kafka;

import dev.loadproof.config.LoadproofException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** The settings that all our consumers share, and those consumers that need more say than the binder gives. */
final class Consumers {
    static final Duration POLL = Duration.ofMillis(100);
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Map<String, String> DEFAULTS = Map.of(
            "allow.auto.create.topics", "false",
            "isolation.level", "read_committed",
            // A sweep goes by in a few batches.
            "max.poll.records", "5000",
            // A partition that missed one fetch waits this long for the next.
            "fetch.max.wait.ms", "100");

    private Consumers() {}

    static String groupOf(Cluster cluster, String stage) {
        return cluster.kafka().topicPrefix() + "." + stage;
    }

    /** For a member of a stage's group, before the user's settings. */
    static Map<String, String> memberDefaults(Cluster cluster, String stage) {
        Map<String, String> defaults = new HashMap<>(DEFAULTS);
        // Under the newer protocol these are the broker's to set, and a client that has them is refused.
        if (!"consumer".equalsIgnoreCase(cluster.kafka().properties().get("group.protocol"))) {
            defaults.putAll(Map.of("session.timeout.ms", "10000", "heartbeat.interval.ms", "2000"));
        }
        if (cluster.isOwn()) {
            // A static member takes its partitions back at once after a crash.
            defaults.put("group.instance.id", stage);
        }
        return defaults;
    }

    /** One that joins no group. Given a stage, it can look up how far that has come. */
    static KafkaConsumer<byte[], byte[]> grouplessConsumer(Cluster cluster, @Nullable String stage) {
        Map<String, Object> settings = cluster.clientSettings(DEFAULTS);
        settings.compute("group.id", (name, given) -> stage == null ? null : groupOf(cluster, stage));
        settings.put("enable.auto.commit", "false");
        settings.put("auto.offset.reset", "earliest");

        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    static List<TopicPartition> partitionsOf(KafkaConsumer<?, ?> consumer, String topic) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic, PATIENCE).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw LoadproofException.unavailable("The topic " + topic + " has no partitions yet.", null);
        }
        return partitions;
    }

    static List<Delivery> poll(KafkaConsumer<byte[], byte[]> consumer) {
        List<Delivery> records = new ArrayList<>();
        consumer.poll(POLL).forEach(record -> records.add(Delivery.of(record)));
        return records;
    }

    /** Hands over all that the topics hold now, and leaves the consumer at their end. */
    static void readFromStart(
            KafkaConsumer<byte[], byte[]> consumer, List<String> topics, Consumer<List<Delivery>> reader) {
        List<TopicPartition> partitions = topics.stream()
                .flatMap(topic -> partitionsOf(consumer, topic).stream())
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, PATIENCE);
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey(), PATIENCE) < end.getValue())) {
            reader.accept(poll(consumer));
        }
    }
}

package dev.loadproof.platform.kafka;

import dev.loadproof.config.LoadproofException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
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

    /** A record ends a member's poll at once. This only delays commits, and sets the pace of an idle stage. */
    static final Duration MEMBERS_POLL = Duration.ofSeconds(2);

    /** The coordinator's deadlines wait for the commits of the planning stage. */
    static final Duration PLANNERS_POLL = Duration.ofMillis(500);

    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Map<String, String> DEFAULTS = Map.of(
            "allow.auto.create.topics", "false",
            "isolation.level", "read_committed",
            // A sweep goes by in a few batches.
            "max.poll.records", "5000",
            // A consumer takes this long to close, since it waits for its last fetch.
            "fetch.max.wait.ms", "100");

    private Consumers() {}

    static String groupOf(Cluster cluster, String stage) {
        return cluster.kafka().topicPrefix() + "." + stage;
    }

    /**
     * How long the broker holds a fetch that finds no record. Each costs both ends some work; but a partition that changes
     * hands waits for the fetch that is out, and on an embedded broker none does.
     */
    private static String fetchWaitIn(Cluster cluster) {
        return cluster.isOwn() ? "9000" : "500";
    }

    /** For a member of a stage's group, before the user's settings. */
    static Map<String, String> memberDefaults(Cluster cluster, String stage) {
        Map<String, String> defaults = new HashMap<>(DEFAULTS);
        defaults.put("fetch.max.wait.ms", fetchWaitIn(cluster));
        // Under the newer protocol these are the broker's to set, and a client that has them is refused.
        if (!"consumer".equalsIgnoreCase(cluster.kafka().properties().get("group.protocol"))) {
            defaults.putAll(
                    Map.of("session.timeout.ms", "10000", "heartbeat.interval.ms", cluster.isOwn() ? "4000" : "2000"));
        }
        if (cluster.isOwn()) {
            // A static member takes its partitions back at once after a crash.
            defaults.put("group.instance.id", stage);
            // Also how often the thread of the heartbeats wakes.
            defaults.put("retry.backoff.ms", "400");
        }
        return defaults;
    }

    /** One that joins no group. Given a stage, it can look up how far that has come. */
    static KafkaConsumer<byte[], byte[]> grouplessConsumer(Cluster cluster, @Nullable String stage) {
        return open(cluster, DEFAULTS, stage);
    }

    /** One that joins no group, and stays to wait for new records. */
    static KafkaConsumer<byte[], byte[]> follower(Cluster cluster) {
        Map<String, String> defaults = new HashMap<>(DEFAULTS);
        defaults.put("fetch.max.wait.ms", fetchWaitIn(cluster));
        return open(cluster, defaults, null);
    }

    private static KafkaConsumer<byte[], byte[]> open(
            Cluster cluster, Map<String, String> defaults, @Nullable String stage) {
        Map<String, Object> settings = cluster.clientSettings(defaults);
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

    static List<Delivery> poll(KafkaConsumer<byte[], byte[]> consumer, Duration timeout) {
        List<Delivery> records = new ArrayList<>();
        consumer.poll(timeout).forEach(record -> records.add(Delivery.of(record)));
        return records;
    }

    /** A partition that has no position yet when a fetch goes out has to wait until that is back. */
    static void findPositions(
            org.apache.kafka.clients.consumer.Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> consumer.position(partition, PATIENCE));
    }

    /** Hands over all that the topics hold now, and leaves the consumer at their end. */
    static void readFromStart(
            KafkaConsumer<byte[], byte[]> consumer, List<String> topics, Consumer<List<Delivery>> reader) {
        List<TopicPartition> partitions = topics.stream()
                .flatMap(topic -> partitionsOf(consumer, topic).stream())
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        findPositions(consumer, partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, PATIENCE);
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey(), PATIENCE) < end.getValue())) {
            reader.accept(poll(consumer, POLL));
        }
    }
}

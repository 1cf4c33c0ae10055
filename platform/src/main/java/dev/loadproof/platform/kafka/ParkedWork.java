package dev.loadproof.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The compacted topic that holds records which were acknowledged before their work was done. A key is the stage and the
 * record's origin. A value is one byte, which counts the tries that have begun and never ended, and then the record's bytes.
 */
final class ParkedWork {

    /** The record has no value where only its tries are kept, and its topic will deliver it again. */
    record Entry(Delivery record, int openTries) {}

    /**
     * What the stage has parked of some partitions, oldest first.
     *
     * @param resumesAt where the stage goes on reading each partition
     * @param ends where each ended when the stage was given it
     */
    record Found(List<Entry> entries, Map<TopicPartition, Long> resumesAt, Map<TopicPartition, Long> ends) {
        /** One that was parked and not yet acknowledged must wait for its place among the others. */
        boolean comesAgain(Delivery record) {
            return record.offset() >= resumesAt.getOrDefault(record.place(), 0L)
                    && record.offset() < ends.getOrDefault(record.place(), 0L);
        }
    }

    private final String stage;
    private final Cluster cluster;
    private final KafkaSink sink;

    ParkedWork(String stage, Cluster cluster, KafkaSink sink) {
        this.stage = stage;
        this.cluster = cluster;
        this.sink = sink;
    }

    static String topicIn(Cluster cluster) {
        return cluster.kafka().topicPrefix() + ".parked";
    }

    void save(List<Entry> entries) {
        sink.awaitAll(entries.stream()
                .map(entry -> recordOf(
                        entry.record, ArrayUtils.insert(0, requireNonNullElse(entry.record.value(), new byte[0]), (byte)
                                entry.openTries)))
                .toList());
    }

    void remove(List<Delivery> records) {
        sink.awaitAll(records.stream().map(record -> recordOf(record, null)).toList());
    }

    private ProducerRecord<byte[], byte[]> recordOf(Delivery record, byte @Nullable [] value) {
        return new ProducerRecord<>(topicIn(cluster), (stage + "/" + record.origin()).getBytes(UTF_8), value);
    }

    Found find(Collection<TopicPartition> partitions) {
        Map<String, Entry> entries = new HashMap<>();
        try (KafkaConsumer<byte[], byte[]> consumer = Consumers.grouplessConsumer(cluster, stage)) {
            Consumers.readFromStart(
                    consumer,
                    List.of(topicIn(cluster)),
                    records -> records.forEach(record -> {
                        String key = new String(requireNonNullElse(record.key(), new byte[0]), UTF_8);
                        entries.compute(key, (same, earlier) -> entryOf(key, record.value()));
                    }));
            Map<TopicPartition, Long> resumesAt =
                    new HashMap<>(consumer.beginningOffsets(partitions, Consumers.PATIENCE));
            consumer.committed(Set.copyOf(partitions), Consumers.PATIENCE).forEach((partition, committed) -> {
                if (committed != null) {
                    resumesAt.merge(partition, committed.offset(), Math::max);
                }
            });
            return new Found(
                    entries.values().stream()
                            .filter(entry -> partitions.contains(entry.record.place()))
                            .sorted(Comparator.comparingLong(entry -> entry.record.offset()))
                            .toList(),
                    resumesAt,
                    consumer.endOffsets(partitions, Consumers.PATIENCE));
        }
    }

    private @Nullable Entry entryOf(String key, byte @Nullable [] value) {
        if (value == null || value.length == 0 || !key.matches(stage + "/[^/]+/\\d{1,9}/\\d{1,18}/-?\\d{1,19}")) {
            return null;
        }
        String[] parts = key.split("/", -1);
        return new Entry(
                new Delivery(
                        parts[1],
                        Integer.parseInt(parts[2]),
                        Long.parseLong(parts[3]),
                        Long.parseLong(parts[4]),
                        null,
                        value.length == 1 ? null : Arrays.copyOfRange(value, 1, value.length)),
                value[0]);
    }
}

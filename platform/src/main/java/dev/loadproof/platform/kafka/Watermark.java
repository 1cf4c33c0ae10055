package dev.loadproof.platform.kafka;

import dev.loadproof.schemas.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The time up to which every announced load has been planned. Deadlines go by it and not by the clock, so that a twin is
 * not called late, nor a mismatch settled, while the load that says otherwise sits in a backlog of ours.
 */
final class Watermark implements AutoCloseable {
    /** The marker that ends a transaction takes an offset that nobody ever commits. */
    private static final Duration WAIT_FOR_LAST_OFFSET = Duration.ofSeconds(10);

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private record Probe(Instant takenAt, Map<TopicPartition, Long> ends) {}

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final String topic;
    private @Nullable Probe probe;
    private Instant reached = Instant.EPOCH;

    Watermark(Cluster cluster, String planningStage) {
        this.consumer = Consumers.grouplessConsumer(cluster, planningStage);
        this.topic = cluster.nameOf(Topic.TABLE_LOADED);
    }

    synchronized Instant advance(Instant now) {
        if (probe == null) {
            probe = new Probe(now, consumer.endOffsets(Consumers.partitionsOf(consumer, topic), Consumers.PATIENCE));
        }
        Map<TopicPartition, OffsetAndMetadata> planned = consumer.committed(probe.ends.keySet(), Consumers.PATIENCE);
        long behind = probe.ends.entrySet().stream()
                .mapToLong(end -> end.getValue()
                        - Optional.ofNullable(planned.get(end.getKey()))
                                .map(OffsetAndMetadata::offset)
                                .orElse(0L))
                .max()
                .orElse(0);
        if (behind <= 0 || now.isAfter(probe.takenAt.plus(behind == 1 ? WAIT_FOR_LAST_OFFSET : LONGEST_WAIT))) {
            reached = probe.takenAt;
            probe = null;
        }
        return reached;
    }

    @Override
    public synchronized void close() {
        consumer.close();
    }
}

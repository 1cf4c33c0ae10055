package dev.loadproof.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.Topic;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the dead-letter topic, and sends its records back to where they were found. */
public record DeadLetters(Cluster cluster, KafkaSink sink) {
    /** One unreadable record. */
    public static final class Letter {
        private static final int PREVIEW_BYTES = 200;
        private final ConsumerRecord<byte[], byte[]> record;

        private Letter(ConsumerRecord<byte[], byte[]> record) {
            this.record = record;
        }

        public String id() {
            return record.partition() + "-" + record.offset();
        }

        public Instant time() {
            return Instant.ofEpochMilli(record.timestamp());
        }

        public String header(String name) {
            return Optional.ofNullable(record.headers().lastHeader("loadproof-" + name))
                    .map(header -> new String(header.value(), UTF_8))
                    .orElse("");
        }

        public int size() {
            return record.value() == null ? 0 : record.value().length;
        }

        public String preview() {
            return size() == 0 ? "" : new String(record.value(), 0, Math.min(size(), PREVIEW_BYTES), UTF_8);
        }
    }

    /** Those that the topic holds now; a replayed one that comes straight back is not among them. */
    public void forEach(Consumer<Letter> reader) {
        try (KafkaConsumer<byte[], byte[]> consumer = Consumers.grouplessConsumer(cluster, null)) {
            List<TopicPartition> partitions = Consumers.partitionsOf(consumer, cluster.deadLetterTopic());
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, Consumers.PATIENCE);
            while (ends.entrySet().stream()
                    .anyMatch(end -> consumer.position(end.getKey(), Consumers.PATIENCE) < end.getValue())) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Consumers.POLL)) {
                    if (record.offset()
                            < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
                        reader.accept(new Letter(record));
                    }
                }
            }
        } catch (KafkaException e) {
            throw LoadproofException.unavailable("The dead letters cannot be read from Kafka: " + e.getMessage(), e);
        }
    }
    /** Anyone who can write to the dead-letter topic could otherwise write, through us, to any other. */
    public boolean canReplay(Letter letter) {
        return Stream.of(Topic.values()).map(cluster::nameOf).anyMatch(letter.header("topic")::equals);
    }

    public void replay(Predicate<Letter> wanted, Consumer<Letter> onSent) {
        forEach(letter -> {
            if (canReplay(letter) && wanted.test(letter)) {
                sink.resend(letter.header("topic"), letter.record.key(), letter.record.value());
                onSent.accept(letter);
            }
        });
    }
}

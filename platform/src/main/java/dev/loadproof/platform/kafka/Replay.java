package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds a reader all of its topic from the beginning, and then whatever is added. It needs no consumer group. */
final class Replay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replay.class);

    private final Cluster cluster;
    private final Replayed replayed;
    private final Decoder decoder;
    private final Loop loop;
    private final Queue<Delivery> unread = new ArrayDeque<>();
    private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;

    Replay(Replayed replayed, Cluster cluster, Codec codec, KafkaSink sink, MeterRegistry meters) {
        this.cluster = cluster;
        this.replayed = replayed;
        this.loop = new Loop(
                replayed.name(),
                this::follow,
                () -> Optional.ofNullable(consumer).ifPresent(open -> open.close(CloseOptions.timeout(Duration.ZERO))));
        this.decoder = new Decoder(replayed.name(), codec, sink, meters, loop::obstacle);
    }

    /** Returns once all that the topic holds has been read. */
    void catchUp() {
        if (consumer != null) {
            return;
        }
        KafkaConsumer<byte[], byte[]> opened = Consumers.follower(cluster);
        try {
            Consumers.readFromStart(
                    opened, List.of(cluster.nameOf(replayed.topic())), records -> records.forEach(this::read));
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
        consumer = opened;
        loop.start();
    }

    private void follow() {
        if (unread.isEmpty()) {
            unread.addAll(Consumers.poll(requireNonNull(consumer), Consumers.PATIENCE));
        }
        while (!unread.isEmpty()) {
            read(unread.element());
            unread.remove();
        }
    }

    private void read(Delivery record) {
        decoder.decode(record, false).ifPresent(event -> {
            try {
                decoder.measure(1, () -> replayed.reader().accept(event));
            } catch (RuntimeException e) {
                LOG.warn(
                        "The record {} is passed over: {}",
                        record.origin(),
                        LoadproofException.from(e).message());
            }
        });
    }

    Optional<String> trouble() {
        return loop.obstacle();
    }

    @Override
    public void close() {
        loop.close(() -> Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup));
    }
}

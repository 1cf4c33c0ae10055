package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;

/** Feeds an intake all of its topics from their beginning, and then whatever is added. It needs no consumer group. */
final class Replay implements AutoCloseable {
    private final Cluster cluster;
    private final Intake intake;
    private final Loop loop;
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    Replay(Cluster cluster, Intake intake) {
        this.cluster = cluster;
        this.intake = intake;
        this.loop = new Loop(
                intake.subscription().name(),
                this::follow,
                () -> Optional.ofNullable(consumer).ifPresent(KafkaConsumer::close));
    }

    /** Returns once all that the topics hold has been handled. */
    void catchUp() {
        if (consumer != null) {
            return;
        }
        KafkaConsumer<byte[], byte[]> opened = Consumers.grouplessConsumer(cluster, null);
        try {
            Consumers.readFromStart(
                    opened,
                    intake.subscription().topics().stream().map(cluster::nameOf).toList(),
                    intake::handle);
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
        consumer = opened;
        intake.joined();
        loop.start();
    }

    private void follow() {
        intake.handle(Consumers.poll(requireNonNull(consumer)));
    }

    Optional<String> trouble() {
        return loop.obstacle();
    }

    @Override
    public void close() {
        loop.close();
    }
}

package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/**
 * Works through one subscription's batches on a thread of its own, so that the consumer keeps polling however long a
 * comparison takes. A batch is acknowledged only when its handler has returned, and retried until then.
 */
final class Intake implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final Subscription subscription;
    private final ExecutorService worker;
    private final Retry retry;
    private final Decoder decoder;
    private volatile boolean hasJoined;

    Intake(Subscription subscription, Codec codec, KafkaSink sink, MeterRegistry meters) {
        this.subscription = subscription;

        this.worker = Executors.newSingleThreadExecutor(job -> new Thread(job, "loadproof-" + subscription.name()));
        this.retry = new Retry("Stage " + subscription.name());
        this.decoder = new Decoder(subscription.name(), codec, sink, meters, retry::obstacle);
    }

    Subscription subscription() {
        return subscription;
    }

    void joined() {
        hasJoined = true;
    }

    /** Why this stage is not working, if it is not. */
    Optional<String> trouble() {
        return hasJoined
                ? retry.obstacle()
                : Optional.of("Stage " + subscription.name() + " has not joined its consumer group yet.");
    }

    void accept(Message<?> batch) {
        Acknowledgment acknowledgment =
                requireNonNull(batch.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class));
        List<Delivery> records = Delivery.in(batch);
        try {
            worker.execute(() -> {
                if (handle(records)) {
                    acknowledgment.acknowledge();
                }
            });
        } catch (RejectedExecutionException e) {
            LOG.debug("Stage {} is stopping; the batch will be delivered again.", subscription.name());
        }
    }

    /** False if the service stopped first. */
    boolean handle(List<Delivery> records) {
        List<Received> events = new ArrayList<>();
        for (Delivery record : records) {
            if (!retry.untilDone(
                    () -> decoder.decode(record, subscription.isShared()).ifPresent(events::add))) {
                return false;
            }
        }
        return events.isEmpty()
                || retry.untilDone(() -> decoder.measure(
                        events.size(), () -> subscription.handler().accept(events)));
    }

    /** Takes no further batch. */
    void stopTaking() {
        retry.giveUp();
        worker.shutdown();
    }

    /** Gives the batch in hand a moment to finish; if it does not, it is delivered again after a restart. */
    @Override
    public void close() {
        stopTaking();
        try {
            if (!worker.awaitTermination(10, TimeUnit.SECONDS)) {
                worker.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.SerializationException;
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
    private final Codec codec;
    private final KafkaSink sink;
    private final ExecutorService worker;
    private final Retry retry;
    private final Counter handled;
    private final Counter deadLettered;
    private volatile boolean hasJoined;

    Intake(Subscription subscription, Codec codec, KafkaSink sink, MeterRegistry meters) {
        this.subscription = subscription;
        this.codec = codec;
        this.sink = sink;
        this.worker = Executors.newSingleThreadExecutor(job -> new Thread(job, "loadproof-" + subscription.name()));
        this.retry = new Retry("Stage " + subscription.name());
        this.handled = meters.counter("loadproof.events", "stage", subscription.name());
        this.deadLettered = meters.counter("loadproof.dead.letters", "stage", subscription.name());
        Gauge.builder(
                        "loadproof.stage.blocked",
                        retry,
                        blocked -> blocked.obstacle().isPresent() ? 1 : 0)
                .tag("stage", subscription.name())
                .register(meters);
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

    private boolean handle(List<Delivery> records) {
        List<Received> events = new ArrayList<>();
        for (Delivery record : records) {
            if (!retry.untilDone(() -> decode(record).ifPresent(events::add))) {
                return false;
            }
        }
        boolean done = retry.untilDone(() -> subscription.handler().accept(events));
        handled.increment(done ? events.size() : 0);
        return done;
    }

    private Optional<Received> decode(Delivery record) {
        try {
            return Optional.of(new Received(codec.decode(record.topic(), record.value()), record.origin()));
        } catch (SerializationException e) {
            if (subscription.isShared()) {
                sink.deadLetter(record, String.valueOf(e.getMessage()));
                deadLettered.increment();
                LOG.warn(
                        "Offset {} of {}-{} is unreadable and went to the dead-letter topic: {}",
                        record.offset(),
                        record.topic(),
                        record.partition(),
                        e.getMessage());
            }
            return Optional.empty();
        }
    }

    /** Gives the batch in hand a moment to finish; if it does not, it is delivered again after a restart. */
    @Override
    public void close() {
        retry.giveUp();
        worker.shutdown();
        try {
            if (!worker.awaitTermination(10, TimeUnit.SECONDS)) {
                worker.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

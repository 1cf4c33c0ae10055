package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/**
 * A stage whose events the instances of a service share, as a Spring Cloud Stream function. Its binding has the stage's
 * name, and is declared in loadproof-platform.properties. {@link FailurePolicy} deals with whatever the handler throws.
 */
public final class Subscription implements Consumer<Message<List<byte[]>>> {
    /** Ends an event that has failed with a verdict. False leaves it to become a dead letter. */
    @FunctionalInterface
    public interface LastWord {
        boolean end(Received received, LoadproofException failure);
    }

    final String name;
    final Consumer<List<Received>> handler;

    @Nullable
    Function<Received, Placement> placing;

    LastWord lastWord = (received, failure) -> false;

    private @Nullable Intake intake;

    private Subscription(String name, Consumer<List<Received>> handler) {
        this.name = name;
        this.handler = handler;
    }

    /** The handler gets one batch at a time, unless the events are {@link #placedBy placed} in queues. */
    public static Subscription shared(String name, Consumer<List<Received>> handler) {
        return new Subscription(name, handler);
    }

    /** For work that may be slow. It runs on several threads, and what is not finished soon is parked. */
    public Subscription placedBy(Function<Received, Placement> placement) {
        placing = placement;
        return this;
    }

    public Subscription endingFailuresWith(LastWord verdict) {
        lastWord = verdict;
        return this;
    }

    void feed(Intake fed) {
        intake = fed;
    }

    @Override
    public void accept(Message<List<byte[]>> batch) {
        requireNonNull(intake)
                .accept(
                        Delivery.in(batch),
                        requireNonNull(batch.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class)));
    }
}

package dev.loadproof.platform.work;

import dev.loadproof.config.LoadproofException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What every stage does when its handler throws. An outage is waited out. Any other failure is narrowed down to its one
 * event, which is given up; so is an event that keeps killing the process.
 */
public final class FailurePolicy {
    static final int MOST_CRASHES = 3;
    private static final Logger LOG = LoggerFactory.getLogger(FailurePolicy.class);

    /** One event at a time, in the whole process, so that the next crash is blamed on the right one. */
    private static final Object SUSPECTS_TURN = new Object();

    private final String stage;
    private final Consumer<List<Received>> handler;
    private final BiConsumer<Received, LoadproofException> giveUp;
    private final Set<Received> blocked = ConcurrentHashMap.newKeySet();

    /** {@code giveUp} ends an event with a verdict or a dead letter, and throws only for an outage. */
    public FailurePolicy(
            String stage, Consumer<List<Received>> handler, BiConsumer<Received, LoadproofException> giveUp) {
        this.stage = stage;
        this.handler = handler;
        this.giveUp = giveUp;
    }

    /** Any failure as one of ours, which says whether it is an outage. */
    public static LoadproofException classify(Throwable failure) {
        if (failure instanceof KafkaException) {
            boolean isHopeless = failure instanceof RecordTooLargeException
                    || failure instanceof InvalidRecordException
                    || (failure instanceof SerializationException && failure.getCause() == null);
            return LoadproofException.of(
                    isHopeless ? LoadproofException.Category.INVALID : LoadproofException.Category.UNAVAILABLE,
                    String.valueOf(failure.getMessage()),
                    failure);
        }
        if (failure instanceof OutOfMemoryError) {
            return LoadproofException.invalid(
                    "The work ran out of memory. Raise -Xmx in LOADPROOF_JAVA_OPTS.", failure);
        }
        return failure instanceof RuntimeException unchecked
                ? LoadproofException.from(unchecked)
                : LoadproofException.invalid(
                        "Unexpected " + failure.getClass().getSimpleName()
                                + ". This is a bug in Loadproof; please report it.",
                        failure);
    }

    /** Why one record cannot be read or used. An outage is thrown on instead, since it is no fault of that record. */
    public static String faultIn(Throwable failure) {
        LoadproofException classified = classify(failure);
        if (classified.isOutage() && !(failure instanceof SerializationException)) {
            throw classified;
        }
        return classified.message();
    }

    /** Never throws. Afterwards each event is finished, or has asked for another try. */
    public void run(List<Received> batch) {
        List<Optional<String>> before = batch.stream().map(Received::obstacle).toList();
        if (batch.get(0).crashes() == MOST_CRASHES - 1) {
            synchronized (SUSPECTS_TURN) {
                attempt(batch);
            }
        } else {
            attempt(batch);
        }
        IntStream.range(0, batch.size())
                .filter(i -> !batch.get(i).obstacle().equals(before.get(i)))
                .mapToObj(i -> batch.get(i).obstacle().orElse(""))
                .distinct()
                .forEach(reason -> LOG.warn("Stage {} will try again: {}", stage, reason));
    }

    private void attempt(List<Received> batch) {
        Instant now = Instant.now();
        batch.forEach(received -> received.beginTry(now));
        Optional<LoadproofException> failure = batch.get(0).crashes() >= MOST_CRASHES
                ? Optional.of(
                        LoadproofException.invalid(
                                "The service died " + MOST_CRASHES + " times while stage " + stage
                                        + " worked on this, so it was set aside. Look for the cause in the service's log, such as a lack of memory, and try it again."))
                : failureOf(() -> handler.accept(batch));
        if (failure.isPresent() && !failure.get().isOutage()) {
            if (batch.size() > 1) {
                attempt(batch.subList(0, batch.size() / 2));
                attempt(batch.subList(batch.size() / 2, batch.size()));
                return;
            }
            LoadproofException cause = failure.get();
            batch.get(0).beginTry(now);
            LOG.warn("Stage {} gives up the record {}: {}", stage, batch.get(0).origin(), cause.message());
            failure = failureOf(() -> giveUp.accept(batch.get(0), cause));
        }
        failure.ifPresentOrElse(
                outage -> {
                    batch.forEach(received -> received.retryWithin(ChronoUnit.FOREVER.getDuration(), outage.message()));
                    blocked.addAll(batch);
                },
                () -> batch.forEach(blocked::remove));
    }

    private static Optional<LoadproofException> failureOf(Runnable step) {
        try {
            step.run();
            return Optional.empty();
        } catch (RuntimeException | Error e) {
            return Optional.of(classify(e));
        }
    }

    /** For an event that has passed to another instance. */
    public void forget(Received received) {
        blocked.remove(received);
    }

    /** An outage of Kafka, the registry or the store. A warehouse's is not one: the handler deals with that itself. */
    public Optional<String> obstacle() {
        return blocked.stream()
                .findAny()
                .map(received -> "Stage " + stage + " has been blocked for "
                        + received.lastedAt(Instant.now()).toSeconds() + " s and keeps trying: "
                        + received.obstacle().orElse(""));
    }
}

package dev.loadproof.platform.work;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** An event from a topic, until its stage has finished with it. */
public final class Received {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final SpecificRecord event;
    private final String origin;
    private final int crashes;
    private final Instant receivedAt = Instant.now();
    private volatile @Nullable Instant firstTriedAt;
    private volatile @Nullable Instant nextTry;
    private volatile @Nullable String obstacle;

    /** @param crashes how often a process has died while it worked on the event */
    public Received(SpecificRecord event, String origin, int crashes) {
        this.event = event;
        this.origin = origin;
        this.crashes = crashes;
    }

    public static <T> List<T> all(Class<T> type, List<Received> batch) {
        return batch.stream().map(Received::event).map(type::cast).toList();
    }

    public SpecificRecord event() {
        return event;
    }

    /** The record's place and time, which a redelivery shares and no other record does. */
    public String origin() {
        return origin;
    }

    public Instant receivedAt() {
        return receivedAt;
    }

    public int crashes() {
        return crashes;
    }

    /**
     * Asks for another try after an outage. The pause grows with the time that the outage has lasted.
     *
     * @return false once {@code limit} has passed since the first try, when the caller must end the work itself
     */
    public boolean retryWithin(Duration limit, String reason) {
        Instant now = Instant.now();
        Duration lasted = lastedAt(now);
        if (lasted.compareTo(limit) >= 0) {
            return false;
        }
        Duration pause = Collections.max(List.of(SHORTEST_PAUSE, lasted.dividedBy(4)));
        nextTry = now.plus(Collections.min(List.of(pause, LONGEST_PAUSE, limit.minus(lasted))));
        obstacle = reason;
        return true;
    }

    /** The time since the first try began. */
    public Duration lastedAt(Instant now) {
        return Duration.between(requireNonNullElse(firstTriedAt, now), now);
    }

    /** Why the last try failed. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    Optional<Instant> nextTry() {
        return Optional.ofNullable(nextTry);
    }

    void beginTry(Instant now) {
        firstTriedAt = requireNonNullElse(firstTriedAt, now);
        nextTry = null;
    }
}

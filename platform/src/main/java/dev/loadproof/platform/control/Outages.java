package dev.loadproof.platform.control;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.platform.work.Received;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** How long work waits for a warehouse. A restart begins the count anew. */
public final class Outages {
    /** How long a service's statement waits for a lock before it gives up its connection, to be tried again later. */
    public static final Duration LOCK_WAIT = Duration.ofMillis(200);

    private Outages() {}

    /**
     * Asks for another try of work that met an outage. A lock is waited for until the work's time limit, and a warehouse
     * that is down for {@code retryFor} at most. False once the time is up.
     */
    public static boolean retry(Received work, Outcome.NoProof failed, Duration retryFor, Duration timeLimit) {
        Duration limit = timeLimit.isZero() ? ChronoUnit.FOREVER.getDuration() : timeLimit;
        boolean isLocked = failed.reason().startsWith(LoadproofException.LOCKED);
        return work.retryWithin(isLocked || limit.compareTo(retryFor) < 0 ? limit : retryFor, failed.reason());
    }
}

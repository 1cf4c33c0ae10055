package dev.loadproof.platform.control;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.collections4.map.LRUMap;

/** Decides when work that met an outage is tried again, and when it is given up. A restart begins the count anew. */
public final class Outages {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Duration limit;
    private final Map<String, Instant> failingSince = new LRUMap<>(200_000);

    public Outages(Duration limit) {
        this.limit = limit;
    }

    /** Each pause is as long as the outage has been so far, which doubles it. Empty once the time is up. */
    public synchronized Optional<Instant> nextTry(String workId, int attempt, Instant now) {
        Duration lasted = Duration.between(failingSince.computeIfAbsent(workId + "/" + attempt, id -> now), now);
        if (lasted.compareTo(limit) >= 0) {
            return Optional.empty();
        }
        Duration pause = lasted.compareTo(FIRST_PAUSE) < 0 ? FIRST_PAUSE : lasted;
        return Optional.of(now.plus(Collections.min(List.of(pause, LONGEST_PAUSE, limit.minus(lasted)))));
    }
}

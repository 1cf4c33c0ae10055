package dev.loadproof.comparison.diff;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that have differed in every read so far. With the option recheck, no others are reported. */
final class RecheckKeys {
    /** With more than this the source is not merely being written, and nothing is forgiven. */
    private static final int MOST_KEYS = 500_000;

    private final @Nullable Set<Long> earlier;
    private @Nullable Set<Long> found;
    private long forgiven;

    private RecheckKeys(@Nullable Set<Long> earlier, @Nullable Set<Long> found) {
        this.earlier = earlier;
        this.found = found;
    }

    static RecheckKeys everyone() {
        return new RecheckKeys(null, null);
    }
    /** For a read that another will follow. */
    RecheckKeys remembering() {
        return new RecheckKeys(earlier, new HashSet<>());
    }

    RecheckKeys next() {
        return new RecheckKeys(found, null);
    }

    boolean areTracked() {
        return earlier != null || found != null;
    }

    boolean persists(long keyHash) {
        if (earlier != null && !earlier.contains(keyHash)) {
            forgiven++;
            return false;
        }
        if (found != null && found.add(keyHash) && found.size() > MOST_KEYS) {
            found = null;
        }
        return true;
    }

    boolean hasForgiven() {
        return forgiven > 0;
    }
}

package dev.loadproof.diff.rows;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that have differed in every read so far. With the option recheck, no others are reported. */
public final class Suspects {
    /** With more than this the source is not merely being written, and nothing is forgiven. */
    private static final int MOST_KEYS = 500_000;

    private final @Nullable Set<Long> earlier;
    private @Nullable Set<Long> found;
    private long forgiven;

    private Suspects(@Nullable Set<Long> earlier, @Nullable Set<Long> found) {
        this.earlier = earlier;
        this.found = found;
    }

    public static Suspects everyone() {
        return new Suspects(null, null);
    }
    /** For a read that another will follow. */
    public Suspects remembering() {
        return new Suspects(earlier, new HashSet<>());
    }

    public Suspects next() {
        return new Suspects(found, null);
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

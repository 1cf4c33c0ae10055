package dev.loadproof.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A point in a table's past: the end of a statement, or else a time.
 *
 * @param before whether the change made at that point is left out
 */
public record Pin(@Nullable String queryId, @Nullable Instant time, boolean before) {
    public Pin {
        if (queryId == null && time == null) {
            throw new IllegalArgumentException("A pin needs a query id or a time");
        }
    }

    public static Pin at(Instant time) {
        return new Pin(null, time, false);
    }
}

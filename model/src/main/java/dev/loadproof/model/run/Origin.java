package dev.loadproof.model.run;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a run is planned from, and can be planned from again. */
public sealed interface Origin permits Origin.Asked, LoadEvent {
    String title();

    /** With {@code every}, a scheduled check of those of the pair's tables that have this full-check-every. */
    record Asked(
            @Nullable String pair,
            @Nullable String source,
            @Nullable String target,
            Map<String, @Nullable Object> options,
            @Nullable Duration every)
            implements Origin {
        @Override
        public String title() {
            return (every == null ? "" : "full check of ") + (pair != null ? pair : source + " against " + target);
        }
    }
}

package dev.loadproof.model.run;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to compare: a configured pair, or a source and a target.
 *
 * @param options as they were written, by their keys
 */
public record RunRequest(
        String runId,
        Instant requestedAt,
        @Nullable String pair,
        @Nullable String source,
        @Nullable String target,
        Map<String, @Nullable Object> options) {
    public RunRequest with(String otherId, Map<String, @Nullable Object> otherOptions) {
        return new RunRequest(otherId, requestedAt, pair, source, target, otherOptions);
    }

    public Origin.Asked origin() {
        return new Origin.Asked(pair, source, target, options, null);
    }
}

package dev.loadproof.model.run;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run to plan, for the first time or again.
 *
 * @param repeats the comparisons that a retry is for, by their ids; none on a first attempt
 * @param repeatsAll whether the earlier attempt failed before it knew its tables, so that the whole plan replaces it
 */
public record PlanRequest(String runId, Origin origin, int attempt, Map<String, Repeat> repeats, boolean repeatsAll) {
    /** A comparison's pair and sides, as its result shows them. */
    public record Repeat(@Nullable String pair, @Nullable String source, String target) {}

    public static PlanRequest first(String runId, Origin origin) {
        return new PlanRequest(runId, origin, 1, Map.of(), false);
    }
}

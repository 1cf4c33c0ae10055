package dev.loadproof.model.run;

import dev.loadproof.model.ComparisonRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which comparisons an attempt at a run consists of.
 *
 * @param origin null for a run that cannot be retried
 * @param retired the ids of an earlier attempt's comparisons that are no longer part of the run
 */
public record RunPlan(
        String runId,
        String title,
        int attempt,
        @Nullable Origin origin,
        List<ComparisonRef> comparisons,
        List<String> retired,
        Provenance provenance) {
    public RunPlan(
            String runId,
            String title,
            int attempt,
            @Nullable Origin origin,
            List<ComparisonRef> comparisons,
            List<String> retired) {
        this(runId, title, attempt, origin, comparisons, retired, Provenance.NONE);
    }
}

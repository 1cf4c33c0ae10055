package dev.loadproof.model.outcome;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.model.BucketHint;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The fingerprints or the declarations differ. The diff explains that, or clears it.
 *
 * @param provisional false when row counts or schemas differ, so that the mismatch is certain
 * @param sourceRows null when a table is absent, like {@code targetRows}
 */
public record SuspectedMismatch(
        ComparisonRef ref,
        Instant readAt,
        Details details,
        ComparisonSpec spec,
        boolean provisional,
        @Nullable Long sourceRows,
        @Nullable Long targetRows,
        @Nullable BucketHint hint)
        implements StageResult {
    /** Of both sides together. */
    public long rows() {
        return requireNonNullElse(sourceRows, 0L) + requireNonNullElse(targetRows, 0L);
    }

    @Override
    public SuspectedMismatch about(ComparisonRef other) {
        return new SuspectedMismatch(other, readAt, details, spec, provisional, sourceRows, targetRows, hint);
    }
}

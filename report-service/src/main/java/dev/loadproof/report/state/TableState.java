package dev.loadproof.report.state;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.loadproof.report.result.Result;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code GET /api/v1/tables}: the result that tells a pair's state, with what the state adds to it.
 *
 * @param since when the pair came to have this verdict, or began to differ
 */
public record TableState(
        @JsonUnwrapped Result result,
        Instant since,
        Began began,
        @Nullable Instant worsenedAt,
        @Nullable Instant healedAt,
        @Nullable Instant mutedUntil,
        @Nullable String muteReason) {

    /** The check at which it did, and the load that called for that check. */
    public record Began(
            String comparisonId,
            @Nullable String loadId,
            @Nullable String batchId) {}

    public TableState showing(Result visible) {
        return new TableState(visible, since, began, worsenedAt, healedAt, mutedUntil, muteReason);
    }
}

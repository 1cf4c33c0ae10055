package dev.loadproof.fingerprint.twin;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.Outcome;

/** Something that happens to a pair of tables. */
public sealed interface CoordinatorInput {

    /** A load calls for a comparison. */
    record Arrived(PendingLoad load) implements CoordinatorInput {}

    /** A waiting load has been handed to another pair of the same tables. */
    record Moved(ComparisonRef ref) implements CoordinatorInput {}

    /** A scan has its outcome, whose cell values have gone ahead in so many chunks; or a load was cancelled. */
    record Ended(Outcome outcome, int chunks) implements CoordinatorInput {}

    /** Every load that was announced by the input's time has arrived. */
    record TimePassed() implements CoordinatorInput {}
}

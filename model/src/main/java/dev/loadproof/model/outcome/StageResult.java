package dev.loadproof.model.outcome;

import dev.loadproof.model.ComparisonRef;
import java.time.Instant;

/** What a stage that reads tables makes of one comparison: its outcome, or a reason to look closer. */
public sealed interface StageResult permits Outcome, SuspectedMismatch {
    ComparisonRef ref();

    Instant readAt();

    Details details();

    /** The same for another comparison, which the same scan has served. */
    StageResult about(ComparisonRef other);
}

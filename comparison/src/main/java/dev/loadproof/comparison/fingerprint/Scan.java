package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.KeyRange;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.metrics.ControlTotals;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.model.BucketHint;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.OptionTrait;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Differences;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.Verdicts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A requested comparison that is ready to be hashed, and the results that the hashes can lead to. */
record Scan(ScanGroup request, PreparedComparison comparison) {
    private static final long ROWS_WORTH_A_HINT = 50_000;
    private static final long ROWS_WORTH_A_FIRST_LOOK = 400_000;

    long rowsPerSide() {
        return request.estimatedRows() / 2;
    }

    /** The key whose latest rows are hashed first. Not for MD5, which is too slow to risk a second scan. */
    Optional<Key> keyForFirstLook() {
        return keyOfAtLeast(ROWS_WORTH_A_FIRST_LOOK)
                .filter(key -> KeyRange.isIndexed(comparison, key)
                        && (!isPortable() || !comparison.hashing().shared().isEmpty()));
    }

    /** The key by which a large comparison is split at once. That doubles a native scan's time, but adds little to a portable one. */
    Optional<Key> keyForHint() {
        return keyOfAtLeast(ROWS_WORTH_A_HINT)
                .filter(key -> isPortable() && keyForFirstLook().isEmpty());
    }

    private Optional<Key> keyOfAtLeast(long rows) {
        return comparison
                .givenKey()
                .filter(key -> !key.columns().isEmpty() && rowsPerSide() >= rows && comparison.partitions() == null);
    }

    private boolean isPortable() {
        return comparison.hashing().strategy() == TableOption.Strategy.PORTABLE;
    }

    /** Whether one fingerprint of each side, in SQL, is all that it takes. */
    boolean isPlain() {
        return comparison.spec().load() == null
                && keyForHint().isEmpty()
                && keyForFirstLook().isEmpty()
                && comparison.partitions() == null
                && comparison.hashing().isInSql()
                && comparison.depth().isRowsAlone()
                && comparison.spec().options().setWith(OptionTrait.OWN_SCAN).isEmpty();
    }

    /** For two sides that should hold the same rows. */
    StageResult ofWholeTable(
            ReadTransactions reads,
            long sourceRows,
            long targetRows,
            boolean equal,
            CellValues metrics,
            @Nullable BucketHint hint) {
        Coverage coverage = new Coverage.WholeTable();
        return equal && !comparison.pairing().fails()
                ? agreed(
                        reads.takenAt(),
                        sourceRows,
                        targetRows,
                        ControlTotals.of(comparison, reads, true)
                                .addedTo(
                                        details(reads, coverage, comparison.warnings(sourceRows, targetRows), metrics)))
                : suspected(reads, coverage, sourceRows, targetRows, sourceRows != targetRows, hint);
    }

    /** The hashes agree, which is a match unless something went unread. */
    Outcome agreed(Instant readAt, long sourceRows, long targetRows, Details details) {
        return Verdicts.decide(
                request.ref(),
                readAt,
                comparison.reading(Role.SOURCE, sourceRows),
                comparison.reading(Role.TARGET, targetRows),
                Differences.none(comparison.depth().shortfall()),
                comparison.givenKey().orElse(Key.NONE).used(),
                details);
    }

    SuspectedMismatch suspected(
            ReadTransactions reads,
            Coverage coverage,
            long sourceRows,
            long targetRows,
            boolean countsDiffer,
            @Nullable BucketHint hint) {
        boolean provisional =
                (!countsDiffer || comparison.option(TableOption.RECHECK).isPresent())
                        && !comparison.pairing().fails();
        return new SuspectedMismatch(
                request.ref(),
                reads.takenAt(),
                details(reads, coverage, List.of(), CellValues.NONE),
                comparison.spec(),
                provisional,
                sourceRows,
                targetRows,
                hint);
    }

    Details details(ReadTransactions reads, Coverage coverage, List<String> warnings, CellValues metrics) {
        return comparison.details(
                coverage,
                warnings,
                new RuleEvaluator(comparison).effects(),
                reads.context().queryIds(),
                comparison.statementsOf(reads.context()),
                metrics);
    }
}

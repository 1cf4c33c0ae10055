package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.KeyRange;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.model.BucketHint;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.StageResult;
import java.util.Optional;

/**
 * Hashes the latest keys of a large table before the rest. If they differ, the diff is needed in any case, and its scan
 * in buckets is then the only one. Equal tables are spared the buckets, which add a third to the time of a scan.
 */
final class FirstLook {
    private static final int PARTS = 25;

    private FirstLook() {}

    /** Empty if those keys agree, which proves nothing. */
    static Optional<StageResult> alarmOf(Scan scan, ReadTransactions reads, Key key) {
        PreparedComparison comparison = scan.comparison();
        return KeyRange.of(comparison, reads, key)
                .map(range -> new Buckets(range.lastPartOf(comparison, PARTS), reads, key, scan.rowsPerSide() / PARTS))
                .filter(latest -> !latest.differing().isEmpty())
                .map(latest -> {
                    long[] rows = new long[2];
                    reads.onEach(
                            comparison.sides(),
                            side -> rows[side.role().index()] = reads.of(side).count(side.rows()));
                    return scan.ofWholeTable(
                            reads,
                            rows[0],
                            rows[1],
                            false,
                            CellValues.NONE,
                            latest.mostDiffer() ? BucketHint.MOST_DIFFER : null);
                });
    }
}

package dev.loadproof.diff.rows;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.Role;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.warehouse.Warehouse;

/** Finds the differing rows of one comparison, in one snapshot, reading no more of them than it must. */
public final class RowDiff {
    private RowDiff() {}

    public static Tally of(
            Comparison comparison, Coverage coverage, Snapshot snapshot, Warehouse scratch, long expectedRows) {
        Key key = comparison.givenKey().orElseGet(() -> KeyFinder.infer(comparison, snapshot));
        Tally tally = new Tally(comparison, key, coverage);
        Buckets buckets = new Buckets(comparison, snapshot, key, expectedRows);
        if (!buckets.allEqual()) {
            new Leftovers(comparison, key, coverage instanceof Coverage.LoadedRows)
                    .forEach(snapshot, buckets::differingRows, scratch, tally::count);
        }
        return tally.finish(buckets.rows(Role.SOURCE), buckets.rows(Role.TARGET));
    }
}

package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.RowsInHand;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the differing rows of one comparison, in one snapshot, reading no more of them than it must. */
record RowDiff(
        PreparedComparison comparison,
        Coverage coverage,
        ReadTransactions reads,
        Warehouse scratch,
        boolean mostDiffer) {
    RowDiff(PreparedComparison comparison, Coverage coverage, ReadTransactions reads, Warehouse scratch) {
        this(comparison, coverage, reads, scratch, false);
    }

    /** From the buckets that {@code known} gives for the key, if it has any. */
    DiffAccumulator count(
            long expectedRows,
            RecheckKeys recheckKeys,
            @Nullable Consumer<CellValues.Row> everyDifference,
            Function<Key, Optional<Buckets>> known) {
        RuleEvaluator evaluator = new RuleEvaluator(comparison);
        Key key = comparison.givenKey().orElseGet(() -> KeyFinder.infer(comparison, reads, evaluator));
        DiffAccumulator diff = new DiffAccumulator(comparison, key, coverage, recheckKeys, everyDifference);
        if (reads.inHand().isPresent()) {
            RowsInHand rows = reads.inHand().orElseThrow();
            new UnmatchedRows(comparison, key, false).cancel(rows.copies(), diff::count);
            return diff.finish(rows.count(Role.SOURCE), rows.count(Role.TARGET), 0, true);
        }
        boolean mayBeWholesale = coverage instanceof Coverage.WholeTable
                && !recheckKeys.areTracked()
                && comparison.option(TableOption.STOP_AFTER).isEmpty();
        if (mayBeWholesale && mostDiffer && countsWholesale(key, diff)) {
            return diff;
        }
        Buckets buckets = known.apply(key).orElseGet(() -> new Buckets(comparison, reads, key, expectedRows));
        if (mayBeWholesale && !mostDiffer && buckets.mostDiffer() && countsWholesale(key, diff)) {
            return diff;
        }
        List<Integer> differing = buckets.differing();
        // Each differing bucket holds a difference, unless a rule or a spelling can explain it.
        boolean alarmsAreTrue = evaluator.isEmpty()
                && comparison.columns().stream()
                        .allMatch(column -> column.domain().hasOneSpelling())
                && !recheckKeys.areTracked();
        int enough = comparison
                .option(TableOption.STOP_AFTER)
                .filter(limit -> alarmsAreTrue && limit < differing.size())
                .map(limit -> limit + 1)
                .orElse(differing.size());
        try {
            if (enough > 0) {
                new UnmatchedRows(comparison, key, coverage instanceof Coverage.LoadedRows)
                        .forEach(reads, buckets, differing.subList(0, enough), scratch, diff::count);
            }
        } catch (DiffAccumulator.Enough stoppedEarly) {
            // The accumulator knows that its counts are only a lower bound.
        }
        return diff.finish(
                buckets.rows(Role.SOURCE), buckets.rows(Role.TARGET), differing.size(), enough == differing.size());
    }

    /** False, with nothing counted, if the tables differ in another way. */
    private boolean countsWholesale(Key key, DiffAccumulator diff) {
        Optional<WholesaleChange> found = WholesaleChange.find(comparison, reads, key);
        found.ifPresent(change -> {
            change.forEach(reads, diff::count);
            diff.finish(change.rows(), change.rows(), 1, true);
        });
        return found.isPresent();
    }
}

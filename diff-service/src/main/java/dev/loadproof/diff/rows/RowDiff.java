package dev.loadproof.diff.rows;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.comparison.rules.Excuses;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the differing rows of one comparison, in one snapshot, reading no more of them than it must. */
public record RowDiff(Comparison comparison, Coverage coverage, Snapshot snapshot, Warehouse scratch) {
    public Tally count(long expectedRows, Suspects suspects, @Nullable Consumer<RowDifference> everyDifference) {
        return count(expectedRows, suspects, everyDifference, key -> Optional.empty());
    }

    /** As above, from the buckets that {@code known} gives for the key, if it has any. */
    public Tally count(
            long expectedRows,
            Suspects suspects,
            @Nullable Consumer<RowDifference> everyDifference,
            Function<Key, Optional<Buckets>> known) {
        Excuses excuses = new Excuses(comparison);
        Key key = comparison.givenKey().orElseGet(() -> KeyFinder.infer(comparison, snapshot, excuses));
        Tally tally = new Tally(comparison, key, coverage, suspects, everyDifference);
        Buckets buckets = known.apply(key).orElseGet(() -> new Buckets(comparison, snapshot, key, expectedRows));
        List<Integer> differing = buckets.differing();
        // Each differing bucket holds a difference, unless a rule or a spelling can explain it.
        boolean alarmsAreTrue = excuses.isEmpty()
                && comparison.columns().stream()
                        .allMatch(column -> column.domain().hasOneSpelling())
                && !suspects.areTracked();
        int enough = comparison
                .option(TableOption.STOP_AFTER)
                .filter(limit -> alarmsAreTrue && limit < differing.size())
                .map(limit -> limit + 1)
                .orElse(differing.size());
        try {
            if (enough > 0) {
                new Leftovers(comparison, key, coverage instanceof Coverage.LoadedRows)
                        .forEach(snapshot, buckets, differing.subList(0, enough), scratch, tally::count);
            }
        } catch (Tally.Enough stoppedEarly) {
            // The tally knows that its counts are only a lower bound.
        }
        return tally.finish(
                buckets.rows(Role.SOURCE), buckets.rows(Role.TARGET), differing.size(), enough == differing.size());
    }
}

package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.RowHasher;
import dev.loadproof.comparison.cause.Causes;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.model.outcome.Differences;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.UsedKey;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts unmatched rows as accepted, changed, added and removed rows. It holds one row at a time, and a list of bounded length. */
final class DiffAccumulator {
    /** Thrown through the reader once there are more differences than stop-after asks for. */
    static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Enough() {
            super(null, null, false, false);
        }
    }

    private final List<ColumnPair> columns;
    private final Key key;
    private final Coverage coverage;
    private final RuleEvaluator evaluator;
    private final RecheckKeys recheckKeys;
    private final RowHasher keyHasher;
    private final RowHasher rowHasher;
    private final Causes causes;
    private final DifferenceList differences;
    private final long stopAfter;
    private final Set<MismatchKind> kinds = EnumSet.noneOf(MismatchKind.class);
    private final List<String> warnings = new ArrayList<>();
    private final long[] changesByColumn;
    private final List<UnmatchedRow> repeatedLoadedRows = new ArrayList<>();
    private @Nullable UnmatchedRow firstHalf;
    private @Nullable NormalizedGroup group;
    private boolean exact = true;
    private boolean hashesDiffer;
    private boolean keyRepeats;
    private long sourceRows;
    private long lead;
    private long inFlight;
    private long accepted;
    private long changed;
    private long added;
    private long removed;
    private long surplusCopiesOfLoadedRows;

    DiffAccumulator(
            PreparedComparison comparison,
            Key key,
            Coverage coverage,
            RecheckKeys recheckKeys,
            @Nullable Consumer<CellValues.Row> everyDifference) {
        this.columns = comparison.columns();
        this.key = key;
        this.coverage = coverage;
        this.recheckKeys = recheckKeys;
        evaluator = new RuleEvaluator(comparison);
        keyHasher = new RowHasher(columns, key.columns().isEmpty() ? columns : key.columns());
        rowHasher = new RowHasher(columns, columns);
        recheckKeys.readBy(key.columns());
        causes = new Causes(comparison, key);
        differences = new DifferenceList(comparison, key, everyDifference);
        changesByColumn = new long[columns.size()];
        stopAfter = recheckKeys.areTracked()
                ? Long.MAX_VALUE
                : comparison
                        .option(TableOption.STOP_AFTER)
                        .map(Integer::longValue)
                        .orElse(Long.MAX_VALUE);
    }

    static DiffAccumulator withoutRows(PreparedComparison comparison) {
        return new DiffAccumulator(comparison, Key.NONE, new Coverage.WholeTable(), RecheckKeys.everyone(), null);
    }

    void count(UnmatchedRow row) {
        if (group != null && !row.isHalfOfAChange() && group.takes(row)) {
            group.add(row);
            return;
        }
        settleGroup();
        if (firstHalf == null && differingRows() >= stopAfter) {
            exact = false;
            throw new Enough();
        }
        if (!row.isHalfOfAChange()) {
            group = new NormalizedGroup(row, columns.size());
        } else if (firstHalf == null) {
            firstHalf = row;
        } else {
            countChange(row.inSource() == 1 ? row : firstHalf, row.inSource() == 1 ? firstHalf : row);
            firstHalf = null;
        }
    }

    private void settleGroup() {
        if (group != null) {
            accepted += group.accept(evaluator, differences);
            group.rest()
                    .filter(row -> isReported(row, row.inSource() > 0 ? row : null, row.inTarget() > 0 ? row : null))
                    .ifPresent(this::countSurplus);
            group = null;
        }
    }

    private boolean isReported(UnmatchedRow row, @Nullable UnmatchedRow source, @Nullable UnmatchedRow target) {
        if (!recheckKeys.areTracked()) {
            return true;
        }
        RecheckKeys.Fate fate = recheckKeys.of(
                hashOf(row, keyHasher),
                hashOf(source, rowHasher),
                hashOf(target, rowHasher),
                row.duplicate() != null || key.columns().isEmpty());
        inFlight += fate == RecheckKeys.Fate.IN_FLIGHT ? 1 : 0;
        return fate == RecheckKeys.Fate.REPORTED;
    }

    private static long hashOf(@Nullable UnmatchedRow row, RowHasher hasher) {
        return row == null ? 0 : hasher.hash(row.values().toArray(String[]::new));
    }

    private void countSurplus(UnmatchedRow row) {
        long copies = Math.abs(row.inSource() - row.inTarget());
        Role side = row.inSource() > row.inTarget() ? Role.SOURCE : Role.TARGET;
        if (side == Role.TARGET && coverage instanceof Coverage.LoadedRows) {
            // Other loads may have brought these copies; only the table's growth can tell.
            surplusCopiesOfLoadedRows += copies;
            if (repeatedLoadedRows.size() < differences.capacity()) {
                repeatedLoadedRows.add(row);
            }
            return;
        }
        if (side == Role.SOURCE) {
            removed += copies;
        } else {
            added += copies;
        }
        kinds.add(
                row.isOnBothSides()
                        ? MismatchKind.DUPLICATES
                        : side == Role.SOURCE ? MismatchKind.MISSING_ROWS : MismatchKind.EXTRA_ROWS);
        // Copies of one row are duplicates; different rows under one key are the key's fault.
        keyRepeats |=
                row.keyInSource() > Math.max(1, row.inSource()) || row.keyInTarget() > Math.max(1, row.inTarget());
        differences.addSurplus(row, side, copies);
        causes.surplus(side, row.values().subList(0, columns.size()), copies, row.isOnBothSides());
    }

    private void countChange(UnmatchedRow source, UnmatchedRow target) {
        List<Integer> changedColumns = evaluator.unexcused(source.values(), target.values(), 1);
        if (changedColumns.isEmpty()) {
            accepted++;
            differences.addAccepted(source, target, 1);
        } else if (isReported(source, source, target)) {
            for (int column : changedColumns) {
                changesByColumn[column]++;
                causes.changed(column, source.values(), target.values().get(column));
            }
            changed++;

            differences.addChanged(source, target, changedColumns);
        }
    }
    /** Takes the row counts of the snapshot that the unmatched rows came from. */
    DiffAccumulator finish(long inSource, long inTarget, int differingBuckets, boolean sawEveryBucket) {
        hashesDiffer = differingBuckets > 0;
        settleGroup();
        sourceRows = inSource;
        recheckKeys.note(new RecheckKeys.RowCounts(inSource, inTarget));
        exact &= sawEveryBucket;
        if (!exact) {
            topUp(inSource, inTarget);
            warnings.add("The work ended at stop-after, so at least this many rows differ.");
        } else if (coverage instanceof Coverage.LoadedRows loaded) {
            loaded.otherRows()
                    .ifPresent(others -> countGrowth(inTarget - others - (inSource - removed) - loaded.leftovers()));
            countLeftovers(loaded.leftovers());
        } else if (recheckKeys.hasForgiven() || inFlight > 0) {
            settleMovingCounts();
        } else if (inSource - removed != inTarget - added) {
            throw rowsHaveChanged();
        }
        if (keyRepeats && !key.columns().isEmpty()) {
            warnings.add(UsedKey.warningOfRepeats(key.names()));
        }
        if (key.columns().isEmpty()
                && added > 0
                && removed > 0
                && IntStream.range(0, columns.size()).anyMatch(evaluator::mayAccept)) {
            warnings.add("Without a key no row has a partner, so the accept rules excuse nothing. Name a key.");
        }
        return this;
    }

    private void settleMovingCounts() {
        RecheckKeys.RowCounts read =
                recheckKeys.countsThat(counts -> counts.source() - removed == counts.target() - added
                        && counts.source() - removed >= changed + accepted + inFlight);
        sourceRows = read.source();
        lead = (read.source() - removed) - (read.target() - added);
        if (recheckKeys.hasForgiven()) {
            warnings.add(
                    "Some rows were equal in an earlier read and have changed since. They count as unchanged, as recheck asks.");
        }
        if (lead != 0) {
            warnings.add(
                    "Rows came or went between the reads. The row counts are those of the last read, and do not add up with the differences.");
        }
    }

    static LoadproofException rowsHaveChanged() {
        return LoadproofException.invalid(
                "The rows changed while they were being read, so the counts do not add up. Compare again once the files are at rest, and keep random or time-dependent expressions out of views and filters.");
    }

    /** Takes what the metrics say of the whole table, where not all of its rows were compared. */
    void extendTo(long inSource, long inTarget, boolean metricsDiffer) {
        if (inSource - removed != inTarget - added || (metricsDiffer && differingRows() == 0)) {
            kinds.add(MismatchKind.METRICS);
        }
        exact = false;
        sourceRows = inSource;
        topUp(inSource, inTarget);
    }
    /** The row counts alone show that at least so many more rows are on one side only. */
    private void topUp(long inSource, long inTarget) {
        long gap = (inSource - removed) - (inTarget - added);
        removed += Math.max(0, gap);
        added += Math.max(0, -gap);
    }

    private void countLeftovers(long rows) {
        if (rows > 0) {
            added += rows;
            kinds.add(MismatchKind.EXTRA_ROWS);
            warnings.add("The table still has " + rows + " of the rows that the load should have deleted.");
        }
    }

    private void countGrowth(long unexplainedRows) {
        if (unexplainedRows < 0) {
            kinds.add(MismatchKind.MISSING_ROWS);
            warnings.add("The table has lost " + -unexplainedRows + " of the rows that other loads brought.");
            return;
        }
        added = unexplainedRows;
        long copies = Math.min(unexplainedRows, surplusCopiesOfLoadedRows);
        if (copies > 0) {
            kinds.add(MismatchKind.DUPLICATES);
        }
        if (unexplainedRows > copies) {
            kinds.add(MismatchKind.EXTRA_ROWS);
            warnings.add(
                    "The table grew by " + (unexplainedRows - copies)
                            + " rows that are not in the files. They cannot be told from earlier rows, so they are not listed.");
        }
        for (UnmatchedRow row : repeatedLoadedRows) {
            long listed = Math.min(copies, row.inTarget() - row.inSource());
            differences.addSurplus(row, Role.TARGET, listed);
            copies -= listed;
        }
    }

    Key key() {
        return key;
    }

    RecheckKeys recheckKeys() {
        return recheckKeys;
    }

    Causes causes() {
        return causes;
    }

    long differingRows() {
        return changed + added + removed;
    }

    /** The target's are those that stand against the source's: for a load, not the table's earlier rows. */
    long rows(Role role) {
        return role == Role.SOURCE ? sourceRows : sourceRows - removed + added - lead;
    }

    boolean isExact() {
        return exact;
    }

    Map<String, Long> rules() {
        return evaluator.effects();
    }

    Differences differences(List<String> uncompared) {
        List<ChangedColumn> changedColumns = IntStream.range(0, columns.size())
                .filter(i -> changesByColumn[i] > 0)
                .mapToObj(i -> causes.diagnosis(i, changesByColumn[i]))
                .toList();
        return new Differences(
                accepted,
                changed,
                added,
                removed,
                exact,
                kinds,
                changedColumns,
                Stream.concat(uncompared.stream(), unfollowed()).toList(),
                differences.differingRows(),
                new Differences.Motion(inFlight, lead));
    }

    /** A lost row that the source keeps changing is another row in each read, unless a key names it. */
    private Stream<String> unfollowed() {
        return key.columns().isEmpty() && recheckKeys.hasForgiven() && differingRows() == 0
                ? Stream.of(
                        "other rows differed in each read, and without a key those cannot be told from lost rows that keep changing. Name a key")
                : Stream.empty();
    }
    /** The columns whose metrics can differ. */
    List<ColumnPair> affectedColumns() {
        return IntStream.range(0, columns.size())
                .filter(i -> added + removed > 0 || changesByColumn[i] > 0)
                .mapToObj(columns::get)
                .toList();
    }

    List<CellValues.Row> listed() {
        return differences.rows();
    }

    List<String> warnings() {
        return warnings;
    }

    /** Whether the two sides' hashes differed in this read, and no rule accounts for that. */
    boolean hashesDifferUnexcused() {
        return hashesDiffer && accepted == 0;
    }
}

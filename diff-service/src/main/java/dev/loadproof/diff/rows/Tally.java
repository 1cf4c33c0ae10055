package dev.loadproof.diff.rows;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.Role;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.events.ColumnChanges;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.internal.RowDifference;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts leftovers as changed, added and removed rows. It holds one row at a time, and a list of bounded length. */
public final class Tally {
    private final List<ColumnPair> columns;
    private final Key key;
    private final Coverage coverage;
    private final DifferenceList differences;
    private final Set<MismatchKind> kinds = EnumSet.noneOf(MismatchKind.class);
    private final List<String> warnings = new ArrayList<>();
    private final long[] changesByColumn;
    private final List<Leftover> repeatedLoadedRows = new ArrayList<>();
    private @Nullable Leftover sourceHalf;
    private long sourceRows;
    private long changed;
    private long added;
    private long removed;
    private long surplusCopiesOfLoadedRows;

    Tally(Comparison comparison, Key key, Coverage coverage) {
        this.columns = comparison.columns();
        this.key = key;
        this.coverage = coverage;
        this.differences = new DifferenceList(comparison, key);
        this.changesByColumn = new long[columns.size()];
        if (comparison.pairing().fails()) {
            kinds.add(MismatchKind.SCHEMA);
        }
    }

    void count(Leftover row) {
        if (row.isHalfOfAChange()) {
            countHalf(row);
        } else if (row.inSource() > row.inTarget()) {
            removed += row.inSource() - row.inTarget();
            kinds.add(row.isOnBothSides() ? MismatchKind.DUPLICATES : MismatchKind.MISSING_ROWS);
            differences.addSurplus(row, Role.SOURCE, row.inSource() - row.inTarget());
        } else if (coverage instanceof Coverage.LoadedRows) {
            // Other loads may have brought these copies; only the table's growth can tell.
            surplusCopiesOfLoadedRows += row.inTarget() - row.inSource();
            if (repeatedLoadedRows.size() < differences.capacity()) {
                repeatedLoadedRows.add(row);
            }
        } else {
            added += row.inTarget() - row.inSource();
            kinds.add(row.isOnBothSides() ? MismatchKind.DUPLICATES : MismatchKind.EXTRA_ROWS);
            differences.addSurplus(row, Role.TARGET, row.inTarget() - row.inSource());
        }
    }

    private void countHalf(Leftover row) {
        if (row.inSource() == 1) {
            sourceHalf = row;
            return;
        }
        Leftover source = requireNonNull(sourceHalf, "a key's source row comes first");
        sourceHalf = null;
        List<Integer> changedColumns = new ArrayList<>();
        for (int i = 0; i < changesByColumn.length; i++) {
            if (!Objects.equals(source.values().get(i), row.values().get(i))) {
                changedColumns.add(i);
                changesByColumn[i]++;
            }
        }
        changed++;
        kinds.add(MismatchKind.CHANGED_VALUES);
        differences.addChanged(source, row, changedColumns);
    }

    /** Takes the row counts of the snapshot that the leftovers came from. */
    Tally finish(long inSource, long inTarget) {
        sourceRows = inSource;
        warnings.addAll(Comparison.warningsFor(inSource, inTarget));
        if (coverage instanceof Coverage.LoadedRows loaded) {
            loaded.otherRows().ifPresent(others -> countGrowth(inTarget - others - (inSource - removed)));
        } else if (inSource - removed != inTarget - added) {
            throw LoadproofException.invalid(
                    "The rows changed while they were being read, so the counts do not add up."
                            + " Compare again once the files are at rest, and keep random or time-dependent expressions out of views and filters.");
        }
        return this;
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
        for (Leftover row : repeatedLoadedRows) {
            long listed = Math.min(copies, row.inTarget() - row.inSource());
            differences.addSurplus(row, Role.TARGET, listed);
            copies -= listed;
        }
    }

    public Key key() {
        return key;
    }

    public Set<MismatchKind> kinds() {
        return kinds;
    }

    public RowCounts counts() {
        return new RowCounts(
                sourceRows,
                sourceRows - removed + added,
                sourceRows - removed - changed,
                0L,
                changed,
                added,
                removed,
                true);
    }

    public List<ColumnChanges> changedColumns() {
        return IntStream.range(0, columns.size())
                .filter(i -> changesByColumn[i] > 0)
                .mapToObj(i -> new ColumnChanges(columns.get(i).name(), changesByColumn[i], null, null))
                .toList();
    }

    public List<RowDifference> differences() {
        return differences.rows();
    }

    public boolean isListCut() {
        return differences.rows().size() < changed + added + removed;
    }

    public List<String> warnings() {
        return warnings;
    }
}

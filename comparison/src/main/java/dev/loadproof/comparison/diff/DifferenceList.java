package dev.loadproof.comparison.diff;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Disclosure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some of the differing rows, with values as a user would see them. */
final class DifferenceList {
    private static final int LONGEST_CELL = 1000;
    /** Keeps a row of any width within one Kafka record. */
    private static final int CHARACTERS_PER_ROW = 40_000;

    private final List<ColumnPair> columns;
    private final List<Integer> everyColumn;
    private final List<Integer> keyColumns;
    private final int capacity;
    private final Disclosure disclosure;
    private final @Nullable Consumer<CellValues.Row> everyDifference;
    private final ListedRows rows;
    private final @Nullable ListedRows acceptedRows;

    DifferenceList(PreparedComparison comparison, Key key, @Nullable Consumer<CellValues.Row> everyDifference) {
        this.everyDifference = everyDifference;
        columns = comparison.hashed();
        disclosure = comparison.disclosure();
        everyColumn = IntStream.range(0, comparison.columns().size()).boxed().toList();
        keyColumns = key.columns().stream().map(columns::indexOf).toList();
        capacity = comparison.option(TableOption.MAX_DIFFERENCES);
        rows = new ListedRows(capacity, everyColumn.size());
        acceptedRows = comparison.option(TableOption.LIST_ACCEPTED) ? new ListedRows(capacity, columns.size()) : null;
    }

    void addChanged(UnmatchedRow source, UnmatchedRow target, List<Integer> changedColumns) {
        if (rows.wants(changedColumns) || everyDifference != null) {
            add(
                    rows,
                    changedColumns,
                    disclosure.row(
                            CellValues.Change.CHANGED,
                            null,
                            cells(source, Role.SOURCE, keyColumns),
                            cells(source, Role.SOURCE, changedColumns),
                            cells(target, Role.TARGET, changedColumns)));
        }
    }
    /** Shows the values as they are stored, before any normalize rule. */
    void addAccepted(UnmatchedRow source, UnmatchedRow target, long copies) {
        if (acceptedRows == null) {
            return;
        }
        List<Integer> excused = IntStream.range(0, columns.size())
                .filter(i ->
                        !Objects.equals(source.values().get(i), target.values().get(i)))
                .boxed()
                .toList();
        for (long copy = 0; copy < copies && (acceptedRows.wants(excused) || everyDifference != null); copy++) {
            add(
                    acceptedRows,
                    excused,
                    disclosure.row(
                            CellValues.Change.ACCEPTED,
                            null,
                            cells(source, Role.SOURCE, keyColumns),
                            cells(source, Role.SOURCE, excused),
                            cells(target, Role.TARGET, excused)));
        }
    }

    /** Lists a row once for every copy that the given side has too many. */
    void addSurplus(UnmatchedRow row, Role side, long copies) {
        List<Integer> group = rows.groupOfSurplus(side, row.duplicate() != null);
        for (long copy = 0; copy < copies && (rows.wants(group) || everyDifference != null); copy++) {
            Map<String, @Nullable String> values = cells(row, side, everyColumn);
            boolean removed = side == Role.SOURCE;
            add(
                    rows,
                    group,
                    disclosure.row(
                            removed ? CellValues.Change.REMOVED : CellValues.Change.ADDED,
                            row.duplicate(),
                            cells(row, side, keyColumns),
                            removed ? values : null,
                            removed ? null : values));
        }
    }

    private void add(ListedRows list, List<Integer> groups, CellValues.Row row) {
        if (everyDifference != null) {
            everyDifference.accept(row);
        }
        if (list.wants(groups)) {
            list.add(groups, row.map(this::cut));
        }
    }

    int capacity() {
        return capacity;
    }

    /** The differing rows, then any accepted ones. */
    List<CellValues.Row> rows() {
        return Stream.concat(Stream.of(rows), Stream.ofNullable(acceptedRows))
                .flatMap(list -> list.list().stream())
                .toList();
    }

    int differingRows() {
        return rows.list().size();
    }

    private Map<String, @Nullable String> cells(UnmatchedRow row, Role side, List<Integer> positions) {
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        positions.forEach(position -> cells.put(
                columns.get(position).name(),
                columns.get(position).display(row.values().get(position), side)));
        return cells;
    }

    private Map<String, @Nullable String> cut(Map<String, @Nullable String> cells) {
        int longest = Math.min(LONGEST_CELL, Math.max(16, CHARACTERS_PER_ROW / Math.max(1, cells.size())));
        Map<String, @Nullable String> kept = new LinkedHashMap<>();
        cells.forEach((column, value) -> {
            String text = requireNonNullElse(value, "");
            int length = text.codePointCount(0, text.length());

            kept.put(
                    column,
                    length <= longest
                            ? value
                            : text.substring(0, text.offsetByCodePoints(0, longest)) + "… [cut; " + length
                                    + " characters]");
        });
        return kept;
    }
}

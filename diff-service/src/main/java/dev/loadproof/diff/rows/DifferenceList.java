package dev.loadproof.diff.rows;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.Role;
import dev.loadproof.config.TableOption;
import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.RowDifference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The first so many differing rows, with values as a user would see them. */
public final class DifferenceList {
    private static final int LONGEST_CELL = 1000;
    /** Keeps a row of any width within one Kafka record. */
    private static final int CHARACTERS_PER_ROW = 40_000;

    private final List<ColumnPair> columns;
    private final List<Integer> everyColumn;
    private final List<Integer> keyColumns;
    private final int capacity;
    private final List<RowDifference> rows = new ArrayList<>();

    DifferenceList(Comparison comparison, Key key) {
        columns = comparison.columns();
        everyColumn = IntStream.range(0, columns.size()).boxed().toList();
        keyColumns = key.columns().stream().map(columns::indexOf).toList();
        capacity = comparison.task().options().get(TableOption.MAX_DIFFERENCES);
    }

    void addChanged(Leftover source, Leftover target, List<Integer> changedColumns) {
        if (rows.size() < capacity) {
            rows.add(new RowDifference(
                    "CHANGED",
                    null,
                    cells(source, Role.SOURCE, keyColumns),
                    cells(source, Role.SOURCE, changedColumns),
                    cells(target, Role.TARGET, changedColumns)));
        }
    }

    /** Lists a row once for every copy that the given side has too many. */
    void addSurplus(Leftover row, Role side, long copies) {
        for (long copy = 0; copy < copies && rows.size() < capacity; copy++) {
            List<Cell> values = cells(row, side, everyColumn);
            boolean removed = side == Role.SOURCE;
            rows.add(new RowDifference(
                    removed ? "REMOVED" : "ADDED",
                    row.duplicate(),
                    cells(row, side, keyColumns),
                    removed ? values : null,
                    removed ? null : values));
        }
    }

    int capacity() {
        return capacity;
    }

    public List<RowDifference> rows() {
        return rows;
    }

    private List<Cell> cells(Leftover row, Role side, List<Integer> positions) {
        int longest = Math.min(LONGEST_CELL, Math.max(16, CHARACTERS_PER_ROW / Math.max(1, positions.size())));
        return positions.stream()
                .map(position -> {
                    ColumnPair column = columns.get(position);
                    String value = row.values().get(position);
                    return new Cell(
                            column.name(),
                            value == null
                                    ? null
                                    : cut(
                                            column.domain()
                                                    .display(
                                                            value,
                                                            column.on(side).type()),
                                            longest));
                })
                .toList();
    }

    private static String cut(String text, int longest) {
        int length = text.codePointCount(0, text.length());
        return length <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest)) + "… [cut; " + length + " characters]";
    }
}

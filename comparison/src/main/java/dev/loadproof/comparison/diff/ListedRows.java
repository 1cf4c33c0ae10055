package dev.loadproof.comparison.diff;

import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.CellValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Chooses the rows to list: the first ones, except that the last of those give way until every group has a few
 * examples. A group is a changed column, by its position, or one sort of added or removed row.
 */
final class ListedRows {
    private record Entry(List<Integer> groups, CellValues.Row row, long bytes) {}

    /** Added and removed rows, each with and without a repeated key. */
    private static final int SURPLUS_GROUPS = 4;

    private static final int MOST_EXAMPLES = 20;

    /** Keeps a list of wide rows within a small heap. */
    private static final long MOST_BYTES = 48 << 20;

    private static final int BYTES_PER_CELL = 64;

    private final int capacity;
    private final int columns;
    private final int examples;
    private final int[] listedByGroup;
    private final List<Entry> entries = new ArrayList<>();
    private long bytes;

    /** No entry from this position on can give way. */
    private int keptFrom;

    ListedRows(int capacity, int columns) {
        this.capacity = capacity;
        this.columns = columns;
        listedByGroup = new int[columns + SURPLUS_GROUPS];
        examples = Math.max(1, Math.min(MOST_EXAMPLES, capacity / (2 * listedByGroup.length)));
    }

    List<Integer> groupOfSurplus(Role side, boolean keyRepeats) {
        return List.of(columns + 2 * side.index() + (keyRepeats ? 1 : 0));
    }

    /** Whether a row of these groups may still be listed, and so is worth spelling out. */
    boolean wants(List<Integer> groups) {
        // Asked for each of millions of rows, so without a stream.
        for (int i = 0; keptFrom > 0 && i < groups.size(); i++) {
            if (listedByGroup[groups.get(i)] < examples) {
                return true;
            }
        }
        return hasRoom();
    }

    void add(List<Integer> groups, CellValues.Row row) {
        if (hasRoom()) {
            keptFrom++;
        }
        while (!hasRoom() && keptFrom > 0) {
            if (entries.get(--keptFrom).groups.stream().allMatch(group -> listedByGroup[group] > examples)) {
                count(entries.remove(keptFrom), -1);
            }
        }
        if (hasRoom()) {
            Entry entry = new Entry(groups, row, bytesOf(row));
            entries.add(entry);
            count(entry, 1);
        }
    }

    List<CellValues.Row> list() {
        return entries.stream().map(Entry::row).toList();
    }

    private boolean hasRoom() {
        return entries.size() < capacity && bytes < MOST_BYTES;
    }

    private void count(Entry entry, int sign) {
        bytes += sign * entry.bytes;
        entry.groups.forEach(group -> listedByGroup[group] += sign);
    }

    private static long bytesOf(CellValues.Row row) {
        return Stream.of(row.key(), row.source(), row.target())
                .filter(Objects::nonNull)
                .flatMap(cells -> cells.values().stream())
                .mapToLong(value -> BYTES_PER_CELL + (value == null ? 0 : value.length()))
                .sum();
    }
}

package dev.loadproof.warehouse.load;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;

/** The tags of a table, and those of its columns by the column's name. */
public record Tags(Map<String, String> table, Map<String, Map<String, String>> columns) {
    public static final Tags NONE = new Tags(Map.of(), Map.of());

    /** Stands for the table itself among the names of its columns. */
    public static final String TABLE = "";

    /** Takes the table's own tags out from among its columns'. */
    public static Tags split(Map<String, Map<String, String>> byColumn) {
        return new Tags(requireNonNullElse(byColumn.remove(TABLE), Map.of()), byColumn);
    }

    public Map<String, String> of(String column) {
        return columns.getOrDefault(column, Map.of());
    }
}

package dev.loadproof.warehouse.load;

import java.util.Map;

/** The tags of a table, and those of its columns by the column's name. */
public record Tags(Map<String, String> table, Map<String, Map<String, String>> columns) {
    public static final Tags NONE = new Tags(Map.of(), Map.of());

    public Map<String, String> of(String column) {
        return columns.getOrDefault(column, Map.of());
    }
}

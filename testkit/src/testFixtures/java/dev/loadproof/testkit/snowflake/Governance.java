package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.testkit.snowflake.Tokens.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tags and policies of the loopback account. */
final class Governance {
    /** The column is empty for a tag on the table. A shorter name is that of a schema or a database. */
    private record Place(List<String> table, String column) {}

    private record Assignment(String value, String method) {}

    private final Set<List<String>> defined = new HashSet<>();
    private final Map<Place, Map<List<String>, Assignment>> tags = new HashMap<>();
    private final Set<Place> masked = new HashSet<>();
    private final Set<List<String>> maskingTags = new HashSet<>();

    private final Map<List<String>, List<Token>> rowPolicies = new HashMap<>();

    synchronized void showOnly(List<String> table, List<Token> condition) {
        rowPolicies.put(table, condition);
    }

    synchronized Optional<List<Token>> rowPolicyOf(List<String> table) {
        return Optional.ofNullable(rowPolicies.get(table));
    }

    synchronized void copyTags(List<String> from, List<String> to) {
        Map.copyOf(tags).forEach((place, assignments) -> {
            if (place.table.equals(from)) {
                tags.put(new Place(to, place.column), new HashMap<>(assignments));
            }
        });
    }

    synchronized void define(List<String> tag) {
        defined.add(tag);
    }

    synchronized void mask(List<String> table, String column) {
        masked.add(new Place(table, column));
    }

    synchronized void maskThrough(List<String> tag) {
        maskingTags.add(tag);
    }

    synchronized void set(List<String> table, String column, List<String> tag, String value, String method) {
        if (!defined.contains(tag)) {
            throw new Reply.Failure(
                    2003,
                    "02000",
                    "SQL compilation error: Tag '" + String.join(".", tag) + "' does not exist or not authorized.");
        }
        tags.computeIfAbsent(new Place(table, column), place -> new HashMap<>())
                .put(tag, new Assignment(value, method));
    }

    synchronized void unset(List<String> table, String column, List<String> tag) {
        tags.getOrDefault(new Place(table, column), new HashMap<>()).remove(tag);
    }

    synchronized void forget(List<String> table) {
        tags.keySet().removeIf(place -> place.table.equals(table));
        masked.removeIf(place -> place.table.equals(table));
        rowPolicies.remove(table);
    }

    synchronized boolean isMasked(List<String> table, String column) {
        return masked.contains(new Place(table, column));
    }

    /** As in GET_DDL, which leaves out what the object inherits. */
    synchronized String clausesOf(List<String> table) {
        return (masked.stream().anyMatch(place -> place.table.equals(table))
                        ? " WITH MASKING POLICY #UNKNOWN_POLICY"
                        : "")
                + (rowPolicies.containsKey(table) ? " WITH ROW ACCESS POLICY #UNKNOWN_POLICY" : "")
                + references(
                                table,
                                tags.keySet().stream()
                                        .filter(place -> place.table.equals(table))
                                        .map(Place::column)
                                        .toList())
                        .stream()
                        .filter(row -> !row.get(4).equals("INHERITED"))
                        .map(row -> " WITH TAG (#UNKNOWN_TAG='#UNKNOWN_VALUE')")
                        .collect(joining());
    }

    static final List<String> TAG_COLUMNS =
            List.of("TAG_DATABASE", "TAG_SCHEMA", "TAG_NAME", "TAG_VALUE", "APPLY_METHOD", "LEVEL", "COLUMN_NAME");

    /** Each of the columns inherits the tags of the table, its schema and its database. An empty name stands for the table itself. */
    synchronized List<List<String>> references(List<String> table, List<String> columns) {
        List<List<String>> rows = new ArrayList<>();
        for (String column : columns) {
            tags.forEach((place, assignments) -> {
                boolean isAbove = place.table.size() < table.size()
                        && table.subList(0, place.table.size()).equals(place.table);
                if ((isAbove || place.table.equals(table)) && (place.column.isEmpty() || place.column.equals(column))) {
                    assignments.forEach((tag, it) -> rows.add(List.of(
                            tag.get(0),
                            tag.get(1),
                            tag.get(2),
                            it.value,
                            !isAbove && place.column.equals(column) ? it.method : "INHERITED",
                            isAbove || it.method.equals("INHERITED")
                                    ? "SCHEMA"
                                    : place.column.isEmpty() ? "TABLE" : "COLUMN",
                            column)));
                }
            });
        }
        return rows;
    }

    synchronized List<List<String>> policyReferences(List<String> table, List<String> columns) {
        return references(table, columns).stream()
                .filter(row -> maskingTags.contains(row.subList(0, 3)))
                .map(row -> List.of(table.get(2), row.get(6), "MASKING_POLICY"))
                .toList();
    }
}

package dev.loadproof.warehouse.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import java.util.List;

/** Inserts, updates and deletes a table's rows. */
public interface RowChanges {
    Statements sql();

    /** The query has the given columns, in their order. Returns how many rows it had. */
    default long insert(TableReference table, List<Column> columns, String query) {
        return sql().run("INSERT INTO " + sql().nameOf(table) + " (" + sql().namesOf(columns) + ") " + overriding()
                + query);
    }

    /** What an insert says, with a space after it, to put its own values into an identity column. */
    default String overriding() {
        return "";
    }

    /** Not TRUNCATE, which would show an empty table to those who are reading it. */
    default void replaceRows(TableReference table, List<Column> columns, String query) {
        sql().run("DELETE FROM " + sql().nameOf(table));
        insert(table, columns, query);
    }

    /**
     * Updates the rows that match one of the query's, and inserts the query's other rows. No key is there twice.
     *
     * @param sameKey a condition on {@code t}, the table, and {@code s}, the query
     */
    default void merge(TableReference table, List<Column> columns, String query, String sameKey, List<Column> updated) {
        String assignments = updated.stream()
                .map(column -> sql().quote(column.name()) + " = s." + sql().quote(column.name()))
                .collect(joining(", "));
        sql().run("MERGE INTO " + sql().nameOf(table) + " AS t USING (" + query + ") AS s ON " + sameKey
                + (updated.isEmpty() ? "" : " WHEN MATCHED THEN UPDATE SET " + assignments)
                + " WHEN NOT MATCHED THEN INSERT (" + sql().namesOf(columns) + ") " + overriding() + "VALUES ("
                + columns.stream()
                        .map(column -> "s." + sql().quote(column.name()))
                        .collect(joining(", ")) + ")");
    }

    /** Deletes the rows of {@code t}, the table, that match one of {@code s}, the query. */
    default long deleteMatching(TableReference table, String query, String sameKey) {
        return sql().run("DELETE FROM " + sql().nameOf(table) + " AS t USING (" + query + ") AS s WHERE " + sameKey);
    }

    /**
     * Deletes all but the first row of each partition, and returns how many went.
     *
     * @param deciding the columns of the key and of the order
     * @param window PARTITION BY and ORDER BY, over the table as {@code t}
     */
    long deleteRepeats(TableReference table, List<Column> columns, List<Column> deciding, String window);
}

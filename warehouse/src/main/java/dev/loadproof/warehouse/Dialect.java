package dev.loadproof.warehouse;

import dev.loadproof.model.reference.TableReference;

/** How one engine's SQL is written. The defaults are what DuckDB, PostgreSQL and Snowflake have in common. */
public interface Dialect {
    ValueSql values();

    /** The SQL name of a table that the catalog has resolved. */
    String nameOf(TableReference table);

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    default String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The name that an object gets when it is named so without quotes. */
    default String folded(String name) {
        return name;
    }

    /** The first so many rows of a query. */
    default String limited(String select, int rows) {
        return select + " LIMIT " + rows;
    }

    /** In characters. Snowflake cannot retry a statement of more than 1 MB. */
    default int longestStatement() {
        return 300_000;
    }

    /** How many columns a query may group and sort by. PostgreSQL selects 1,664 at most, sort keys included. */
    default int mostGroupedColumns() {
        return 1200;
    }
}

package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.List;
import java.util.Map;

/** The statements with which a load changes a DuckDB table. */
public final class DuckDbWriter {
    private final Session session;
    private final DuckDb duckDb;

    public DuckDbWriter(Session session) {
        this.session = session;
        if (!(session.dialect() instanceof DuckDb dialect)) {
            throw LoadproofException.invalid("Connection " + session.warehouse().name()
                    + " can be compared but not loaded. Load into a DuckDB connection.");
        }
        this.duckDb = dialect;
    }

    public void createSchemaOf(TableReference table) {
        session.update("CREATE SCHEMA IF NOT EXISTS " + duckDb.schemaOf(table));
    }

    public void createTable(TableReference table, List<Column> columns) {
        session.update(columns.stream()
                .map(column -> duckDb.quote(column.name()) + " " + column.type().declared())
                .collect(joining(", ", "CREATE TABLE " + duckDb.nameOf(table) + " (", ")")));
    }

    public long deleteAll(TableReference table) {
        return session.update("DELETE FROM " + duckDb.nameOf(table));
    }

    /** Inserts the rows, taking each of their columns to the table's column that the map names. */
    public long insert(TableReference table, Relation rows, Map<String, Column> destinations) {
        String targets = destinations.values().stream()
                .map(column -> duckDb.quote(column.name()))
                .collect(joining(", "));
        String values = destinations.keySet().stream().map(duckDb::quote).collect(joining(", "));
        return session.update(
                "INSERT INTO " + duckDb.nameOf(table) + " (" + targets + ") SELECT " + values + " FROM " + rows.from());
    }

    /** The value as a column of that type would hold it; NULL if it could not. */
    public String converted(String value, ColumnType type) {
        return "TRY_CAST(" + value + " AS " + type.declared() + ")";
    }
}

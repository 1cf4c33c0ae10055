package dev.loadproof.warehouse.duckdb;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.CommentTags.Comment;
import dev.loadproof.warehouse.load.RowChanges;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.List;

record DuckDbTables(Statements sql) implements TableDdl, RowChanges {
    /** DuckDB enforces no length of text, so the type has none. */
    @Override
    public ColumnType typeFor(ColumnType portable) {
        return NeutralTypes.parse(portable.declared());
    }

    @Override
    public void createSchemaOf(TableReference table) {
        sql.run("CREATE SCHEMA IF NOT EXISTS " + ((DuckDb) sql.session().engine()).schemaOf(table));
    }

    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, List<Column> deciding, String window) {
        if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase("rowid"))) {
            throw LoadproofException.invalid(
                    table + " has a column named rowid, which hides DuckDB's own, so its rows cannot be"
                            + " deduplicated. Rename the column, or use load merge.");
        }
        return sql.run(
                "DELETE FROM %1$s WHERE rowid IN (SELECT rowid FROM %1$s AS t QUALIFY row_number() OVER (%2$s) > 1)"
                        .formatted(sql.nameOf(table), window));
    }

    List<Comment> commentsOn(TableReference table) {
        String named = "database_name = coalesce($1, current_database()) AND schema_name = $2 AND table_name = $3";
        String select = "SELECT NULL, comment FROM duckdb_tables() WHERE " + named
                + " UNION ALL SELECT column_name, comment FROM duckdb_columns() WHERE " + named;
        return sql.session().list(select, Comment::in, table.database(), table.schema(), table.table());
    }
}

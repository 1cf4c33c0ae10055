package dev.loadproof.warehouse.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.duckdb.DuckDb;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class DuckDbWriter extends CommentingWriter {
    DuckDbWriter(Session session) {
        super(session);
    }

    /** DuckDB enforces no length of text, so the type has none. */
    @Override
    public ColumnType typeFor(ColumnType portable) {
        return NeutralTypes.parse(portable.declared());
    }

    @Override
    public void createSchemaOf(TableReference table) {
        run("CREATE SCHEMA IF NOT EXISTS " + ((DuckDb) session.dialect()).schemaOf(table));
    }

    @Override
    public void fill(TableReference stage, Session duckDb, String rows, List<Column> columns) {
        run("INSERT INTO " + nameOf(stage) + " " + rows);
    }

    /** Enums, and the ranges of the timestamp types. */
    @Override
    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
        boolean mayFail =
                column.kind().hasDate() ? column.scale() > 6 : column.declared().startsWith("ENUM");
        return mayFail && !valueType.equals(column)
                ? Optional.of(value + " IS NOT NULL AND TRY_CAST(" + value + " AS " + column.declared() + ") IS NULL")
                : Optional.empty();
    }

    @Override
    public boolean parses(ColumnType column) {
        return column.kind().isOpaque();
    }

    @Override
    public List<@Nullable String> readBack(List<String> texts, ColumnType column) {
        String held = "TRY(" + convert("v", NeutralTypes.TEXT, column) + ")";
        return session.<@Nullable String>list(
                "SELECT CASE WHEN " + held + " IS NOT NULL THEN " + comparable(held, column) + " END FROM "
                        + numbered(texts) + " ORDER BY n",
                row -> row.getString(1));
    }

    @Override
    public String convert(String value, ColumnType from, ColumnType to) {
        if (from.kind() == Kind.TEXT && to.kind() == Kind.NESTED) {
            return "CASE WHEN json_valid(%1$s) THEN CAST(CAST(%1$s AS JSON) AS %2$s) ELSE CAST(%1$s AS %2$s) END"
                    .formatted(value, to.declared());
        }
        // DuckDB divides to turn a decimal into a float, and can miss the nearest one; reading digits cannot.
        boolean mayMiss = from.kind().isExactNumber() && to.kind() == Kind.FLOAT;
        return super.convert(mayMiss ? "CAST(" + value + " AS VARCHAR)" : value, from, to);
    }

    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, String window) {
        if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase("rowid"))) {
            throw LoadproofException.invalid(
                    table + " has a column named rowid, which hides DuckDB's own, so its rows cannot be"
                            + " deduplicated. Rename the column, or use load merge.");
        }
        return run("DELETE FROM %1$s WHERE rowid IN (SELECT rowid FROM %1$s AS t QUALIFY row_number() OVER (%2$s) > 1)"
                .formatted(nameOf(table), window));
    }

    @Override
    List<Comment> commentsOn(TableReference table) {
        String named = "database_name = coalesce($1, current_database()) AND schema_name = $2 AND table_name = $3";
        return session.list(
                "SELECT NULL, comment FROM duckdb_tables() WHERE " + named
                        + " UNION ALL SELECT column_name, comment FROM duckdb_columns() WHERE " + named,
                row -> new Comment(row.getString(1), row.getString(2)),
                table.database(),
                table.schema(),
                table.table());
    }
}

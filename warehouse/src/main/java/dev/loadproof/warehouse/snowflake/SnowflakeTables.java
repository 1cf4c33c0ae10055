package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.load.RowChanges;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

record SnowflakeTables(Statements sql, SnowflakeTransaction transaction, Set<TableReference> seenWhole)
        implements TableDdl, RowChanges {

    @Override
    public ColumnType typeFor(ColumnType portable) {
        String length = portable.isBounded() ? "(" + portable.size() + ")" : "";
        return SnowflakeTypes.parse(
                switch (portable.kind()) {
                    case INTEGER -> "NUMBER(38,0)";
                    case DECIMAL -> "NUMBER(" + portable.size() + "," + portable.scale() + ")";
                    case FLOAT -> "FLOAT";
                    case BOOLEAN -> "BOOLEAN";
                    case TEXT, PADDED_TEXT -> "VARCHAR" + length;
                    case DATE -> "DATE";
                    case TIMESTAMP -> "TIMESTAMP_NTZ";
                    case ZONED_TIMESTAMP -> "TIMESTAMP_TZ";
                    case TIME -> "TIME";
                    case BINARY -> "BINARY";
                    case JSON, NESTED -> "VARIANT";
                    case UUID, ZONED_TIME, INTERVAL, OTHER -> "VARCHAR";
                });
    }

    /** IF NOT EXISTS needs the right to create schemas even when it creates none. */
    @Override
    public void createSchemaOf(TableReference table) {
        Namespace schema = Namespace.of(table);
        SessionState login = SessionState.of(sql.session());
        String show = "SHOW TERSE SCHEMAS " + SnowflakeSql.like(schema.schema()) + " IN DATABASE "
                + SnowflakeSql.name(requireNonNull(schema.database() == null ? login.database : schema.database()));
        if (!sql.session().list(show, row -> row.getString("name")).contains(schema.schema())) {
            sql.run("CREATE SCHEMA IF NOT EXISTS " + schema.sql());
            // Creating a schema makes it the session's own.
            if (login.database != null) {
                sql.run(
                        login.schema == null
                                ? "USE DATABASE " + SnowflakeSql.name(login.database)
                                : "USE SCHEMA " + SnowflakeSql.name(login.database, login.schema));
            }
        }
    }

    /** A stage is private to the session. The rows for the proof must be seen by others, but need no fail-safe. */
    @Override
    public String modifiersOf(TableReference table) {
        return !Listing.OWN_SCHEMA.equalsIgnoreCase(table.schema())
                ? ""
                : table.table().startsWith("STAGE_") ? "OR REPLACE TEMPORARY " : "OR REPLACE TRANSIENT ";
    }

    @Override
    public void recreate(
            TableReference table, List<Column> columns, List<String> primaryKey, Consumer<TableReference> filling) {
        transaction.commitBy(buildBeside(table, columns, primaryKey, filling));
    }

    /** Returns the one statement that puts the new table in the old one's place. */
    private String buildBeside(
            TableReference table, List<Column> columns, List<String> primaryKey, Consumer<TableReference> filling) {
        Replacement replacement = Replacement.of(sql, table);
        TableReference fresh = table.sibling(table.table() + "_LOADPROOF_NEW");
        drop(fresh);
        if (!sql.isDryRun()) {
            SessionState.of(sql.session()).dropAtTheEnd(sql.nameOf(fresh));
        }
        create(fresh, columns, primaryKey);
        filling.accept(fresh);
        return replacement.by(fresh);
    }

    /** Snowflake changes no column's scale or kind of type, so the table is built again. */
    @Override
    public void retype(TableReference table, Map<Column, Column> changes, Consumer<TableReference> check) {
        Relation present = sql.session().describe(table);
        if (Definition.of(sql.session(), table).map(Definition::isAnnotated).orElse(true)
                || !present.maskedColumns().isEmpty()
                || !present.unseen().isEmpty()) {
            throw LoadproofException.invalid(
                    "Snowflake can widen a column only in a new table, which would lose the policies, tags, comments, defaults or constraints that this one may have.");
        }
        List<Column> columns = present.columns().stream()
                .map(column -> changes.getOrDefault(column, column))
                .toList();
        String values = columns.stream()
                .map(column -> changes.containsValue(column)
                        ? "CAST(" + sql.quote(column.name()) + " AS " + column.type() + ")"
                        : sql.quote(column.name()))
                .collect(joining(", "));
        String replacing = buildBeside(table, columns, present.primaryKey(), fresh -> {
            insert(fresh, columns, "SELECT " + values + " FROM " + sql.nameOf(table));
            check.accept(fresh);
        });
        sql.run(replacing);
    }

    /** The table stays the same object, with its grants, tags, policies and history. */
    @Override
    public void replaceRows(TableReference table, List<Column> columns, String query) {
        sql.run("INSERT OVERWRITE INTO " + sql.nameOf(table) + " (" + sql.namesOf(columns) + ") " + query);
    }

    @Override
    public void merge(TableReference table, List<Column> columns, String query, String sameKey, List<Column> updated) {
        requireEveryRow(table);
        RowChanges.super.merge(table, columns, query, sameKey, updated);
    }

    @Override
    public long deleteMatching(TableReference table, String query, String sameKey) {
        requireEveryRow(table);
        return RowChanges.super.deleteMatching(table, query, sameKey);
    }

    /** A key that a policy hides would be inserted a second time. The catalog counts all committed rows, so it is asked before the first change. */
    private void requireEveryRow(TableReference table) {
        if (sql.isDryRun()
                || !seenWhole.add(table)
                || !SnowflakeCatalog.of(sql.session()).hasRowPolicy(sql.session(), table)) {
            return;
        }
        List<String> stored = sql.session()
                .texts("SELECT COALESCE(ROW_COUNT, -1) FROM "
                        + Namespace.of(table).rowsIn("TABLES") + " AND TABLE_NAME = "
                        + SnowflakeSql.literal(table.table()));
        if (!stored.equals(List.of(String.valueOf(sql.session().count(sql.nameOf(table)))))) {
            throw LoadproofException.invalid(
                    "The row access policy of " + table
                            + " hides rows from this role, so their keys would be loaded a second time. Load in a role that sees every row.");
        }
    }

    /** Rows have no id, so a repeat is deleted by its values. Only exact copies make it necessary to write the table again. */
    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, List<Column> deciding, String window) {
        String ranked = " FROM " + sql.nameOf(table) + " AS t QUALIFY ";
        String over = " OVER (" + window + ")";
        long repeats = sql.count("(SELECT 1" + ranked + "row_number()" + over + " > 1) AS r");
        if (repeats == 0) {
            return 0;
        }
        Relation seen = sql.session().describe(table);
        requireEveryRow(table);
        if (deciding.stream().map(Column::name).anyMatch(seen.maskedColumns()::contains)
                || !seen.unseen().stream().allMatch(Policies::isRowPolicy)) {
            throw LoadproofException.invalid(
                    table
                            + " seems to have repeated keys, but a policy masks or may mask --key or --order-by, so rows that only look alike could be lost. Use load merge, or where it is a tag that may bring a mask, a role with APPLY MASKING POLICY on the account.");
        }
        ValueSql values = sql.session().dialect().values();
        String sameRow = columns.stream()
                .map(column ->
                        values.joinCondition("t." + sql.quote(column.name()), "s." + sql.quote(column.name()), column))
                .collect(joining(" AND "));
        // The window orders by every column, so only the copies of a key's first row share its rank.
        String older = "SELECT " + sql.namesOf(columns) + ranked + "rank()" + over + " > 1";
        if (RowChanges.super.deleteMatching(table, older, sameRow) < repeats) {
            if (!seen.maskedColumns().isEmpty()) {
                throw LoadproofException.invalid(
                        table
                                + " has rows that look the same in every column, and a masking policy. Keeping one of them would store its masks. Remove the copies by hand, or use load merge.");
            }
            replaceRows(table, columns, "SELECT " + sql.namesOf(columns) + ranked + "row_number()" + over + " = 1");
        }
        return repeats;
    }
}

package dev.loadproof.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.load.CommentTags.Comment;
import dev.loadproof.warehouse.load.RowChanges;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

record PostgresTables(Statements sql) implements TableDdl, RowChanges {
    private static final int LONGEST_NAME_BYTES = 63;
    private static final int MICROSECONDS = 6;

    /** Any number that other programs are unlikely to lock. */
    private static final long CREATION_LOCK = 0x4c6f616450726f6fL;

    @Override
    public ColumnType typeFor(ColumnType portable) {
        String fraction = portable.scale() < MICROSECONDS ? "(" + portable.scale() + ")" : "";
        String length = portable.isBounded() ? "(" + portable.size() + ")" : "";
        return PostgresTypes.parse(
                switch (portable.kind()) {
                    case INTEGER -> integer(portable);
                    case DECIMAL ->
                        portable.isBounded() ? "numeric(" + portable.size() + "," + portable.scale() + ")" : "numeric";
                    case FLOAT -> portable.isFourByteFloat() ? "real" : "double precision";
                    case BOOLEAN -> "boolean";
                    case TEXT -> portable.isBounded() ? "character varying" + length : "text";
                    case PADDED_TEXT -> "character" + length;
                    case UUID -> "uuid";
                    case DATE -> "date";
                    case TIMESTAMP -> "timestamp" + fraction + " without time zone";
                    case ZONED_TIMESTAMP -> "timestamp" + fraction + " with time zone";
                    case TIME -> "time" + fraction + " without time zone";
                    case ZONED_TIME -> "time" + fraction + " with time zone";
                    case INTERVAL -> "interval";
                    case BINARY -> "bytea";
                    case JSON, NESTED -> "jsonb";
                    case OTHER -> "text";
                });
    }

    private static String integer(ColumnType type) {
        int bits = type.isBounded() ? type.largest().bitLength() : Integer.MAX_VALUE;
        return bits < 16 ? "smallint" : bits < 32 ? "integer" : bits < 64 ? "bigint" : "numeric";
    }

    @Override
    public String newName(String spelled) {
        if (!storedName(spelled).equals(spelled)) {
            throw LoadproofException.invalid("PostgreSQL would cut the name \"" + spelled + "\" at "
                    + LONGEST_NAME_BYTES + " bytes. Shorten it; --columns gives a file's columns other names.");
        }
        return spelled;
    }

    @Override
    public String storedName(String spelled) {
        CharBuffer name = CharBuffer.wrap(spelled);
        UTF_8.newEncoder().encode(name, ByteBuffer.allocate(LONGEST_NAME_BYTES), true);
        return spelled.substring(0, name.position());
    }

    /** IF NOT EXISTS needs the right to create even when it creates nothing, and fails when two sessions race. */
    @Override
    public void createSchemaOf(TableReference table) {
        String schema = requireNonNull(table.schema());
        boolean isAbsent = sql.session()
                .texts("SELECT 1 FROM pg_namespace WHERE nspname = ?", schema)
                .isEmpty();
        if (!sql.isDryRun() && (isAbsent || schema.equals(Listing.OWN_SCHEMA))) {
            sql.session().forEach("SELECT pg_advisory_xact_lock(" + CREATION_LOCK + ")", row -> {});
        }
        if (isAbsent) {
            sql.run("CREATE SCHEMA IF NOT EXISTS " + sql.quote(newName(schema)));
        }
    }

    /** The files' values go into an identity column, as they would with COPY. */
    @Override
    public String overriding() {
        return "OVERRIDING SYSTEM VALUE ";
    }

    /** No update may name a column that is GENERATED ALWAYS AS IDENTITY, so the files must agree with it. */
    @Override
    public void merge(TableReference table, List<Column> columns, String query, String sameKey, List<Column> updated) {
        List<String> fixed = sql.session()
                .texts(
                        "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attidentity = 'a'",
                        sql.nameOf(table));
        for (Column column : updated) {
            if (fixed.contains(column.name())
                    && sql.count("%s t JOIN (%s) s ON %s WHERE t.%4$s <> s.%4$s"
                                    .formatted(sql.nameOf(table), query, sameKey, sql.quote(column.name())))
                            > 0) {
                throw LoadproofException.invalid("The files would change \"" + column.name()
                        + "\", which is GENERATED ALWAYS AS IDENTITY. Leave it out with --columns.");
            }
        }
        RowChanges.super.merge(
                table,
                columns,
                query,
                sameKey,
                updated.stream()
                        .filter(column -> !fixed.contains(column.name()))
                        .toList());
    }

    @Override
    public void replaceRows(TableReference table, List<Column> columns, String query) {
        requireEveryRow(table);
        RowChanges.super.replaceRows(table, columns, query);
    }

    @Override
    public void recreate(
            TableReference table, List<Column> columns, List<String> primaryKey, Consumer<TableReference> filling) {
        if (holds("relrowsecurity OR EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)", table)) {
            throw LoadproofException.invalid(
                    table
                            + " has row-level security, or is a part of another table, and a new table in its place would not. Leave out --recreate.");
        }
        TableDdl.super.recreate(table, columns, primaryKey, filling);
    }

    @Override
    public long deleteMatching(TableReference table, String query, String sameKey) {
        return alone(table, () -> RowChanges.super.deleteMatching(table, query, sameKey));
    }

    /** Runs a delete, and refuses it if a key of the table to itself, or a trigger, reaches further rows. */
    private long alone(TableReference table, LongSupplier delete) {
        requireEveryRow(table);
        LongSupplier changed = () -> sql.session()
                .one(
                        PostgresRules.OWN
                                + "SELECT sum(pg_stat_get_xact_tuples_updated(oid) + pg_stat_get_xact_tuples_deleted(oid)) FROM own",
                        row -> row.getLong(1),
                        sql.nameOf(table));
        long before = changed.getAsLong();
        long deleted = delete.getAsLong();
        if (changed.getAsLong() - before > deleted) {
            throw LoadproofException.invalid(
                    "Deleting rows of " + table
                            + " would change other rows of it, through a foreign key or a trigger. Use a load that deletes nothing, such as a plain merge.");
        }
        return deleted;
    }

    private void requireEveryRow(TableReference table) {
        if (holds("row_security_active(oid)", table)) {
            throw LoadproofException.invalid("Row-level security may hide rows of " + table
                    + " from this role, and they would stay. Load it in a role that bypasses the policy.");
        }
    }

    private boolean holds(String condition, TableReference table) {
        return !sql.session()
                .texts("SELECT 1 FROM pg_class c WHERE oid = to_regclass(?) AND (" + condition + ")", sql.nameOf(table))
                .isEmpty();
    }

    /** A ctid alone repeats from one partition to the next. */
    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, List<Column> deciding, String window) {
        return alone(table, () -> sql.run("""
                DELETE FROM %1$s WHERE (tableoid, ctid) IN (SELECT part, place FROM \
                (SELECT tableoid AS part, ctid AS place, row_number() OVER (%2$s) AS n FROM %1$s AS t) AS ranked WHERE n > 1)""".formatted(sql.nameOf(table), window)));
    }

    List<Comment> commentsOn(TableReference table) {
        return sql.session().list("""
                SELECT a.attname, d.description FROM pg_description d
                LEFT JOIN pg_attribute a ON a.attrelid = d.objoid AND a.attnum = d.objsubid
                WHERE d.classoid = 'pg_class'::regclass AND d.objoid = to_regclass(?) ORDER BY d.objsubid""", Comment::in, sql.nameOf(table));
    }
}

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
import java.util.List;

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
        if (spelled.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
            throw LoadproofException.invalid("PostgreSQL would cut the name \"" + spelled + "\" at "
                    + LONGEST_NAME_BYTES + " bytes. Shorten it; --columns gives a file's columns other names.");
        }
        return spelled;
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
    public void insert(TableReference table, List<Column> columns, String query) {
        RowChanges.super.insert(table, columns, "OVERRIDING SYSTEM VALUE " + query);
    }

    /** A ctid alone repeats from one partition to the next. */
    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, String window) {
        return sql.run("""
                DELETE FROM %1$s WHERE (tableoid, ctid) IN (SELECT part, place FROM \
                (SELECT tableoid AS part, ctid AS place, row_number() OVER (%2$s) AS n FROM %1$s AS t) AS ranked WHERE n > 1)""".formatted(sql.nameOf(table), window));
    }

    List<Comment> commentsOn(TableReference table) {
        return sql.session().list("""
                SELECT a.attname, d.description FROM pg_description d
                LEFT JOIN pg_attribute a ON a.attrelid = d.objoid AND a.attnum = d.objsubid
                WHERE d.classoid = 'pg_class'::regclass AND d.objoid = to_regclass(?) ORDER BY d.objsubid""", Comment::in, sql.nameOf(table));
    }
}

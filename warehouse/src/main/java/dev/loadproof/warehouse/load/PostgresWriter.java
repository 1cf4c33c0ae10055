package dev.loadproof.warehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.postgres.PostgresTypes;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

final class PostgresWriter extends CommentingWriter {
    private static final int LONGEST_NAME_BYTES = 63;
    private static final int MICROSECONDS = 6;
    /** Any number that other programs are unlikely to lock. */
    private static final long CREATION_LOCK = 0x4c6f616450726f6fL;

    PostgresWriter(Session session) {
        super(session);
    }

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
        boolean isAbsent = session.list("SELECT 1 FROM pg_namespace WHERE nspname = ?", row -> 1, schema)
                .isEmpty();
        if (!isDryRun() && (isAbsent || schema.equals(Listing.OWN_SCHEMA))) {
            session.forEach("SELECT pg_advisory_xact_lock(" + CREATION_LOCK + ")", row -> {});
        }
        if (isAbsent) {
            run("CREATE SCHEMA IF NOT EXISTS " + quote(newName(schema)));
        }
    }

    @Override
    public void fill(TableReference stage, Session duckDb, String rows, List<Column> columns) {
        String copy = "COPY " + nameOf(stage) + " FROM STDIN (FORMAT csv)";
        if (onlyPlans(copy)) {
            return;
        }
        String fields = columns.stream()
                .map(column -> asInput(duckDb.dialect().quote(column.name()), column.type()))
                .collect(joining(", "));
        try (TemporaryFile csv = new TemporaryFile("rows.csv")) {
            duckDb.update("COPY (SELECT " + fields + " FROM (" + rows + ")) TO "
                    + duckDb.dialect().literal(csv.path().toString())
                    + " (FORMAT csv, HEADER false, USE_TMP_FILE false)");
            try (InputStream bytes = Files.newInputStream(csv.path())) {
                session.connection().unwrap(PGConnection.class).getCopyAPI().copyIn(copy, bytes, 1 << 18);
            }
        } catch (SQLException e) {
            throw session.dialect().explain(e);
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    /** DuckDB SQL for a value as PostgreSQL reads it. */
    private static String asInput(String value, ColumnType type) {
        return switch (type.kind()) {
            // DuckDB's shortest form is wrong for a few large powers of two.
            case FLOAT ->
                "CASE WHEN abs(%1$s) > 1e22 THEN printf('%%.17g', %1$s) ELSE CAST(%1$s AS VARCHAR) END"
                        .formatted(value);
            case BINARY -> "'\\x' || hex(" + value + ")";
            case DATE, TIMESTAMP, ZONED_TIMESTAMP -> "replace(CAST(" + value + " AS VARCHAR), '(BC)', 'BC')";
            default -> value;
        };
    }

    /** Without statistics the planner would join a new table by nested loops. */
    @Override
    public void expectJoins(TableReference stage) {
        run("ANALYZE " + nameOf(stage));
    }

    @Override
    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
        return switch (valueType.kind()) {
            case TEXT -> Optional.of("contains(" + value + ", chr(0))");
            case JSON -> Optional.of("contains(replace(" + value + ", '\\\\', ''), '\\u0000')");
            case DATE, TIMESTAMP, ZONED_TIMESTAMP -> Optional.of("year(" + value + ") < -4712");
            default -> Optional.empty();
        };
    }
    /** An enum is text that only the server can judge. */
    @Override
    public boolean parses(ColumnType column) {
        return column.kind().isOpaque()
                || (column.kind().isText() && !column.declared().matches("text|bpchar|character.*"));
    }

    /** PostgreSQL has no cast that gives NULL for a bad value, so a batch that fails is halved. */
    @Override
    public List<@Nullable String> readBack(List<String> texts, ColumnType column) {
        session.update("SAVEPOINT probe");
        List<@Nullable String> held = new ArrayList<>();
        try {
            session.forEach(
                    "SELECT " + comparable(convert("v", NeutralTypes.TEXT, column), column) + " FROM " + numbered(texts)
                            + " ORDER BY n",
                    row -> held.add(row.getString(1)));
            session.update("RELEASE probe");
            return held;
        } catch (LoadproofException e) {
            if (e.isOutage()) {
                throw e;
            }
        }
        session.update("ROLLBACK TO probe; RELEASE probe");
        held.clear();
        if (texts.size() == 1) {
            held.add(null);
        } else {
            held.addAll(readBack(texts.subList(0, texts.size() / 2), column));
            held.addAll(readBack(texts.subList(texts.size() / 2, texts.size()), column));
        }
        return held;
    }

    @Override
    public String convert(String value, ColumnType from, ColumnType to) {
        if (from.kind() == Kind.TEXT && to.kind() == Kind.NESTED) {
            return """
                    CASE WHEN %1$s ~ '^[[:space:]]*([[]|[{][[:space:]]*"[^"]*"[[:space:]]*:)' \
                    THEN (SELECT x FROM json_to_record(json_build_object('x', CAST(%1$s AS json))) AS r (x %2$s)) \
                    ELSE CAST(%1$s AS %2$s) END""".formatted(value, to.declared());
        }
        return super.convert(value, from, to);
    }

    /** PostgreSQL joins on IS NOT DISTINCT FROM by comparing every pair of rows. Arrays it can hash, and NULLs in them match. */
    @Override
    public String same(String one, String other, Column column) {
        Function<String, String> key = value -> {
            // Text is equal by its bytes already, and left as it is it can use an index.
            String plain = column.type().kind().isText() ? value : comparable(value, column.type());
            return column.nullable() ? "ARRAY[" + plain + "]" : plain;
        };
        return key.apply(one) + " = " + key.apply(other);
    }

    /** The files' values go into an identity column, as they would with COPY. */
    @Override
    public void insert(TableReference table, List<Column> columns, String query) {
        super.insert(table, columns, "OVERRIDING SYSTEM VALUE " + query);
    }

    /** A ctid alone repeats from one partition to the next. */
    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, String window) {
        return run("""
                DELETE FROM %1$s WHERE (tableoid, ctid) IN (SELECT part, place FROM \
                (SELECT tableoid AS part, ctid AS place, row_number() OVER (%2$s) AS n FROM %1$s AS t) AS ranked WHERE n > 1)""".formatted(nameOf(table), window));
    }

    @Override
    List<Comment> commentsOn(TableReference table) {
        return session.list("""
                SELECT a.attname, d.description FROM pg_description d
                LEFT JOIN pg_attribute a ON a.attrelid = d.objoid AND a.attnum = d.objsubid
                WHERE d.classoid = 'pg_class'::regclass AND d.objoid = to_regclass(?) ORDER BY d.objsubid""", row -> new Comment(row.getString(1), row.getString(2)), nameOf(table));
    }
}

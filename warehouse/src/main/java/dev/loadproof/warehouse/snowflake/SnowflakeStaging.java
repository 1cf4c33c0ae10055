package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Staging;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Local files go up through a stage, as CSV that the reader of the files writes. */
record SnowflakeStaging(Statements sql) implements Staging {
    private static final String OWN_CSV =
            "TYPE = CSV COMPRESSION = GZIP FIELD_OPTIONALLY_ENCLOSED_BY = '\"' ESCAPE_UNENCLOSED_FIELD = NONE NULL_IF = () EMPTY_FIELD_AS_NULL = TRUE BINARY_FORMAT = HEX ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE";

    /** A warehouse loads one file with one thread. Snowflake advises files of this size. */
    private static final String FILE_SIZE = "100MB";

    @Override
    public Optional<Source> remoteFiles(
            Writer writer, List<String> locations, ReadOptions options, TableReference beside, Warehouse scratch) {
        return locations.stream().anyMatch(FileRoots::isRemote)
                ? Optional.of(new RemoteFiles(writer, locations, options, beside, scratch))
                : Optional.empty();
    }
    /** Snowflake enforces only NOT NULL, which is checked as the files are read, and has no triggers. */
    @Override
    public TableRules rulesOf(TableReference table) {
        Namespace schema = Namespace.of(table);
        return () -> Set.copyOf(sql.session()
                .texts("SELECT COLUMN_NAME FROM " + schema.rowsIn("COLUMNS") + " AND TABLE_NAME = "
                        + SnowflakeSql.literal(table.table())
                        + " AND (COLUMN_DEFAULT IS NOT NULL OR IS_IDENTITY = 'YES')"));
    }

    /** A field 0 is appended to each row, so that a row of one NULL is not an empty line. */
    @Override
    public void fill(TableReference stage, Session reader, String rows, List<Column> columns) {
        // A table's own stage takes no statement to create, but COPY cannot parse JSON on the way from it.
        boolean parses =
                columns.stream().anyMatch(column -> column.type().kind().isStructured());
        String place = Namespace.of(stage).sql()
                + (parses ? "." + sql.quote(stage.table() + "_FILES") : ".%" + sql.quote(stage.table()));
        if (parses) {
            sql.run("CREATE OR REPLACE TEMPORARY STAGE " + place);
        }
        String location = SnowflakeSql.literal("@" + place);
        upload(reader, rows, columns, location);
        String values = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        columns.get(i).type().kind().isStructured() ? "PARSE_JSON($" + (i + 1) + ")" : "$" + (i + 1))
                .collect(joining(", "));
        // The caller checks the staged rows against the files, so what COPY has lost or changed is noticed there.
        String copy = "COPY INTO " + sql.nameOf(stage) + " FROM "
                + (parses ? "(SELECT " + values + " FROM " + location + ")" : location) + " FILE_FORMAT = (" + OWN_CSV
                + ") ON_ERROR = ABORT_STATEMENT PURGE = TRUE";
        CopyResult.of(sql, copy).forEach(CopyResult::requireWhole);
    }

    private void upload(Session reader, String rows, List<Column> columns, String location) {
        try (TemporaryFile folder = new TemporaryFile("rows")) {
            String put = "PUT "
                    + SnowflakeSql.literal("file://" + folder.path().toString().replace('\\', '/') + "/*") + " "
                    + location + " AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = GZIP OVERWRITE = TRUE";
            if (sql.onlyPlans(put)) {
                return;
            }
            String fields = columns.stream()
                    .map(column -> asInput(reader.dialect().quote(column.name()), column.type()))
                    .collect(joining(", "));
            reader.update("COPY (SELECT " + fields + ", 0 FROM (" + rows + ")) TO "
                    + reader.dialect().literal(folder.path().toString())
                    + " (FORMAT csv, HEADER false, COMPRESSION gzip, FILE_EXTENSION 'csv.gz', FILE_SIZE_BYTES '"
                    + FILE_SIZE + "')");
            if (!Set.copyOf(sql.session().list(put, row -> row.getString("status")))
                    .equals(Set.of("UPLOADED"))) {
                throw LoadproofException.unavailable(
                        "Snowflake did not take the upload of the staged rows. Check that this machine can reach the account's cloud storage.",
                        null);
            }
        }
    }

    @Override
    public String asInput(String value, ColumnType type) {
        return switch (type.kind()) {
            case FLOAT ->
                "CASE WHEN isnan(%1$s) THEN 'NaN' ELSE printf('%%.17g', CAST(%1$s AS DOUBLE)) END".formatted(value);
            case BINARY -> "hex(" + value + ")";
            case ZONED_TIMESTAMP -> "CAST(" + value + " AS VARCHAR) || ':00'";
            default -> value;
        };
    }

    @Override
    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
        if (valueType.kind() == Kind.TEXT && column.kind() == Kind.BINARY) {
            return Optional.of("NOT regexp_full_match(" + value + ", '([0-9A-Fa-f]{2})*')");
        }
        return valueType.kind().hasDate()
                ? Optional.of("NOT regexp_matches(CAST(" + value + " AS VARCHAR), '^\\d{4}-\\d\\d-\\d\\d( \\d|$)')")
                : Optional.empty();
    }

    @Override
    public String convert(String value, ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return value;
        }
        if (from.kind() == Kind.TEXT && to.kind() == Kind.BINARY) {
            return "TO_BINARY(" + value + ", 'HEX')";
        } else if (from.kind() == Kind.TEXT && SnowflakeTypes.isSpatial(to)) {
            return "TO_" + to.declared() + "(" + value + ")";
        } else if (from.kind() == Kind.TEXT && to.kind().isStructured()) {
            return "CAST(PARSE_JSON(" + value + ") AS " + to.declared() + ")";
        }
        return Staging.super.convert(
                from.kind().isExactNumber() && to.kind() == Kind.FLOAT ? "TO_VARCHAR(" + value + ")" : value, from, to);
    }
}

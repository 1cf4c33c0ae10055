package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Tags;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** DDL commits on Snowflake, so all of it runs before the rows change, and the transaction begins again after it. */
final class SnowflakeWriter extends Writer {
    private static final String OWN_CSV =
            "TYPE = CSV COMPRESSION = GZIP FIELD_OPTIONALLY_ENCLOSED_BY = '\"' ESCAPE_UNENCLOSED_FIELD = NONE NULL_IF = () EMPTY_FIELD_AS_NULL = TRUE BINARY_FORMAT = HEX";
    private final SnowflakeTags tags;

    SnowflakeWriter(Session session, List<String> governance) {
        super(session);
        tags = new SnowflakeTags(this, governance);
    }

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
        if (session.list(
                        "SELECT 1 FROM " + schema.informationSchema() + ".SCHEMATA WHERE SCHEMA_NAME = "
                                + Sql.literal(schema.schema()),
                        row -> 1)
                .isEmpty()) {
            run("CREATE SCHEMA IF NOT EXISTS " + schema.sql());
        }
    }
    /** A stage is private to the session. The rows for the proof must be seen by others, but need no fail-safe. */
    @Override
    public void createTable(TableReference table, List<Column> columns, List<String> primaryKey) {
        String kind = !Listing.OWN_SCHEMA.equalsIgnoreCase(table.schema())
                ? ""
                : table.table().startsWith("STAGE_") ? "OR REPLACE TEMPORARY " : "OR REPLACE TRANSIENT ";
        run("CREATE " + kind + "TABLE " + nameOf(table) + " " + definitionOf(columns, primaryKey));
    }

    @Override
    public Optional<Source> remoteFiles(
            List<String> locations, ReadOptions options, TableReference beside, Warehouse scratch) {
        return locations.stream().anyMatch(FileRoots::isRemote)
                ? Optional.of(new RemoteFiles(this, locations, options, beside, scratch))
                : Optional.empty();
    }
    /** A last field keeps a row of one NULL from being an empty line. */
    @Override
    public void fill(TableReference stage, Session duckDb, String rows, List<Column> columns) {
        String place = nameOf(stage.sibling(stage.table() + "_FILES"));
        run("CREATE OR REPLACE TEMPORARY STAGE " + place);
        try (TemporaryFile csv = new TemporaryFile("rows.csv.gz")) {
            String put = "PUT " + Sql.literal("file://" + csv.path().toString().replace('\\', '/')) + " "
                    + Sql.literal("@" + place) + " AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = GZIP OVERWRITE = TRUE";
            if (!onlyPlans(put)) {
                duckDb.update("COPY (SELECT "
                        + columns.stream()
                                .map(column -> asInput(duckDb.dialect().quote(column.name()), column.type()))
                                .collect(joining(", "))
                        + ", 0 FROM (" + rows + ")) TO "
                        + duckDb.dialect().literal(csv.path().toString())
                        + " (FORMAT csv, HEADER false, COMPRESSION gzip, USE_TMP_FILE false)");
                if (!session.list(put, row -> row.getString("status")).equals(List.of("UPLOADED"))) {
                    throw LoadproofException.unavailable(
                            "Snowflake did not take the upload of the staged rows. Check that this machine can reach the account's cloud storage.",
                            null);
                }
            }
        }
        String values = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        columns.get(i).type().kind().isStructured() ? "PARSE_JSON($" + (i + 1) + ")" : "$" + (i + 1))
                .collect(joining(", "));
        // The caller counts the staged rows, so one that COPY has lost is noticed there.
        CopyResult.of(
                        this,
                        "COPY INTO " + nameOf(stage) + " FROM (SELECT " + values + " FROM " + Sql.literal("@" + place)
                                + ") FILE_FORMAT = (" + OWN_CSV + ") ON_ERROR = ABORT_STATEMENT PURGE = TRUE")
                .forEach(CopyResult::requireWhole);
    }
    /** DuckDB SQL for a value as Snowflake reads it. */
    private static String asInput(String value, ColumnType type) {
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
        return valueType.kind().hasDate()
                ? Optional.of("NOT regexp_matches(CAST(" + value + " AS VARCHAR), '^\\d{4}-\\d\\d-\\d\\d( \\d|$)')")
                : Optional.empty();
    }

    @Override
    public String convert(String value, ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return value;
        }
        if (from.kind() == Kind.TEXT
                && (to.kind().isStructured() || to.kind() == Kind.BINARY || SnowflakeTypes.isSpatial(to))) {
            return to.kind() == Kind.BINARY
                    ? "TO_BINARY(" + value + ", 'UTF-8')"
                    : SnowflakeTypes.isSpatial(to)
                            ? "TO_" + to.declared() + "(" + value + ")"
                            : "CAST(PARSE_JSON(" + value + ") AS " + to.declared() + ")";
        }
        return super.convert(
                from.kind().isExactNumber() && to.kind() == Kind.FLOAT ? "TO_VARCHAR(" + value + ")" : value, from, to);
    }
    /** The table stays the same object, with its grants, tags, policies and history. */
    @Override
    public void replaceRows(TableReference table, List<Column> columns, String query) {
        run("INSERT OVERWRITE INTO " + nameOf(table) + " (" + namesOf(columns) + ") " + query);
    }
    /** The new table is built and tagged beside the old one, whose place it takes in one statement. */
    @Override
    public void recreate(
            TableReference table,
            List<Column> columns,
            List<String> primaryKey,
            List<Column> filled,
            String query,
            Consumer<TableReference> tagging) {
        TableReference fresh = table.sibling(table.table() + "_LOADPROOF_NEW");
        drop(fresh);
        createTable(fresh, columns, primaryKey);
        try {
            tagging.accept(fresh);
            insert(fresh, filled, query);
            run("CREATE OR REPLACE TABLE " + nameOf(table) + " CLONE " + nameOf(fresh) + " COPY GRANTS");
        } finally {
            drop(fresh);
        }
        lockAgain();
    }
    /** Rows have no id to delete them by, so the table is written again. */
    @Override
    public long deleteRepeats(TableReference table, List<Column> columns, String window) {
        String rank = " FROM " + nameOf(table) + " AS t QUALIFY row_number() OVER (" + window + ")";
        long repeats = query("SELECT count(*) FROM (SELECT 1" + rank + " > 1) AS r", row -> row.getLong(1)).stream()
                .findFirst()
                .orElse(0L);
        if (repeats == 0) {
            return 0;
        }
        if (!session.dialect()
                .catalog()
                .describe(session, List.of(table))
                .get(0)
                .maskedColumns()
                .isEmpty()) {
            throw LoadproofException.invalid(
                    table
                            + " has repeated keys and a masking policy, so writing it again could store the masks. Deduplicate it in a role that sees every value.");
        }
        replaceRows(table, columns, "SELECT " + namesOf(columns) + rank + " = 1");
        return repeats;
    }

    @Override
    public void lock(String ledgerTables, String tableName) {
        session.update(
                "MERGE INTO " + ledgerTables + " AS t USING (SELECT " + Sql.literal(tableName)
                        + " AS name) AS s ON t.table_name = s.name WHEN MATCHED THEN UPDATE SET attempts = t.attempts + 1 WHEN NOT MATCHED THEN INSERT (table_name, attempts) VALUES (s.name, 1)");
    }
    /** BEGIN does nothing within a transaction. */
    @Override
    public void lockAgain() {
        if (!isDryRun()) {
            session.update("BEGIN");
            locking.run();
        }
    }
    /** It goes with the session, and DDL now would commit half a load. */
    @Override
    public void dropWhenDone(TableReference table) {}

    @Override
    public Optional<String> commit() {
        session.commit();
        return session.context().queryIds().stream().reduce((earlier, later) -> later);
    }

    @Override
    public Tags tagsOf(TableReference table) {
        return tags.of(table);
    }

    @Override
    public void syncTags(TableReference table, Tags declared) {
        tags.sync(table, declared);
    }
}

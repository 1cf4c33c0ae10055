package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Files that only Snowflake can reach. It reads them into a private table in their own types, where they are checked. With expressions, those are the only columns. */
final class RemoteFiles implements Source {
    private static final int FILES_PER_STATEMENT = 1000;
    static final String PATH = "_LOADPROOF_PATH";
    static final String NUMBER = "_LOADPROOF_NUMBER";
    private final Writer writer;
    private final Session session;
    private final ReadOptions options;
    private final TableReference raw;
    private final Warehouse scratch;
    private final StageLocation location;
    private final Map<String, StageLocation.Listed> files = new LinkedHashMap<>();
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final Map<String, String> filesByColumn = new HashMap<>();
    private List<StageLocation.Listed> chosen = List.of();
    private String format = "";
    /** The columns of the private table, if COPY took every row into it. */
    private List<Column> readWhole = List.of();

    RemoteFiles(Writer writer, List<String> places, ReadOptions options, TableReference beside, Warehouse scratch) {
        this.writer = writer;
        this.session = writer.session();
        this.options = options;
        this.scratch = scratch;
        raw = beside.sibling(beside.table() + "0");
        if (places.size() > 1) {
            throw LoadproofException.invalid(
                    "A load takes one URL or stage path. Name their folder, or a pattern with *.");
        }
        options.roots().check(places.get(0));
        location = StageLocation.of(session, places.get(0), options.storageIntegration(), temporary("FILES"));
        location.list(session).forEach(file -> files.put(location.nameOf(file), file));
        if (files.isEmpty()) {
            throw LoadproofException.notFound(
                    places.get(0) + " holds no file. Check the path, and what the integration may list.");
        }
    }

    private String temporary(String kind) {
        return writer.nameOf(raw.sibling(raw.table() + "_" + kind));
    }

    @Override
    public Map<String, String> checksums() {
        Map<String, String> checksums = earlierChecksums();
        location.checksumsOfContent(session, List.copyOf(files.values()), temporary("LINES"))
                .forEach((file, checksum) -> checksums.put(location.nameOf(file), checksum));
        return checksums;
    }

    @Override
    public Map<String, String> earlierChecksums() {
        Map<String, String> checksums = new LinkedHashMap<>();
        files.forEach((name, file) -> checksums.put(name, file.checksum()));
        return checksums;
    }

    @Override
    public void choose(List<String> paths) {
        chosen = paths.stream().map(path -> requireNonNull(files.get(path))).toList();
        Map<String, String> expressions = options.expressions();
        format = StageFormat.named(
                session, options.fileFormat(), chosen.get(0).path(), expressions.isEmpty(), temporary("FORMAT"));
        if (!expressions.isEmpty()) {
            String select = expressions.entrySet().stream()
                    .map(column -> "(" + column.getValue() + ") AS " + SnowflakeSql.name(column.getKey()))
                    .collect(joining(", "));
            session.describeQuery("SELECT " + select + " FROM "
                            + location.sql(chosen.get(0).path()) + " (FILE_FORMAT => " + SnowflakeSql.literal(format)
                            + ")")
                    .forEach(column -> types.put(column.name(), column.type()));
            return;
        }
        for (List<StageLocation.Listed> batch : batches()) {
            session.forEach(
                    "SELECT COLUMN_NAME, TYPE, FILENAMES FROM TABLE(INFER_SCHEMA(LOCATION => " + location.beforeFiles()
                            + ", FILE_FORMAT => " + SnowflakeSql.literal(format) + ", FILES => " + location.files(batch)
                            + ")) ORDER BY ORDER_ID",
                    row -> {
                        ColumnType type = widened(SnowflakeTypes.parse(row.getString(2)));
                        types.merge(row.getString(1), type, RemoteFiles::holdingBoth);
                        filesByColumn.merge(row.getString(1), row.getString(3), String::concat);
                    });
        }
    }

    private List<List<StageLocation.Listed>> batches() {
        return Catalog.inBatches(chosen, FILES_PER_STATEMENT);
    }
    /** Numbers are sized to the values seen, and a later file may have larger ones. */
    private static ColumnType widened(ColumnType type) {
        return type.kind() == Kind.DECIMAL ? SnowflakeTypes.of("NUMBER", 38, type.scale(), -1) : type;
    }

    private static ColumnType holdingBoth(ColumnType one, ColumnType other) {
        return one.kind() != other.kind()
                ? SnowflakeTypes.parse("VARCHAR")
                : one.scale() >= other.scale() ? one : other;
    }

    @Override
    public List<String> names() {
        return List.copyOf(types.keySet());
    }
    /** INFER_SCHEMA cuts long lists of files short, so a file that is in none of them is taken to have every column. */
    @Override
    public List<String> namesIn(String path) {
        String name = new File(path).getName();
        List<String> own = names().stream()
                .filter(column -> filesByColumn.getOrDefault(column, name).contains(name))
                .toList();
        return own.isEmpty() ? names() : own;
    }

    @Override
    public List<ColumnType> typesToCreate(List<String> names) {
        Set<String> zoned = withOffsets(names.stream()
                .filter(name -> options.expressions().isEmpty()
                        && requireNonNull(types.get(name)).kind() == Kind.TIMESTAMP)
                .toList());
        return names.stream()
                .map(name ->
                        zoned.contains(name) ? SnowflakeTypes.parse("TIMESTAMP_TZ") : requireNonNull(types.get(name)))
                .toList();
    }

    /** Judged by the types that Snowflake infers, in which a number always has room for 38 digits. */
    @Override
    public Map<Column, ColumnType> outgrown(Map<String, Column> destinations, Predicate<Column> mayGrow) {
        Map<Column, ColumnType> needed = new LinkedHashMap<>();
        destinations.forEach((name, to) -> {
            ColumnType type = requireNonNull(types.get(name));
            if (mayGrow.test(to) && type.scale() > to.type().scale()) {
                needed.put(to, typesToCreate(List.of(name)).get(0));
            }
        });
        return needed;
    }

    /** Every timestamp is inferred as one without a zone, so only its text tells. */
    private Set<String> withOffsets(List<String> timestamps) {
        Set<String> zoned = new HashSet<>();
        if (!timestamps.isEmpty()) {
            copyIntoRaw(timestamps.stream()
                    .map(name -> new Column(name, SnowflakeTypes.parse("VARCHAR"), true))
                    .toList());
            String counts = timestamps.stream()
                    .map(name -> "COUNT_IF(REGEXP_LIKE(" + SnowflakeSql.name(name)
                            + ", '.*[0-9]:[0-9:.]+ ?([AP]M ?)?(Z|UTC|GMT|[-+][0-9:]+).*'))")
                    .collect(joining(", "));
            writer.sql().query("SELECT " + counts + " FROM " + writer.nameOf(raw), row -> {
                for (int i = 0; i < timestamps.size(); i++) {
                    if (row.getLong(i + 1) > 0) {
                        zoned.add(timestamps.get(i));
                    }
                }
                return zoned;
            });
        }
        return zoned;
    }

    private List<CopyResult> copyIntoRaw(List<Column> read) {
        List<Column> rawColumns = new ArrayList<>(read);
        rawColumns.add(new Column(PATH, SnowflakeTypes.parse("VARCHAR"), true));
        rawColumns.add(new Column(NUMBER, SnowflakeTypes.parse("NUMBER"), true));
        writer.tables().create(raw, rawColumns, List.of());
        return batches().stream().flatMap(batch -> copy(read, batch).stream()).toList();
    }

    @Override
    public Staged stage(TableReference stage, Map<String, Column> destinations, boolean numbered) {
        List<Column> read = new ArrayList<>();
        destinations.forEach((name, to) ->
                read.add(new Column(name, readAs(requireNonNull(types.get(name)), to.type()), true)));
        List<Column> loaded = List.copyOf(destinations.values());
        Set<Column> copiedColumns = new LinkedHashSet<>(read);
        Optional<String> deletes = options.deletes()
                .map(condition -> overRaw(condition, name -> {
                    if (!destinations.containsKey(name)) {
                        copiedColumns.add(new Column(name, requireNonNull(types.get(name)), true));
                    }
                }));
        List<CopyResult> copied = copyIntoRaw(List.copyOf(copiedColumns));
        if (!writer.sql().isDryRun() && copied.size() != chosen.size()) {
            throw LoadproofException.invalid("Snowflake's COPY read " + copied.size() + " of " + chosen.size()
                    + " files. Check that they are all still there.");
        }
        readWhole = copied.stream().allMatch(file -> file.loaded() == file.parsed())
                ? List.copyOf(copiedColumns)
                : List.of();
        RemoteRejects rejects = new RemoteRejects(writer, chosen, read, loaded, deletes);
        Staged counts = rejects.collect(copied, raw, options.rejects(), scratch);
        List<Column> columns = loaded.stream()
                .map(column -> new Column(column.name(), column.type(), true))
                .toList();
        List<Column> all = new ArrayList<>(Source.withPosition(writer, columns, numbered));
        deletes.ifPresent(any -> all.add(Source.deletesColumn(writer)));
        List<String> cases = writer.sql()
                .query(
                        "SELECT DISTINCT " + PATH + " FROM " + writer.nameOf(raw),
                        row -> " WHEN " + SnowflakeSql.literal(row.getString(1)) + " THEN "
                                + rejects.indexOf(row.getString(1)));
        String file = "CASE " + PATH + " WHEN '' THEN 0" + String.join("", cases) + " END";
        writer.tables().create(stage, all, List.of());
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + writer.nameOf(raw));
        for (int i = 0; i < read.size(); i++) {
            select.add(new RemoteValue(read.get(i), loaded.get(i)).converted());
        }
        if (numbered) {
            select.add(file).add(NUMBER);
        }
        deletes.ifPresent(select::add);
        long rows = writer.rows().insert(stage, all, select + " WHERE " + rejects.fault() + " IS NULL");
        return new Staged(columns, counts.parsed(), counts.rejected()).holding(rows, writer);
    }
    /** The files' columns keep their case in the private table, so the user's SQL gets them in quotes. */
    private String overRaw(String sql, Consumer<String> whenNamed) {
        Names<String> known = Names.of(types.keySet());
        return SqlText.withNames(
                sql,
                word -> known.find(word).map(name -> {
                    whenNamed.accept(name);
                    return SnowflakeSql.name(name);
                }));
    }

    /** Nothing says whether COPY and a query agree on JSON's null, so structures are left to a second COPY. */
    @Override
    public Optional<Boolean> agreesWithAQuery(Predicate<String> isCompared) {
        List<Column> columns = readWhole.stream()
                .filter(column -> isCompared.test(column.name()))
                .toList();
        boolean byName = options.expressions().isEmpty();
        if (columns.isEmpty()
                || columns.stream().anyMatch(column -> column.type().kind().isStructured())
                || (byName && options.fileFormat() != null)) {
            return Optional.empty();
        }
        StageQuery query = new StageQuery(session, location, chosen);
        String total = "SELECT count(*), "
                + new SnowflakeValues()
                        .nativeTotal(columns.stream()
                                .map(column -> Operand.of(SnowflakeSql.name(column.name()), column.type()))
                                .toList())
                + " FROM ";
        return SnowflakeErrors.ifAllowed(() -> (byName
                                ? query.byName(columns, types.size(), temporary("ROWS"))
                                : query.computing(columns, options.expressions(), format))
                        .map(rows -> session.list(
                                total + writer.nameOf(raw) + " UNION ALL " + total + "(" + rows + ") q",
                                row -> row.getLong(1) + " " + row.getString(2))))
                .flatMap(totals -> totals)
                .map(totals -> totals.get(0).equals(totals.get(1)));
    }

    /** Every timestamp is inferred as one without a zone, 007 as a number, and a decimal at a scale that COPY rounds to. */
    private ColumnType readAs(ColumnType inferred, ColumnType destination) {
        return !options.expressions().isEmpty()
                ? inferred
                : destination.kind().isText()
                                || (destination.kind().isNumberOrBoolean()
                                        && inferred.kind() == Kind.DECIMAL
                                        && options.deleteWhen() == null)
                        ? SnowflakeTypes.parse("VARCHAR")
                        : destination.kind().hasDate() && inferred.kind() == Kind.TIMESTAMP
                                ? SnowflakeTypes.parse("TIMESTAMP_TZ")
                                : inferred;
    }

    private List<CopyResult> copy(List<Column> read, List<StageLocation.Listed> batch) {
        String rest = " FILES = " + location.files(batch) + " FILE_FORMAT = (FORMAT_NAME = "
                + SnowflakeSql.literal(format) + ") ON_ERROR = CONTINUE FORCE = TRUE";
        String into = "COPY INTO " + writer.nameOf(raw) + " FROM ";
        if (options.expressions().isEmpty()) {
            return CopyResult.of(
                    writer.sql(),
                    into + location.beforeFiles() + rest + " MATCH_BY_COLUMN_NAME = CASE_SENSITIVE INCLUDE_METADATA = ("
                            + PATH + " = METADATA$FILENAME, " + NUMBER + " = METADATA$FILE_ROW_NUMBER)");
        }
        String select = read.stream()
                .map(column -> requireNonNull(options.expressions().get(column.name())))
                .collect(joining(", ", "SELECT ", ", METADATA$FILENAME, METADATA$FILE_ROW_NUMBER FROM "));
        return SnowflakeErrors.ifAllowed(
                        () -> CopyResult.of(writer.sql(), into + "(" + select + location.beforeFiles() + ")" + rest))
                .orElseGet(
                        () -> batch.stream().map(file -> insert(select, file)).toList());
    }

    /** COPY takes only some functions. A query takes all, but cannot go on after a row that makes one of them fail. */
    private CopyResult insert(String select, StageLocation.Listed file) {
        long rows = writer.sql().run("INSERT INTO " + writer.nameOf(raw) + " " + select + location.only(file, format));
        return new CopyResult(file.name(), "LOADED", rows, rows, null, null, null);
    }

    @Override
    public List<String> notes() {
        return List.of("Snowflake read these files, so the proof compares the table with its reading of them.");
    }

    @Override
    public void close() {}
}

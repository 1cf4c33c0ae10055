package dev.loadproof.files.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.FileRows;
import dev.loadproof.files.FileSet;
import dev.loadproof.files.FileTable;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Refusal;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files on this machine. DuckDB reads and checks them, whichever engine they go into. */
public final class LocalFiles implements Source {
    private final Writer writer;
    private final ReadOptions options;
    private final Warehouse scratch;
    private final Warehouse duckDb;
    private final Expressions expressions;
    private final Map<String, Path> files = new LinkedHashMap<>();
    private final List<Refusal> refused = new ArrayList<>();
    private @Nullable TemporaryFile records;
    private List<String> chosen = List.of();
    private @Nullable FileTable table;

    /** By the types that they face. Reading them can take a copy of the files. */
    private final Map<Map<String, ColumnType>, Expressions.Rows> readings = new HashMap<>();

    public LocalFiles(Writer writer, List<String> locations, ReadOptions options, Warehouse scratch) {
        this.writer = writer;
        this.options = options;
        this.scratch = scratch;
        duckDb = writer.session().engine().readsLocalFiles() ? writer.session().warehouse() : scratch;
        expressions = Expressions.of(options, duckDb);
        if (options.records() == null) {
            FileSet.expand(new FileReference(locations), options.roots())
                    .forEach(file -> files.put(file.toString(), file));
            if (files.containsValue(options.rejects())) {
                throw LoadproofException.invalid(options.rejects()
                        + " is being loaded, and the rejects would replace it. Name another file with --rejects.");
            }
            return;
        }
        records = new TemporaryFile("records.json");
        try {
            files.put(FileSet.RECORDS, Files.writeString(records.path(), options.records()));
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    @Override
    public Map<String, String> checksums() {
        Map<String, String> checksums = new LinkedHashMap<>();
        files.forEach((name, file) -> checksums.put(name, FileSet.checksum(file)));
        return checksums;
    }

    @Override
    public void choose(List<String> paths) {
        chosen = paths;
        try (Session session = duckDb.read()) {
            table = FileTable.open(session, paths.stream().map(this::fileAt).toList(), options.csv());
        }
    }

    @Override
    public void pairWith(List<Column> columns, boolean isCaseSensitive) {
        table().pairWith(columns, isCaseSensitive);
    }

    private Path fileAt(String path) {
        return requireNonNull(files.get(path));
    }

    private FileTable table() {
        return requireNonNull(table);
    }

    @Override
    public List<String> names() {
        return withComputed(table().names());
    }
    /** An empty JSON file names no column, and lacks none. */
    @Override
    public List<String> namesIn(String path) {
        List<String> own = table().namesIn(fileAt(path));
        return own.isEmpty() && table().rowsIn(fileAt(path)) == 0 ? names() : withComputed(own);
    }

    private List<String> withComputed(List<String> own) {
        Names<String> computed = Names.of(options.expressions().keySet());
        Stream<String> spelled = own.stream().map(name -> computed.find(name).orElse(name));
        return Stream.concat(spelled, options.expressions().keySet().stream())
                .distinct()
                .toList();
    }

    @Override
    public List<ColumnType> typesToCreate(List<String> names) {
        Map<String, ColumnType> types = new HashMap<>();
        table().columnsToCreate(name -> names.contains(name) && !expressions.has(name))
                .forEach(column -> types.put(column.name(), column.type()));
        if (names.stream().anyMatch(expressions::has)) {

            expressions.over(table(), Map.copyOf(types)).computed().fields().stream()
                    .map(FileRows.Field::column)
                    .filter(column -> expressions.has(column.name()))
                    .forEach(column -> types.put(column.name(), column.type()));
        }
        return names.stream()
                .map(name -> writer.tables().typeFor(requireNonNull(types.get(name))))
                .toList();
    }

    private Expressions.Rows rowsFacing(Map<String, Column> destinations) {
        Map<String, ColumnType> facing = new HashMap<>();
        destinations.forEach((name, column) -> facing.put(name, column.type()));
        return readings.computeIfAbsent(facing, types -> expressions.over(table(), types));
    }

    private static Names<FileRows.Field> fieldsOf(FileRows rows) {
        return new Names<>(rows.fields(), field -> field.column().name());
    }

    @Override
    public Map<Column, ColumnType> outgrown(Map<String, Column> destinations, Predicate<Column> mayGrow) {
        FileRows rows = rowsFacing(destinations).computed();
        Names<FileRows.Field> fields = fieldsOf(rows);
        Map<Column, ColumnType> needed = new LinkedHashMap<>();
        try (Session reader = duckDb.read(writer.session().context())) {
            destinations.forEach((name, to) -> {
                if (mayGrow.test(to)) {
                    Excess.typeOf(fields.find(name).orElseThrow(), to, options.zone(), reader, rows)
                            .ifPresent(type -> needed.put(to, type));
                }
            });
        }
        return needed;
    }

    @Override
    public Staged stage(TableReference stage, Map<String, Column> destinations, boolean numbered) {
        FileRows rows = rowsFacing(destinations).computed();
        Names<FileRows.Field> fields = fieldsOf(rows);
        Optional<FileRows.Field> deletes = fields.find(Expressions.DELETES);
        // Only a session that begins after this question can use the hash.
        boolean sharesHash = !writer.session().engine().readsLocalFiles()
                && hasSharedHash(writer.values())
                && hasSharedHash(duckDb.dialect().values());
        try (Session reader = duckDb.read(writer.session().context())) {
            List<ColumnConversion> conversions = new ArrayList<>();
            destinations.forEach((name, to) -> conversions.add(conversionOf(
                    fields.find(name).orElseThrow(),
                    to,
                    deletes.map(FileRows.Field::value).orElse(null),
                    reader,
                    rows)));
            deletes.ifPresent(
                    flag -> conversions.add(conversionOf(flag, Source.deletesColumn(writer), null, reader, rows)));
            List<ColumnConversion.Fault> faults = new ArrayList<>();
            if (hasFaults(conversions, reader, rows)) {
                conversions.replaceAll(each -> isOwnExport(each, reader, rows) ? each.asPrinted() : each);
                conversions.forEach(each -> faults.addAll(each.faults()));
            }
            BadRows bad = new BadRows(
                    rows,
                    faults,
                    refused,
                    chosen,
                    options,
                    new RejectedRows(
                            table(),
                            chosen.stream().map(this::fileAt).toList(),
                            rowsFacing(destinations).own(),
                            writer.staging()));
            List<Long> rejected = bad.handle(reader, scratch, writer.sql().isDryRun());
            List<Column> columns = conversions.stream()
                    .map(conversion -> conversion.stagedAs(writer.tables()))
                    .toList();
            List<Column> all = Source.withPosition(writer, columns, numbered);
            List<String> values = Stream.concat(
                            conversions.stream().map(ColumnConversion::value), Stream.of(FileRows.FILE, FileRows.ROW))
                    .toList();
            writer.tables().create(stage, all, List.of());
            boolean anyRejected = rejected.stream().anyMatch(count -> count > 0);
            String good = rows.from() + (anyRejected ? " WHERE " + bad.fault() + " IS NULL" : "");
            String select = IntStream.range(0, all.size())
                    .mapToObj(i -> values.get(i) + " AS "
                            + reader.dialect().quote(all.get(i).name()))
                    .collect(joining(", ", "SELECT ", " FROM " + good));
            writer.staging().fill(stage, reader, select, all);
            long arrived = requireArrival(conversions, reader, good, stage, sharesHash);
            List<Long> parsed =
                    chosen.stream().map(this::fileAt).map(table()::rowsIn).toList();
            return new Staged(columns.subList(0, destinations.size()), parsed, rejected).holding(arrived, writer);
        }
    }

    private static boolean hasSharedHash(ValueSql sql) {
        return sql.hashes().flatMap(HashSql::shared).isPresent();
    }

    /** Where the warehouse itself reads the files and converts nothing, the stage is their rows as they were read. Returns their number. */
    private long requireArrival(
            List<ColumnConversion> conversions, Session reader, String rows, TableReference stage, boolean sharesHash) {
        boolean readsItself = writer.session().engine().readsLocalFiles();
        if (writer.sql().isDryRun()
                || (readsItself
                        && conversions.stream()
                                .allMatch(each -> each.arrival(writer).isUntouched(each.value())))) {
            return writer.sql().count(writer.nameOf(stage));
        }
        // The session that evaluated an expression gives it the same now() again.
        return new Arrival(
                        conversions.stream().map(each -> each.arrival(writer)).toList(),
                        readsItself ? writer.session() : reader,
                        rows,
                        writer.session(),
                        writer.nameOf(stage),
                        sharesHash)
                .require();
    }

    private static boolean hasFaults(List<ColumnConversion> conversions, Session reader, FileRows rows) {
        String cases = conversions.stream()
                .flatMap(each -> each.faults().stream())
                .map(fault -> " WHEN " + fault.condition() + " THEN 1")
                .collect(joining());
        return !cases.isEmpty()
                && !reader.texts("SELECT 1 FROM " + rows.from() + " WHERE CASE" + cases + " END IS NOT NULL LIMIT 1")
                        .isEmpty();
    }

    /** $1,234.50 or 24:00:00 is no number or time to us, but equals the column's value as text, as in a comparison. */
    private boolean isOwnExport(ColumnConversion conversion, Session reader, FileRows rows) {
        ColumnType to = conversion.destination().type();
        return (to.kind().isNumberOrBoolean() || to.kind().hasDate() || to.kind() == Kind.TIME)
                && !expressions.has(conversion.field().column().name())
                && hasFaults(List.of(conversion), reader, rows)
                && Probe.isOwnExport(conversion.field(), to, writer.staging(), reader, rows.from());
    }

    @Override
    public void refuse(List<Refusal> rows) {
        refused.addAll(rows);
        if (options.rejects() != null && refused.size() > Refusal.MOST) {
            throw LoadproofException.invalid("The table refuses more than " + Refusal.MOST + " rows; the first "
                    + refused.get(0).words() + ". Check that these are the right files, or use load merge.");
        }
    }

    private ColumnConversion conversionOf(
            FileRows.Field field, Column destination, @Nullable String deletes, Session reader, FileRows rows) {
        ColumnConversion conversion =
                new ColumnConversion(field, destination, reader.dialect(), options.zone(), deletes);
        writer.staging()
                .refusal(conversion.value(), conversion.type(), destination.type())
                .ifPresent(conversion::refuse);
        if (conversion.type().kind() == Kind.TEXT && !writer.sql().isDryRun()) {
            writer.staging()
                    .parserOf(destination.type())
                    .ifPresent(
                            parser -> Probe.refuseMisfits(conversion, writer.staging(), parser, reader, rows.from()));
        }
        return conversion;
    }

    @Override
    public List<String> notes() {
        return table == null ? List.of() : table.notes();
    }

    @Override
    public void close() {
        if (table != null) {
            table.close();
        }
        if (records != null) {
            records.close();
        }
    }
}

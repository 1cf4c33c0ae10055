package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** CSV or JSON files, typed from all their rows. */
final class TextTable implements FileContents {
    private static final int MOST_NOTES = 20;

    private final Warehouse warehouse;
    private final CsvOptions options;
    private final List<TemporaryFile> copies = new ArrayList<>();
    private List<ScannedFile> files;
    private List<TextColumn> columns;
    private List<String> namesByPosition = List.of();
    private List<String> typingNotes = List.of();
    private List<Reading> lastReadings = List.of();

    TextTable(Warehouse warehouse, List<Path> paths, CsvOptions options) {
        this.warehouse = warehouse;
        this.options = options;
        files = paths.stream().map(path -> ScannedFile.of(path, options)).toList();
        columns = columnsOfFiles();
        if (columns.size() > Limits.COLUMNS) {
            throw Limits.tooManyColumns(files.get(0).name() + ", with the other files,");
        }
        if (columns.isEmpty()) {
            refuseBrokenRows();
        }
    }

    private List<TextColumn> columnsOfFiles() {
        Map<String, List<FileColumn>> byName = new LinkedHashMap<>();
        for (ScannedFile file : files) {
            file.positions().forEach((written, position) -> {
                String name = position < namesByPosition.size() ? namesByPosition.get(position) : written;
                byName.computeIfAbsent(Names.fold(written), folded -> new ArrayList<>())
                        .add(new FileColumn(file, name, position));
            });
        }
        return byName.values().stream()
                .map(parts -> new TextColumn(parts, options))
                .toList();
    }

    /** Gives files without a header these names, in their order. */
    void nameByPosition(List<String> names) {
        if (files.get(0).source() instanceof CsvFile csv && !csv.hasHeader()) {
            namesByPosition = names;
            columns = columnsOfFiles();
        }
    }

    /** Reads the records of any rejects file in place of its lines. */
    void unpackRejects() {
        List<ScannedFile> unpacked =
                files.stream().map(file -> file.unpacked(options)).toList();
        if (!unpacked.equals(files)) {
            files = unpacked;
            columns = columnsOfFiles();
            if (columns.isEmpty()) {
                refuseBrokenRows();
            }
        }
    }

    /** As of the rows last asked for. */
    Conventions conventionsOf(Path path) {
        ScannedFile file = scanned(path);
        Map<String, Character> marks = new LinkedHashMap<>();
        Map<String, CsvOptions.DateOrder> orders = new LinkedHashMap<>();
        List<String> header =
                new ArrayList<>(Collections.nCopies(file.source().names.size(), ""));
        for (int i = 0; i < columns.size(); i++) {
            TextColumn column = columns.get(i);
            Kind kind = lastReadings.get(i).type().kind();
            column.in(file).ifPresent(part -> {
                header.set(part.position(), column.name());
                AmbiguityCount votes = part.profile().orders;
                if (kind.hasDate() && votes.first + votes.second + votes.either > 0) {
                    orders.put(column.name(), part.dateOrder(options, column.parts()));
                } else if (kind.isExactNumber() || kind == Kind.FLOAT) {
                    char mark = part.decimalMark(options, column.parts());
                    if (mark == ',' || part.profile().hasAmbiguousComma) {
                        marks.put(column.name(), mark);
                    }
                }
            });
        }
        return file.source() instanceof RejectsFile rejects
                ? rejects.conventions()
                : new Conventions(
                        marks, orders, file.source() instanceof CsvFile csv ? csv.linesOf(header) : null, Map.of());
    }

    List<TextColumn> columns() {
        return columns;
    }

    @Override
    public FileRows rowsFacing(List<Column> counterparts, Map<String, String> renames) {
        refuseBrokenRows();
        if (columns.isEmpty() && !counterparts.isEmpty()) {
            return nullsOf(counterparts);
        }
        List<Reading> readings = readingsFacing(counterparts, renames);
        FileRows rows = rowsAs(readings);
        // A field that is not of its counterpart's type must show as a difference, so its column is compared as text.
        List<Reading> fitting = new ArrayList<>(readings);
        for (int i = 0; i < columns.size(); i++) {
            boolean lacksZones =
                    columns.get(i).mixesZones() && readings.get(i).type().kind().hasDate();
            if (lacksZones || rows.fields().get(i).misfit() != null) {
                fitting.set(i, Reading.TEXT);
            }
        }
        return comparable(fitting.equals(readings) ? rows : rowsAs(fitting));
    }

    /** A JSON file that is empty, or holds only empty objects, names no columns. So it takes the counterpart's. */
    private FileRows nullsOf(List<Column> counterparts) {
        String nothing = "CAST(NULL AS VARCHAR)";
        List<FileRows.Field> fields = counterparts.stream()
                .map(column -> new FileRows.Field(
                        new Column(column.name(), Reading.TEXT.type(), true), nothing, nothing, null, -1))
                .toList();
        return new FileRows(rowsAs(List.of()).from(), fields, false);
    }

    FileRows comparable(FileRows rows) {
        if (rows.fields().isEmpty()) {
            throw LoadproofException.invalid(
                    files.get(0).name() + " is empty, so it has no columns to compare. Check the export.");
        }
        for (TextColumn column : columns) {
            for (ScannedFile file : files) {
                if (!column.isFromJson()
                        && column.parts().size() < files.size()
                        && !file.positions().isEmpty()
                        && column.in(file).isEmpty()) {
                    throw LoadproofException.invalid(
                            column.parts().get(0).file().name() + " has the column \"" + column.name() + "\", but "
                                    + file.name() + " has not. Take the files separately.");
                }
            }
        }
        return rows;
    }

    void refuseBrokenRows() {
        files.stream().flatMap(file -> file.firstProblem().stream()).findFirst().ifPresent(problem -> {
            throw LoadproofException.invalid(problem + " Correct the line"
                    + (files.get(0).source() instanceof CsvFile
                            ? ", or pass --separator or --skip-rows if the header was misread."
                            : "."));
        });
    }

    @Override
    public FileRows rows(List<Column> destinations) {
        List<Reading> readings = readingsFacing(destinations, Map.of());
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).mixesZones() && readings.get(i).type().kind().hasDate()) {
                throw LoadproofException.invalid(
                        "Only some times in the column \"" + columns.get(i).name()
                                + "\" have an offset, and no zone can be assumed for the others. Give each one, or convert them with --column.");
            }
        }
        return rowsAs(readings);
    }

    private List<Reading> readingsFacing(List<Column> counterparts, Map<String, String> renames) {
        Names<Column> byName = new Names<>(counterparts, Column::name);
        Map<String, ColumnType> paired = new HashMap<>();
        Names.pairUp(names(), counterparts.stream().map(Column::name).toList(), renames)
                .forEach((name, other) ->
                        paired.put(name, byName.find(other).orElseThrow().type()));
        for (TextColumn column : columns) {
            ColumnType other = paired.get(column.name());
            Kind kind = other == null || column.isDeclaredText() ? Kind.TEXT : other.kind();
            if ((kind.isNumberOrBoolean() || kind.hasDate() || kind == Kind.TIME)
                    && column.any(profile -> !profile.isComplete())) {
                files = files.stream().map(ScannedFile::thoroughly).toList();
                columns = columnsOfFiles();
                break;
            }
        }
        return columns.stream()
                .map(column -> Optional.ofNullable(paired.get(column.name()))
                        .map(column::facing)
                        .orElseGet(column::inferred))
                .toList();
    }

    FileRows rowsAs(List<Reading> readings) {
        lastReadings = readings;
        Optional<String> inPlace =
                readings.stream().allMatch(reading -> reading.respellers().isEmpty())
                        ? CsvSql.inPlace(warehouse.dialect(), files, columns)
                        : Optional.empty();
        CleanCopy copy = inPlace.isPresent() ? null : new CleanCopy(files, columns, readings, newCopy());
        List<FileRows.Field> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Reading reading = readings.get(i);
            String spelled = reading.respellers().isEmpty() ? CsvSql.raw(i) : CsvSql.respelled(i);
            boolean hasMisfits = copy != null && copy.hasMisfits(i);
            fields.add(new FileRows.Field(
                    new Column(columns.get(i).name(), reading.type(), true),
                    CsvSql.raw(i),
                    reading.valueOf(hasMisfits ? "nullif(" + spelled + ", '" + Reading.MISFIT + "')" : spelled),
                    hasMisfits ? "(" + spelled + " IS NOT DISTINCT FROM '" + Reading.MISFIT + "')" : null,
                    reading.wholeDigits()));
        }

        return new FileRows(
                copy == null ? inPlace.orElseThrow() : copy.from(warehouse.dialect()),
                fields,
                files.stream().anyMatch(file -> file.firstProblem().isPresent()));
    }

    private TemporaryFile newCopy() {
        TemporaryFile copy = new TemporaryFile("rows.csv");
        copies.add(copy);
        return copy;
    }

    @Override
    public List<String> names() {
        return columns.stream().map(TextColumn::name).toList();
    }

    @Override
    public List<String> namesIn(Path file) {
        ScannedFile scanned = scanned(file);
        return columns.stream()
                .filter(column -> column.in(scanned).isPresent())
                .map(TextColumn::name)
                .toList();
    }

    @Override
    public List<String> spellingsIn(Path file) {
        ScannedFile scanned = scanned(file);
        return Stream.concat(
                        columns.stream()
                                .flatMap(column -> column.in(scanned).stream())
                                .map(FileColumn::name),
                        scanned.source().otherSpellings.values().stream())
                .toList();
    }

    @Override
    public long rowsIn(Path file) {
        return scanned(file).rows();
    }

    private ScannedFile scanned(Path path) {
        return files.stream()
                .filter(file -> file.source().text.file().equals(path))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<Column> columnsToCreate(Predicate<String> wanted) {
        List<TextColumn> chosen =
                columns.stream().filter(column -> wanted.test(column.name())).toList();
        typingNotes = chosen.stream()
                .flatMap(column -> column.whyNotNumbers().stream())
                .toList();
        return chosen.stream()
                .map(column -> new Column(column.name(), column.typeToCreate(), true))
                .toList();
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (ScannedFile file : files) {
            List<String> found = new ArrayList<>(file.source().notes());
            Charset encoding = file.source().text.encoding();
            if (options.encoding() == null && !encoding.equals(UTF_8)) {
                found.add(0, "the encoding is " + encoding + " (--encoding)");
            }
            if (!found.isEmpty()) {
                notes.add(file.name() + ": " + String.join("; ", found) + ".");
            }
        }
        lastReadings.forEach(reading -> notes.addAll(reading.notes()));
        notes.addAll(typingNotes);
        int more = notes.size() - MOST_NOTES;
        if (more > 0) {
            notes.subList(MOST_NOTES, notes.size()).clear();
            notes.add("There are " + more + " more notes on how the files were read.");
        }
        return notes;
    }

    Optional<Charset> assumedEncoding() {
        return files.stream()
                .flatMap(file -> file.source().text.assumedEncoding().stream())
                .findFirst();
    }

    @Override
    public void close() {
        copies.forEach(TemporaryFile::close);
    }
}

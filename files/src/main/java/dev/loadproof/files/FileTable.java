package dev.loadproof.files;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Files read as one table: their own columns, then those of their name=value folders. Columns pair by name, so their
 * order may differ from file to file.
 */
public final class FileTable implements AutoCloseable {
    private final Warehouse warehouse;
    private final List<Path> files;
    private final FileContents contents;
    private final FolderColumns folders;

    private FileTable(Session duckDb, List<Path> files, CsvOptions options, FileContents contents) {
        this.warehouse = duckDb.warehouse();
        this.files = files;
        this.contents = contents;
        try {
            folders = new FolderColumns(duckDb, files, contents, options);
        } catch (LoadproofException e) {
            contents.close();
            throw e;
        }
    }

    /** Looks at all the rows of text files, or at the structure of Parquet files through a session on any DuckDB. */
    public static FileTable open(Session duckDb, List<Path> files, CsvOptions options) {
        List<CsvOptions.Format> formats =
                files.stream().map(file -> FileFormat.of(file, options)).toList();
        for (int i = 1; i < files.size(); i++) {
            if (formats.get(i) != formats.get(0)) {
                throw LoadproofException.invalid(
                        FoundPath.nameOf(files.get(0)) + " and " + FoundPath.nameOf(files.get(i))
                                + " are in different formats. Take CSV, JSON and Parquet files separately.");
            }
        }
        return new FileTable(
                duckDb,
                files,
                options,
                formats.get(0) == CsvOptions.Format.PARQUET
                        ? new ParquetTable(duckDb, files)
                        : new TextTable(duckDb.warehouse(), files, options));
    }

    /**
     * The source's rows and the target's. Two columns of text are read as numbers or dates only if both are that, so 007
     * never equals 7.
     *
     * @param renames the target's name for some of the source's columns
     */
    public static List<Relation> facingEachOther(FileTable source, FileTable target, Map<String, String> renames) {
        Map<String, String> reversed = new HashMap<>();
        renames.forEach((from, to) -> reversed.put(to, from));
        List<FileRows> own;
        if (source.contents instanceof TextTable one && target.contents instanceof TextTable other) {
            source.pairWith(List.of(), false);
            target.pairWith(List.of(), false);
            own = TextPair.rows(one, other, renames);
        } else if (source.contents instanceof ParquetTable) {
            FileRows typed = source.contentsFacing(List.of(), Map.of());
            boolean isText = target.contents instanceof TextTable;
            own = List.of(typed, target.contentsFacing(isText ? typed.columns() : List.of(), reversed));
        } else {
            FileRows typed = target.contentsFacing(List.of(), Map.of());
            own = List.of(source.contentsFacing(typed.columns(), renames), typed);
        }
        Relation first = source.relationOf(own.get(0), own.get(1).columns(), renames);
        return List.of(first, target.relationOf(own.get(1), first.columns(), reversed));
    }

    /**
     * The rows, to be compared with the given columns. Text has no type of its own, so 42 in a CSV file is read as text
     * when its counterpart is text. Refuses files with a broken row, or with different columns.
     *
     * @param renames the counterpart's name for some of the files' columns
     */
    public Relation facing(List<Column> counterparts, Map<String, String> renames) {
        return relationOf(contentsFacing(counterparts, renames), counterparts, renames);
    }

    public Relation facing(List<Column> counterparts) {
        return facing(counterparts, Map.of());
    }

    private FileRows contentsFacing(List<Column> counterparts, Map<String, String> renames) {
        pairWith(counterparts, false);
        return contents.rowsFacing(
                counterparts.stream()
                        .filter(column -> !folders.has(column.name()))
                        .toList(),
                renames);
    }

    private Relation relationOf(FileRows own, List<Column> counterparts, Map<String, String> renames) {
        FileRows rows = folders.addedTo(own, table -> table.rowsFacing(counterparts, renames));
        if (!(contents instanceof ParquetTable parquet)) {
            return rows.asRelation(warehouse, Relation.Origin.INFERRED);
        }
        return rows.asRelation(warehouse, Relation.Origin.TYPED)
                .withUntyped(Stream.concat(folders.names().stream(), parquet.untypedNames().stream())
                        .collect(toSet()));
    }

    /**
     * Settles the names, given those of the table that the files are meant for. Files without a header take them by
     * position. Names that differ only in case are one column, unless that could merge two.
     */
    public void pairWith(List<Column> counterparts, boolean isCaseSensitive) {
        List<String> theirs = counterparts.stream()
                .map(Column::name)
                .filter(name -> !folders.has(name))
                .toList();
        if (contents instanceof TextTable text) {
            if (RejectsFile.isMeantFor(theirs)) {
                text.unpackRejects();
            }
            text.nameByPosition(theirs);
        }
        Map<String, Long> namesakes = theirs.stream().collect(groupingBy(Names::fold, counting()));
        Map<String, String> inAll = new HashMap<>();
        for (Path file : files) {
            Set<String> inFile = new HashSet<>();
            for (String name : contents.spellingsIn(file)) {
                String first = inAll.computeIfAbsent(Names.fold(name), folded -> name);
                long columns = namesakes.getOrDefault(Names.fold(name), 0L);
                boolean isTwice = !inFile.add(Names.fold(name));
                if ((isTwice && columns != 1) || (!first.equals(name) && (isCaseSensitive || columns > 1))) {
                    throw LoadproofException.invalid(
                            FoundPath.nameOf(file) + " has the column \"" + name
                                    + "\", which the files also spell in another case. They cannot be read as two columns. Rename one, or spell them alike.");
                }
            }
        }
    }

    /** The rows, to be loaded into the given columns. A column that a file lacks is NULL in its rows. */
    public FileRows rows(List<Column> destinations) {
        return folders.addedTo(contents.rows(destinations), table -> table.rows(destinations));
    }

    /** The columns of all the files, each spelled as in the first that has it. */
    public List<String> names() {
        return Stream.concat(contents.names().stream(), folders.names().stream())
                .toList();
    }

    /** Those of {@link #names} that the file has. */
    public List<String> namesIn(Path file) {
        List<String> own = contents.namesIn(file);
        return own.isEmpty()
                ? own
                : Stream.concat(own.stream(), folders.names().stream()).toList();
    }

    public Conventions conventionsOf(Path file) {
        return contents instanceof TextTable text
                ? text.conventionsOf(file).within(FoundPath.partitionOf(file))
                : Conventions.NONE;
    }

    /** Bad rows count too. */
    public long rowsIn(Path file) {
        return contents.rowsIn(file);
    }

    /** The wanted ones among the columns, as a new table should have them to hold these files. */
    public List<Column> columnsToCreate(Predicate<String> wanted) {
        return parts().flatMap(part -> part.columnsToCreate(wanted).stream()).toList();
    }

    /** What was detected that a clean file would not have, as of the rows last asked for, in sentences without values. */
    public List<String> notes() {
        return Stream.concat(parts().flatMap(part -> part.notes().stream()), folders.note().stream())
                .toList();
    }

    private Stream<FileContents> parts() {
        return Stream.concat(Stream.of(contents), folders.table().stream());
    }

    /** The encoding in which a file was read because it is not UTF-8, though neither it nor an option named one. */
    public Optional<Charset> assumedEncoding() {
        return contents instanceof TextTable text ? text.assumedEncoding() : Optional.empty();
    }

    /** Deletes the temporary copies that the rows may be read from. */
    @Override
    public void close() {
        contents.close();
        folders.close();
    }
}

package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Files read as one table. Their columns pair by name, so their order may differ from file to file. */
public sealed interface FileTable extends AutoCloseable permits TextTable, ParquetTable {

    /** Looks at all the rows of text files, or at the structure of Parquet files through a session on any DuckDB. */
    static FileTable open(Session duckDb, List<Path> files, CsvOptions options) {
        CsvOptions.Format format = FileFormat.of(files.get(0), options);
        for (Path file : files) {
            if (FileFormat.of(file, options) != format) {
                throw LoadproofException.invalid(files.get(0).getFileName() + " and " + file.getFileName()
                        + " are in different formats. Take CSV, JSON and Parquet files separately.");
            }
        }
        return format == CsvOptions.Format.PARQUET
                ? new ParquetTable(duckDb, files)
                : new TextTable(duckDb.warehouse(), files, options);
    }

    /**
     * The source's rows and the target's. Two columns of text are read as numbers or dates only if both are that, so 007
     * never equals 7.
     *
     * @param renames the target's name for some of the source's columns
     */
    static List<Relation> facingEachOther(FileTable source, FileTable target, Map<String, String> renames) {
        if (source instanceof TextTable one && target instanceof TextTable other) {
            return TextPair.relations(one, other, renames);
        } else if (source instanceof ParquetTable) {
            Relation typed = source.facing(List.of());
            Map<String, String> reversed = new HashMap<>();
            renames.forEach((from, to) -> reversed.put(to, from));
            return List.of(typed, target.facing(typed.columns(), reversed));
        }
        Relation typed = target.facing(List.of());
        return List.of(source.facing(typed.columns(), renames), typed);
    }

    /**
     * The rows, to be compared with the given columns. Text has no type of its own, so 42 in a CSV file is read as text
     * when its counterpart is text. Refuses files with a broken row, or with different columns.
     *
     * @param renames the counterpart's name for some of the files' columns
     */
    Relation facing(List<Column> counterparts, Map<String, String> renames);

    default Relation facing(List<Column> counterparts) {
        return facing(counterparts, Map.of());
    }

    /** The rows, to be loaded into the given columns. A column that a file lacks is NULL in its rows. */
    FileRows rows(List<Column> destinations);

    /** The columns of all the files, each spelled as in the first that has it. */
    List<String> names();

    /** Those of {@link #names} that the file has. */
    List<String> namesIn(Path file);

    /** Bad rows count too. */
    long rowsIn(Path file);

    /** The wanted ones among the columns, as a new table should have them to hold these files. */
    List<Column> columnsToCreate(Predicate<String> wanted);

    /** What was detected that a clean file would not have, as of the rows last asked for, in sentences without values. */
    List<String> notes();

    /** The encoding in which a file was read because it is not UTF-8, though neither it nor an option named one. */
    default Optional<Charset> assumedEncoding() {
        return Optional.empty();
    }

    /** Deletes the temporary copies that the rows may be read from. */
    @Override
    void close();
}

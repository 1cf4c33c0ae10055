package dev.loadproof.warehouse.files;

import dev.loadproof.config.CsvOptions;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.util.List;

/** Files read as one table. Their columns pair by name, so their order may differ from file to file. */
public sealed interface FileTable permits CsvTable, ParquetTable {

    /** Looks at the files through a session on any DuckDB. */
    static FileTable open(Session duckDb, List<Path> files) {
        FileFormat format = FileFormat.of(files.get(0));
        for (Path file : files) {
            if (FileFormat.of(file) != format) {
                throw LoadproofException.invalid(files.get(0).getFileName() + " and " + file.getFileName()
                        + " are in different formats. Take CSV and Parquet files separately.");
            }
        }
        return format == FileFormat.CSV ? new CsvTable(duckDb, files) : new ParquetTable(duckDb, files);
    }

    /**
     * The rows, to be compared with or loaded into the given columns. Text has no type of its own, so 42 in a CSV file is
     * read as text when its counterpart is text.
     */
    Relation facing(List<Column> counterparts);

    static FileTable open(Session duckDb, List<Path> files, CsvOptions options) {
        return open(duckDb, files);
    }

    /** What was detected in the files that a clean file would not have, in sentences without cell values. */
    default List<String> notes() {
        return List.of();
    }

    /** The columns that a new table should have to hold these files. */
    default List<Column> columnsToCreate() {
        return facing(List.of()).columns();
    }

    /** Where a file has its data row of that number, counting from 1, in words that an editor can follow. */
    static String placeOfRow(Path file, long row) {
        return FileFormat.of(file) == FileFormat.CSV ? "line " + CsvLines.lineOfRow(file, row) : "row " + row;
    }
}

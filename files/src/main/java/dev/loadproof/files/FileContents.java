package dev.loadproof.files;

import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What files of one format hold. {@link FileTable} explains the methods that it shares. */
sealed interface FileContents extends AutoCloseable permits TextTable, ParquetTable {
    FileRows rowsFacing(List<Column> counterparts, Map<String, String> renames);

    FileRows rows(List<Column> destinations);

    List<String> names();

    List<String> namesIn(Path file);

    /** Every way in which the file spells its columns. */
    List<String> spellingsIn(Path file);

    long rowsIn(Path file);

    List<Column> columnsToCreate(Predicate<String> wanted);

    List<String> notes();

    @Override
    void close();
}

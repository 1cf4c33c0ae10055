package dev.loadproof.warehouse.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.duckdb.DuckDbTypes;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

final class ParquetTable implements FileTable {
    private final Relation relation;

    ParquetTable(Session duckDb, List<Path> files) {
        Dialect dialect = duckDb.dialect();
        List<Column> columns = columnsOf(duckDb, files.get(0));
        // DuckDB would cast every file to the types of the first, rounding as it goes.
        for (Path file : files.subList(1, files.size())) {
            Set<Column> others = Set.copyOf(columnsOf(duckDb, file));
            Stream.concat(columns.stream(), others.stream())
                    .filter(column -> !(columns.contains(column) && others.contains(column)))
                    .findFirst()
                    .ifPresent(column -> {
                        throw LoadproofException.invalid(files.get(0).getFileName() + " and " + file.getFileName()
                                + " disagree about column \"" + column.name() + "\": only one has it as "
                                + column.type() + ". Take the files separately.");
                    });
        }
        relation = new Relation(duckDb.warehouse(), reader(dialect, files), columns, List.of(), Relation.Origin.TYPED);
    }

    private static List<Column> columnsOf(Session duckDb, Path file) {
        try {
            return duckDb.list(
                    "DESCRIBE SELECT * FROM " + reader(duckDb.dialect(), List.of(file)),
                    row -> new Column(row.getString(1), DuckDbTypes.parse(row.getString(2)), true));
        } catch (LoadproofException e) {
            throw LoadproofException.invalid(
                    file.getFileName() + " is not a readable Parquet file; it may be cut short. Export it again.", e);
        }
    }

    /** A folder named like day=1 must not add a column that the files do not have. */
    private static String reader(Dialect dialect, List<Path> files) {
        return "read_parquet(" + FileSet.sqlList(dialect, files) + ", hive_partitioning = false)";
    }

    @Override
    public Relation facing(List<Column> counterparts) {
        return relation;
    }
}

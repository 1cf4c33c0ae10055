package dev.loadproof.comparison;

import dev.loadproof.config.FileReference;
import dev.loadproof.config.Reference;
import dev.loadproof.config.TableOption;
import dev.loadproof.config.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.duckdb.DuckDb;
import dev.loadproof.warehouse.files.FileTable;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A task made ready to run, against the columns that its two sides have now.
 *
 * @param givenKey empty when there is neither a declared nor a primary key, and one may be inferred
 */
public record Comparison(Task task, Side source, Side target, Pairing pairing, Optional<Key> givenKey) {

    /** Describes the task's tables and reads its files' structure. */
    public static Comparison prepare(Task task, Warehouses warehouses) {
        return prepare(
                task,
                warehouses,
                table -> warehouses
                        .get(table.connection())
                        .describe(List.of(table))
                        .get(0));
    }

    /** As above, for a caller that has described many tables at once. */
    public static Comparison prepare(Task task, Warehouses warehouses, Function<TableReference, Relation> tables) {
        // Files are read by the DuckDB that holds the other side, so that no row has to leave it.
        Warehouse reader = task.tables().stream()
                .map(table -> warehouses.get(table.connection()))
                .filter(warehouse -> warehouse.dialect() instanceof DuckDb)
                .findFirst()
                .orElseGet(warehouses::scratch);
        Function<List<Column>, Relation> sourceFacing = open(task.source(), reader, tables);
        Function<List<Column>, Relation> targetFacing = open(task.target(), reader, tables);
        Relation source = sourceFacing.apply(targetFacing.apply(List.of()).columns());
        Relation target = targetFacing.apply(source.columns());
        Pairing pairing = new Pairing(task, source, target);
        String filter = task.options().get(TableOption.WHERE).source();
        return new Comparison(
                task,
                new Side(Role.SOURCE, source, filter),
                new Side(Role.TARGET, target, filter),
                pairing,
                Key.given(task, pairing, source, target));
    }

    private static Function<List<Column>, Relation> open(
            Reference side, Warehouse reader, Function<TableReference, Relation> tables) {
        if (side instanceof TableReference table) {
            Relation relation = tables.apply(table);
            return counterparts -> relation;
        }
        try (Session session = reader.read()) {
            return FileTable.open(
                    session,
                    ((FileReference) side).paths().stream().map(Path::of).toList())::facing;
        }
    }

    public List<ColumnPair> columns() {
        return pairing.pairs();
    }

    public List<Side> sides() {
        return List.of(source, target);
    }

    public boolean isInOneWarehouse() {
        return source.warehouse().equals(target.warehouse());
    }

    /** What a reader of a match should know. */
    public static List<String> warningsFor(long sourceRows, long targetRows) {
        return sourceRows == 0 && targetRows == 0 ? List.of("Both sides are empty.") : List.of();
    }
}

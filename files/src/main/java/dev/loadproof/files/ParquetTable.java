package dev.loadproof.files;

import static java.util.stream.Collectors.toSet;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.scratch.RowsFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Parquet files, which bring their own types. */
final class ParquetTable implements FileTable {
    private record Part(Path file, List<Column> columns, long rows) {}

    private final Warehouse warehouse;
    private final List<Part> parts;
    private final List<Column> columns;

    ParquetTable(Session duckDb, List<Path> files) {
        warehouse = duckDb.warehouse();
        parts = files.stream().map(file -> describe(duckDb, file)).toList();
        Map<String, Column> byName = new LinkedHashMap<>();
        for (Part part : parts) {
            for (Column column : part.columns()) {
                // DuckDB would cast every file to a common type, rounding as it goes.
                Column first = byName.computeIfAbsent(Names.fold(column.name()), name -> column);
                if (!first.type().equals(column.type())) {
                    throw disagreement(part, first);
                }
            }
        }
        columns = List.copyOf(byName.values());
    }

    private LoadproofException disagreement(Part part, Column column) {
        Part other = parts.stream()
                .filter(each -> each.columns().contains(column))
                .findFirst()
                .orElseThrow();
        return LoadproofException.invalid(
                other.file().getFileName() + " and " + part.file().getFileName() + " disagree about column \""
                        + column.name() + "\": only one has it as " + column.type() + ". Take the files separately.");
    }

    private static Part describe(Session duckDb, Path file) {
        String name = String.valueOf(file.getFileName());
        String reader = reader(duckDb.dialect(), List.of(file));
        List<Column> columns;
        long rows;
        try {
            columns = duckDb.list(
                    "DESCRIBE SELECT * FROM " + reader,
                    row -> new Column(row.getString(1), NeutralTypes.parse(row.getString(2)), true));
            rows = duckDb.count(reader);
        } catch (LoadproofException e) {
            throw LoadproofException.invalid(
                    name + " is not a readable Parquet file; it may be cut short. Export it again.", e);
        }
        if (columns.size() > Limits.COLUMNS) {
            throw Limits.tooManyColumns(name);
        }
        return new Part(file, columns, rows);
    }

    /** A folder named like day=1 must not add a column that the files do not have. */
    private static String reader(Dialect dialect, List<Path> files) {
        return "read_parquet(" + RowsFile.sqlList(dialect, files) + ", hive_partitioning = false"
                + (files.size() > 1 ? ", union_by_name = true)" : ")");
    }

    private String reader() {
        return reader(warehouse.dialect(), parts.stream().map(Part::file).toList());
    }

    @Override
    public Relation facing(List<Column> counterparts, Map<String, String> renames) {
        for (Part part : parts) {
            List<String> present = part.columns().size() == columns.size() ? null : namesIn(part.file());
            for (Column column : columns) {
                if (present != null && !present.contains(column.name())) {
                    throw disagreement(part, column);
                }
            }
        }
        return new Relation(warehouse, reader(), columns, List.of(), Relation.Origin.TYPED);
    }

    @Override
    public FileRows rows(List<Column> destinations) {
        List<FileRows.Field> fields = new ArrayList<>();
        StringBuilder selected = new StringBuilder();
        for (Column column : columns) {
            String alias = "lp_value" + fields.size();
            selected.append(", " + warehouse.dialect().quote(column.name()) + " AS " + alias);
            fields.add(new FileRows.Field(column, "CAST(" + alias + " AS VARCHAR)", alias, null, -1));
        }
        if (names().stream().map(Names::fold).noneMatch(Set.of("file_index", "file_row_number")::contains)) {
            return new FileRows(
                    "(" + select("file_index", "file_row_number + 1", selected, reader()) + ")", fields, false);
        }
        // A column of the files hides DuckDB's file_index or file_row_number, so each file is numbered by itself.
        StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
        for (int i = 0; i < parts.size(); i++) {
            String reader = reader(warehouse.dialect(), List.of(parts.get(i).file()));
            union.add(select(String.valueOf(i), "row_number() OVER ()", selected, reader));
        }
        return new FileRows(union.toString(), fields, false);
    }

    private static String select(String file, String row, CharSequence values, String reader) {
        return FileRows.selectGoodRows(file, row, "NULL") + values + " FROM " + reader;
    }

    @Override
    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    @Override
    public List<String> namesIn(Path file) {
        Set<String> present = partOf(file).columns().stream()
                .map(column -> Names.fold(column.name()))
                .collect(toSet());
        return names().stream()
                .filter(name -> present.contains(Names.fold(name)))
                .toList();
    }

    @Override
    public long rowsIn(Path file) {
        return partOf(file).rows();
    }

    private Part partOf(Path file) {
        return parts.stream()
                .filter(part -> part.file().equals(file))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<Column> columnsToCreate(Predicate<String> wanted) {
        return columns.stream().filter(column -> wanted.test(column.name())).toList();
    }

    @Override
    public List<String> notes() {
        return List.of();
    }

    @Override
    public void close() {}
}

package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.scratch.RowsFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The structure of one Parquet file, checked against what DuckDB makes of it.
 *
 * @param settings what DuckDB's reader must be told to lose nothing
 */
record ParquetFile(Path path, List<ParquetColumn> columns, long rows, String settings) {
    private static final String IN_NANOSECONDS = ", int96_as = 'timestamp_ns'";

    /** A row of parquet_schema, which lists the tree of fields depth first. */
    private record Element(String name, int children, boolean isInt96, int precision) {}

    /** A field with all that lies within it. */
    private record Field(Element element, List<Field> children) {
        static Field next(Iterator<Element> elements) {
            Element element = elements.next();
            return new Field(
                    element,
                    Stream.generate(() -> next(elements))
                            .limit(element.children)
                            .toList());
        }

        boolean any(Predicate<Field> test) {
            return test.test(this) || children.stream().anyMatch(child -> child.any(test));
        }

        /** DuckDB would rename the second of two names that differ only in case. */
        Optional<String> repeatedName() {
            Set<String> seen = new HashSet<>();
            return children.stream()
                    .map(child -> child.element.name)
                    .filter(name -> !seen.add(Names.fold(name)))
                    .findFirst();
        }
    }

    static ParquetFile of(Session duckDb, Path file) {
        String name = FoundPath.nameOf(file);
        String list = RowsFile.sqlList(duckDb.dialect(), List.of(file));
        Field root;
        long rows;
        List<String> hints;
        try {
            root = Field.next(duckDb.list(
                            "SELECT name, num_children, type = 'INT96', precision FROM parquet_schema(" + list + ")",
                            row -> new Element(row.getString(1), row.getInt(2), row.getBoolean(3), row.getInt(4)))
                    .iterator());
            rows = duckDb.count(reader(duckDb.dialect(), List.of(file), ""));
            hints = duckDb.texts(
                    "SELECT decode(value) FROM parquet_kv_metadata(" + list + ") WHERE key = 'ARROW:schema'");
        } catch (LoadproofException e) {
            throw LoadproofException.invalid(
                    name + " is not a readable Parquet file; it may be cut short. Export it again.", e);
        }
        if (root.children.size() > Limits.COLUMNS) {
            throw Limits.tooManyColumns(name);
        }
        root.repeatedName().ifPresent(column -> {
            throw LoadproofException.invalid(
                    name + " names the column \"" + column + "\" twice, if case is ignored. Rename one of them.");
        });
        ArrowSchema arrow;
        try {
            arrow = new ArrowSchema(hints.isEmpty() ? "" : hints.get(0));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw LoadproofException.invalid(name + " has a damaged Arrow schema in its metadata. Export it again.", e);
        }
        return described(duckDb, file, root.children, arrow, rows);
    }

    private static ParquetFile described(Session duckDb, Path file, List<Field> fields, ArrowSchema arrow, long rows) {
        Map<Integer, Int96Values> stamps = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).any(field -> field.element.isInt96)) {
                stamps.put(i, Int96Values.of(duckDb, file, i + 1, fields.get(i).element.isInt96));
            }
        }
        boolean needsNanoseconds =
                stamps.values().stream().anyMatch(values -> values.haveNanoseconds() && !values.haveFarYears());
        String settings = needsNanoseconds ? IN_NANOSECONDS : "";
        List<Column> read = duckDb.list(
                "DESCRIBE SELECT * FROM " + reader(duckDb.dialect(), List.of(file), settings),
                row -> new Column(row.getString(1), NeutralTypes.parse(row.getString(2)), true));
        List<ParquetColumn> columns = new ArrayList<>();
        for (int i = 0; i < read.size(); i++) {
            Field field = fields.get(i);
            Int96Values values = stamps.get(i);
            String loss = values != null && values.haveFarYears() && (needsNanoseconds || values.haveNanoseconds())
                    ? "INT96 timestamps outside the years 1678 to 2261, in a file with nanoseconds"
                    : lossIn(field, arrow);
            ColumnType type = read.get(i).type();
            columns.add(new ParquetColumn(
                    read.get(i).name(),
                    type,
                    type.kind() == Kind.INTEGER ? arrow.durations.get(field.element.name) : null,
                    loss));
        }
        return new ParquetFile(file, columns, rows, settings);
    }

    private static @Nullable String lossIn(Field column, ArrowSchema arrow) {
        if (column.any(field -> field.element.precision > 38)) {
            return "decimals of more than 38 digits";
        } else if (column.any(field -> field.repeatedName().isPresent())) {
            return "members whose names differ only in case";
        }
        return arrow.otherCounts.contains(column.element.name) ? "periods, or durations within a list or struct" : null;
    }

    /** Folders are our own business: DuckDB would also take those above the one that was named. */
    static String reader(Dialect dialect, List<Path> files, String settings) {
        return "read_parquet(" + RowsFile.sqlList(dialect, files) + ", hive_partitioning = false" + settings + ")";
    }

    Optional<ParquetColumn> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }
}

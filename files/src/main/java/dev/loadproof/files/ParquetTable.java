package dev.loadproof.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parquet files, which bring their own types. */
final class ParquetTable implements FileContents {
    private final Dialect sql;
    private final Map<Path, ParquetFile> files = new LinkedHashMap<>();

    /** The places of the files, grouped by their structure. One reader takes each group. */
    private final Map<ParquetFile, List<Integer>> groups = new LinkedHashMap<>();

    private final List<Column> columns = new ArrayList<>();

    ParquetTable(Session duckDb, List<Path> paths) {
        sql = duckDb.dialect();
        Map<List<ParquetColumn>, ParquetFile> firstOfGroup = new HashMap<>();
        Map<String, String> names = new LinkedHashMap<>();
        for (Path path : paths) {
            ParquetFile file = ParquetFile.of(duckDb, path);
            ParquetFile first = firstOfGroup.computeIfAbsent(file.columns(), structure -> file);
            groups.computeIfAbsent(first, group -> new ArrayList<>()).add(files.size());
            files.put(path, file);
            file.columns().forEach(column -> names.putIfAbsent(Names.fold(column.name()), column.name()));
        }
        names.values().forEach(name -> columns.add(new Column(name, typeOf(name), true)));
    }

    private ColumnType typeOf(String name) {
        ColumnType type = NeutralTypes.TEXT;
        ParquetFile first = null;
        for (ParquetFile file : groups.keySet()) {
            ParquetColumn column = file.column(name).orElse(null);
            if (column != null && !column.isUntyped()) {
                Optional<ColumnType> common =
                        first == null ? Optional.of(column.type()) : ParquetColumn.common(type, column.type());
                first = first == null ? file : first;
                if (common.isEmpty()) {
                    throw disagreement(
                            first, file, name, "one has it as " + type + " and the other as " + column.type());
                }
                type = common.get();
            }
        }
        return type;
    }

    private static LoadproofException disagreement(ParquetFile one, ParquetFile other, String column, String how) {
        return LoadproofException.invalid(FoundPath.nameOf(one.path()) + " and " + FoundPath.nameOf(other.path())
                + " disagree about column \"" + column + "\": " + how + ". Take the files separately.");
    }

    private Stream<ParquetColumn> partsOf(String name) {
        return groups.keySet().stream().flatMap(file -> file.column(name).stream());
    }

    /** The columns to which no file gives a type. */
    List<String> untypedNames() {
        return names().stream()
                .filter(name -> partsOf(name).allMatch(ParquetColumn::isUntyped))
                .toList();
    }

    @Override
    public FileRows rowsFacing(List<Column> counterparts, Map<String, String> renames) {
        for (String name : names()) {
            Map<Boolean, List<ParquetFile>> having = groups.keySet().stream()
                    .collect(partitioningBy(file -> file.column(name).isPresent()));
            for (ParquetFile lacking : requireNonNull(having.get(false))) {
                throw disagreement(requireNonNull(having.get(true)).get(0), lacking, name, "only one has it");
            }
        }
        return rowsAs(counterparts, renames);
    }

    @Override
    public FileRows rows(List<Column> destinations) {
        return rowsAs(destinations, Map.of());
    }

    private FileRows rowsAs(List<Column> counterparts, Map<String, String> renames) {
        Map<String, ColumnType> types =
                counterparts.stream().collect(toMap(Column::name, Column::type, (first, later) -> first));
        Map<String, String> paired = Names.pairUp(names(), types.keySet(), renames);
        List<FileRows.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            ColumnType type =
                    typeFacing(column, types.getOrDefault(paired.getOrDefault(column.name(), ""), column.type()));
            String alias = "lp_value" + fields.size();
            fields.add(new FileRows.Field(
                    new Column(column.name(), type, true), "CAST(" + alias + " AS VARCHAR)", alias, null, -1));
        }
        StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
        // A column of the files may hide DuckDB's file_index or file_row_number. Then each file is numbered by itself.
        boolean hidesNumbers =
                names().stream().map(Names::fold).anyMatch(Set.of("file_index", "file_row_number")::contains);
        groups.forEach((first, places) -> {
            if (hidesNumbers) {
                places.forEach(place -> union.add(
                        select(first, List.of(place), String.valueOf(place), "row_number() OVER ()", fields)));
            } else {
                String place = groups.size() == 1 ? "file_index" : places + "[CAST(file_index AS INTEGER) + 1]";
                union.add(select(first, places, place, "file_row_number + 1", fields));
            }
        });
        return new FileRows(union.toString(), fields, false);
    }

    private ColumnType typeFacing(Column column, ColumnType other) {
        // A table that keeps a duration as a number has the count of its unit, as other loaders write it.
        List<@Nullable TimeUnit> units =
                partsOf(column.name()).map(ParquetColumn::unit).distinct().toList();
        if (other.kind().isNumberOrBoolean() && units.size() == 1 && units.get(0) != null) {
            return NeutralTypes.parse("BIGINT");
        }
        // Parquet has no unions, so DuckDB writes a struct whose first member says which of the others is meant.
        boolean isUnion = other.declared().contains("UNION(")
                && other.declared()
                        .replace("UNION(", "STRUCT(element1 UTINYINT, ")
                        .equals(column.type().declared());
        return isUnion ? other : column.type();
    }

    private String select(
            ParquetFile first, List<Integer> places, String place, String row, List<FileRows.Field> fields) {
        StringBuilder select = new StringBuilder(FileRows.selectGoodRows(place, row, "NULL"));
        for (FileRows.Field field : fields) {
            ColumnType type = field.column().type();
            String value = first.column(field.column().name())
                    .map(column -> column.valueAs(type, first.path(), sql))
                    .orElse("CAST(NULL AS " + type.declared() + ")");
            select.append(", " + value + " AS " + field.value());
        }
        List<Path> paths = List.copyOf(files.keySet());
        return select + " FROM "
                + ParquetFile.reader(sql, places.stream().map(paths::get).toList(), first.settings());
    }

    @Override
    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    @Override
    public List<String> namesIn(Path file) {
        Set<String> present = spellingsIn(file).stream().map(Names::fold).collect(toSet());
        return names().stream()
                .filter(name -> present.contains(Names.fold(name)))
                .toList();
    }

    @Override
    public List<String> spellingsIn(Path file) {
        return requireNonNull(files.get(file)).columns().stream()
                .map(ParquetColumn::name)
                .toList();
    }

    @Override
    public long rowsIn(Path file) {
        return requireNonNull(files.get(file)).rows();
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

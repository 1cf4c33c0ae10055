package dev.loadproof.warehouse.files;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** CSV files, read as text and then typed from all their rows: DuckDB's own guess, from a sample, rounds what comes later. */
final class CsvTable implements FileTable {
    private final Warehouse warehouse;
    private final List<String> names;
    private final String text;
    private final List<TextProfile> profiles;

    CsvTable(Session duckDb, List<Path> files) {
        warehouse = duckDb.warehouse();
        Map<CsvHeader, List<Path>> byHeader =
                files.stream().collect(Collectors.groupingBy(CsvHeader::of, LinkedHashMap::new, Collectors.toList()));
        names = byHeader.keySet().iterator().next().names();
        text = byHeader.entrySet().stream()
                .map(group -> select(group.getKey(), group.getValue(), files.get(0)))
                .collect(joining(" UNION ALL ", "(", ")"));
        profiles = TextProfile.of(
                duckDb,
                text,
                IntStream.range(0, names.size()).mapToObj(CsvTable::field).toList());
    }

    private static String field(int position) {
        return "f" + position;
    }

    private String select(CsvHeader header, List<Path> files, Path first) {
        Map<String, String> spelledHere = Names.pairUp(names, header.names());
        if (spelledHere.size() != names.size() || header.names().size() != names.size()) {
            throw LoadproofException.invalid(files.get(0).getFileName() + " has the columns " + header.names()
                    + ", but " + first.getFileName() + " has " + names + ". Take the files separately.");
        }
        Dialect dialect = warehouse.dialect();
        String columns = IntStream.range(0, names.size())
                .mapToObj(i -> "'in" + i + "': 'VARCHAR'")
                .collect(joining(", "));
        String fields = IntStream.range(0, names.size())
                .mapToObj(i -> "in" + header.names().indexOf(spelledHere.get(names.get(i))) + " AS " + field(i))
                .collect(joining(", "));
        return """
                SELECT %s FROM read_csv(%s, auto_detect = false, header = true, delim = %s, quote = '"', escape = '"', \
                allow_quoted_nulls = false, hive_partitioning = false, columns = {%s})""".formatted(
                fields, FileSet.sqlList(dialect, files), dialect.literal(String.valueOf(header.separator())), columns);
    }

    @Override
    public Relation facing(List<Column> counterparts) {
        Map<String, String> paired =
                Names.pairUp(names, counterparts.stream().map(Column::name).toList());
        Names<Column> byName = new Names<>(counterparts, Column::name);
        List<Column> columns = new ArrayList<>();
        StringJoiner select = new StringJoiner(", ", "(SELECT ", " FROM " + text + ")");
        for (int i = 0; i < names.size(); i++) {
            TextProfile profile = profiles.get(i);
            ColumnType type = Optional.ofNullable(paired.get(names.get(i)))
                    .flatMap(byName::find)
                    .map(other -> profile.typeFacing(other.type()))
                    .orElseGet(profile::type);
            columns.add(new Column(names.get(i), type, true));
            select.add(
                    profile.read(field(i), type) + " AS " + warehouse.dialect().quote(names.get(i)));
        }
        return new Relation(warehouse, select.toString(), columns, List.of(), Relation.Origin.INFERRED);
    }

    @Override
    public List<Column> columnsToCreate() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), profiles.get(i).typeToCreate(), true))
                .toList();
    }
}

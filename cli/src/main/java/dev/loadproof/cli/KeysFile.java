package dev.loadproof.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.TableChoice;
import dev.loadproof.files.FileTable;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.OnlyKeys;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Followup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file that --keys-from names: one of differences, or one whose columns are the key.
 *
 * @param byTable each table's keys, under the empty name if the file names no tables
 */
record KeysFile(List<String> columns, Map<String, Set<List<@Nullable String>>> byTable) {
    private static final String TABLE = "table";
    private static final String CHANGE = "change";
    private static final String KEY = "key.";

    static KeysFile read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw LoadproofException.notFound(file + " does not exist. Check the path.");
        }
        try (Warehouses warehouses = Warehouses.forReading(List.of());
                Session session = warehouses.scratch().read();
                FileTable table = FileTable.open(
                        session,
                        List.of(file.toAbsolutePath()),
                        CsvOptions.read(Setting.of("", "csv", Map.of("header", true))))) {
            List<String> names = table.names();
            boolean hasDifferences = names.stream().map(Names::fold).toList().containsAll(List.of(TABLE, CHANGE));
            List<String> keys = names.stream()
                    .filter(name -> hasDifferences ? Names.fold(name).startsWith(KEY) : !name.equalsIgnoreCase(TABLE))
                    .toList();
            KeysFile read = new KeysFile(
                    keys.stream()
                            .map(name -> Names.fold(name).startsWith(KEY) ? name.substring(KEY.length()) : name)
                            .toList(),
                    new LinkedHashMap<>());
            Relation rows = table.facing(names.stream()
                    .map(name -> new Column(name, ColumnType.of(Kind.TEXT, "VARCHAR"), true))
                    .toList());
            UnaryOperator<String> text = name -> rows.columnNames()
                    .find(name)
                    .map(column -> session.dialect()
                            .values()
                            .toTextSql(Operand.of(session.dialect().quote(name), column.type())))
                    .orElse("''");
            session.stream(
                    Stream.concat(Stream.of(TABLE), keys.stream())
                                    .map(text)
                                    .collect(joining(", ", "SELECT ", " FROM " + rows.from() + " t"))
                            + (hasDifferences ? " WHERE coalesce(" + text.apply(CHANGE) + ", '') <> 'ACCEPTED'" : ""),
                    row -> {
                        @Nullable String[] key = new String[keys.size()];
                        for (int i = 0; i < key.length; i++) {
                            key[i] = row.getString(i + 2);
                        }
                        read.add(file, requireNonNullElse(row.getString(1), ""), Arrays.asList(key));
                    });
            if (read.byTable.isEmpty()) {
                throw LoadproofException.invalid(
                        file + " lists no keys below the names of its columns, so there is nothing to check.");
            }
            return read;
        }
    }

    private void add(Path file, String table, List<@Nullable String> key) {
        Set<List<@Nullable String>> keys = byTable.computeIfAbsent(table, first -> new LinkedHashSet<>());
        keys.add(key);
        if (keys.size() > OnlyKeys.MOST) {
            throw LoadproofException.invalid(file + " has more than " + Terminal.number(OnlyKeys.MOST)
                    + " keys of one table. Compare it whole, with --table.");
        }
        if (key.contains(Disclosure.MASK)) {
            throw LoadproofException.invalid(
                    file + " has masked keys, which name no row. Compare their table whole, with --table.");
        }
    }

    void narrow(Request request) {
        if (byTable.keySet().equals(Set.of(""))) {
            request.with(TableOption.ONLY_KEYS.key(), optionFor(requireNonNull(byTable.get(""))));
        } else {
            Map<String, Object> keys = new LinkedHashMap<>();
            byTable.forEach((table, rows) ->
                    keys.merge(TableChoice.nameOf(table), optionFor(rows), (one, namesake) -> Map.of()));
            request.with("keysByTable", keys);
        }
    }

    /** In the differences of a sweep, each table has values in its own key's columns alone. One without a key is compared whole. */
    private Map<String, Object> optionFor(Set<List<@Nullable String>> keys) {
        List<Integer> used = IntStream.range(0, columns.size())
                .filter(i -> byTable.containsKey("") || keys.stream().anyMatch(key -> key.get(i) != null))
                .boxed()
                .toList();
        return used.isEmpty()
                ? Map.of()
                : Map.of(
                        "columns", used.stream().map(columns::get).toList(),
                        "rows",
                                keys.stream()
                                        .map(key -> used.size() == 1
                                                ? key.get(used.get(0))
                                                : used.stream().map(key::get).toList())
                                        .toList());
    }

    Followup followedBy(Run run) {
        List<String> targets = run.listedResults().stream().map(Result::target).toList();
        Set<String> checked =
                targets.stream().map(TableChoice::nameOf).map(Names::fold).collect(Collectors.toSet());
        Stream<String> others = byTable.keySet().stream()
                .filter(table -> !table.isEmpty() && !checked.contains(Names.fold(TableChoice.nameOf(table))));
        return Followup.of(Stream.concat(targets.stream(), others).toList(), run, target -> null);
    }
}

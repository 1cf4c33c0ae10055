package dev.loadproof.warehouse.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Session;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * DuckDB counts no changes, and a checkpoint moves rows that have not changed. So a table's token is a hash of its rows.
 * That is taken again only once the database's file has been written and the table's storage looks different.
 */
final class DuckDbChanges implements ChangeSignal {
    private static final int TABLES_PER_STATEMENT = 100;

    /** It is empty where it tells nothing: for a view, and for a table with updates that no checkpoint has stored. */
    private static final String LAYOUT = """
        SELECT CASE WHEN bool_or(has_updates) THEN '' ELSE concat_ws('/', (SELECT count(*) FROM %s), sum(hash(segment))) END
        FROM pragma_storage_info(%s) segment""";

    private static final String ROWS =
            "SELECT md5(concat_ws('/', count(*), sum(hash(hash(lp_row))), typeof(any_value(lp_row)))) FROM %s lp_row";

    private record Known(String fileState, String layout, String token) {}

    private final Path file;
    private final Map<TableReference, Known> known = new ConcurrentHashMap<>();

    DuckDbChanges(Path file) {
        this.file = file;
    }

    @Override
    public Map<TableReference, String> tokensOf(Session session, List<TableReference> tables) {
        String state = stateOf(file.toFile()) + stateOf(new File(file + ".wal"));
        Map<TableReference, Known> before = new HashMap<>(known);
        List<TableReference> doubtful = tables.stream()
                .filter(table -> !before.containsKey(table)
                        || !before.get(table).fileState.equals(state))
                .toList();
        if (!doubtful.isEmpty()) {
            // A transaction that began before the file was looked at could miss what was written in between.
            try (Session later = session.warehouse().read(session.context())) {
                refresh(later, doubtful, before, state);
            }
        }
        return tables.stream()
                .distinct()
                .collect(Collectors.toMap(table -> table, table -> requireNonNull(known.get(table)).token));
    }

    private void refresh(
            Session session, List<TableReference> tables, Map<TableReference, Known> before, String state) {
        Dialect dialect = session.dialect();
        Set<String> views = Set.copyOf(
                session.texts("SELECT schema_name || '.' || view_name FROM duckdb_views() WHERE NOT internal"));
        Map<TableReference, String> layouts = ask(
                session,
                tables,
                table -> views.contains(table.schema() + "." + table.table())
                        ? "SELECT ''"
                        : LAYOUT.formatted(dialect.nameOf(table), dialect.literal(dialect.nameOf(table))));
        List<TableReference> moved = tables.stream()
                .filter(table -> !before.containsKey(table)
                        || before.get(table).layout.isEmpty()
                        || !before.get(table).layout.equals(layouts.get(table)))
                .toList();
        Map<TableReference, String> hashes = ask(session, moved, table -> ROWS.formatted(dialect.nameOf(table)));
        layouts.forEach((table, layout) -> known.put(
                table,
                new Known(
                        state,
                        layout,
                        requireNonNullElseGet(hashes.get(table), () -> requireNonNull(before.get(table)).token))));
    }

    private static Map<TableReference, String> ask(
            Session session, List<TableReference> tables, Function<TableReference, String> query) {
        Map<TableReference, String> answers = new HashMap<>();
        for (List<TableReference> batch : Catalog.inBatches(tables, TABLES_PER_STATEMENT)) {
            session.forEach(
                    IntStream.range(0, batch.size())
                            .mapToObj(i -> "SELECT " + i + ", * FROM (" + query.apply(batch.get(i)) + ")")
                            .collect(joining(" UNION ALL ")),
                    row -> answers.put(batch.get(row.getInt(1)), row.getString(2)));
        }
        return answers;
    }

    private static String stateOf(File file) {
        return file.length() + "@" + file.lastModified() + " ";
    }

    @Override
    public String gaps() {
        return "DuckDB cannot read them";
    }
}

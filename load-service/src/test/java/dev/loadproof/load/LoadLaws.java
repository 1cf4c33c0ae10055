package dev.loadproof.load;

import static dev.loadproof.load.Loaded.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Two laws of loading, on generated tables. After a proved copy into an empty table, the files match it. And every load
 * ends as plain SQL does when it takes one row at a time, with other tables as they were, whether the files come
 * together or one by one. The properties loadproof.laws.seeds and loadproof.laws.rows make the test larger.
 */
final class LoadLaws {
    private static final int ROWS = Integer.getInteger("loadproof.laws.rows", 6);

    /** A quantity that no generated row has. */
    private static final String DELETED = "1000";

    private final TestDatabase engine;
    private final Path folder;
    private final GeneratedTable table;
    private final Random random;
    private final String url;
    private final LoadRig rig;
    private int files;

    private LoadLaws(TestDatabase engine, Path folder, GeneratedTable table, Random random) {
        this.engine = engine;
        this.folder = folder;
        this.table = table;
        this.random = random;
        url = engine.newDatabase(folder);
        rig = new LoadRig(url, "");
    }

    static Stream<DynamicTest> on(TestDatabase engine, int tables, Path folder) {
        return Stream.of(System.getProperty("loadproof.laws.seeds", "1").split(","))
                .flatMap(seed -> {
                    Random random = new Random(Long.parseLong(seed));
                    return GeneratedTable.of(engine.name(), tables, random).stream()
                            .map(table -> {
                                long own = random.nextLong();
                                return DynamicTest.dynamicTest(
                                        engine.name() + ", seed " + seed + ", " + table.kind() + " by "
                                                + table.version().name(),
                                        () -> new LoadLaws(engine, folder, table, new Random(own)).holdWhileOpen());
                            });
                });
    }

    /** Opening a DuckDB file and writing it back would take half of each load's time. */
    private void holdWhileOpen() throws IOException, SQLException {
        try (Connection unused = engine == TestDatabase.DUCKDB ? DriverManager.getConnection(url) : null) {
            hold();
        }
    }

    private void hold() throws IOException {
        sql(Stream.of(
                        List.of("CREATE SCHEMA raw"),
                        table.neighbours(),
                        table.create("raw.t"),
                        table.create("raw.model"))
                .flatMap(List::stream));
        List<List<String>> first = IntStream.range(0, ROWS)
                .mapToObj(id -> table.row(id, true, random))
                .toList();
        String file = fileOf(first);
        counts(rig.copy(file));
        assertThat(rig.compare(file, "wh:raw.t", "exclude: [untouched]"))
                .as("seeded %s", table)
                .isInstanceOf(Outcome.Match.class);
        sql(Stream.concat(
                first.stream().map(row -> insert(row, false)),
                Stream.of("UPDATE raw.model SET untouched = id", "UPDATE raw.t SET untouched = id")));

        List<String> modes = new ArrayList<>(
                List.of("merge", "copy", "deduplicate", "full-refresh", "delete-when", "replace-where"));
        Collections.shuffle(modes.subList(1, modes.size()), random);
        for (String mode : modes) {
            int lowestId = mode.equals("replace-where") ? ROWS : 0;
            List<List<String>> batch = batch(lowestId);
            List<List<List<String>>> batches =
                    List.of(batch, mode.equals("copy") && random.nextBoolean() ? batch : batch(lowestId));
            List<String> paths = List.of(fileOf(batches.get(0)), fileOf(batches.get(1)));
            boolean together = mode.matches("full-refresh|replace-where") || random.nextBoolean();
            String request = switch (mode) {
                        case "merge" -> "mode: merge, key: id, order-by: version";
                        case "delete-when" ->
                            "mode: merge, key: id, order-by: version, delete-when: 'qty IS NULL OR qty % 3 = 0'";
                        case "replace-where" -> "replace-where: id >= " + lowestId;
                        case "deduplicate" -> "deduplicate: true, key: id, order-by: version";
                        case "full-refresh" -> "full-refresh: true";
                        default -> "mode: copy";
                    }
                    + ", on-error: continue, rejects: '" + folder.resolve("rejects.csv") + "'";
            if (mode.matches("deduplicate|delete-when")) {
                // Which of two equally new rows of the table stays is not promised, so the model has none to choose
                // from.
                sql(Stream.of("raw.t", "raw.model")
                        .map(name ->
                                "DELETE FROM %1$s WHERE id IN (SELECT id FROM %1$s GROUP BY id HAVING count(*) > 1)"
                                        .formatted(name)));
            }
            (together ? List.of(String.join("', '", paths)) : paths)
                    .forEach(some -> counts(rig.load(request + ", files: ['" + some + "']")));
            if (mode.matches("full-refresh|replace-where")) {
                sql(Stream.of("DELETE FROM raw.model WHERE id >= " + lowestId));
            }
            List<List<List<String>>> distinct = batches.stream().distinct().toList();
            for (List<List<String>> load :
                    together ? List.of(distinct.stream().flatMap(List::stream).toList()) : distinct) {
                sql(
                        mode.equals("delete-when")
                                ? modelledWithDeletes(load)
                                : load.stream().filter(table::takes).flatMap(row -> modelled(mode, row)));
            }
            assertThat(rowsOf("raw.t"))
                    .as("%s, together: %s, seeded %s", mode, together, table)
                    .isEqualTo(rowsOf("raw.model"));
        }
        assertThat(engine.query(url, "SELECT id FROM raw.parent ORDER BY id")).containsExactly("1", "2");
    }

    /** A delete is merged as any row, and goes once its load has ended. It need meet no constraint. */
    private Stream<String> modelledWithDeletes(List<List<String>> rows) {
        Stream<List<String>> marked = rows.stream().map(row -> {
            List<String> copy = new ArrayList<>(row);
            if (row.get(2) == null || Integer.parseInt(row.get(2)) % 3 == 0) {
                copy.set(2, DELETED);
                copy.set(3, "1");
            }
            return copy;
        });
        return Stream.concat(
                marked.filter(table::takes).flatMap(row -> modelled("merge", row)),
                Stream.of("DELETE FROM raw.model WHERE qty = " + DELETED));
    }

    private List<List<String>> batch(int lowestId) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> table.row(random.nextInt(lowestId, 2 * ROWS), false, random))
                .toList();
    }

    private Stream<String> modelled(String mode, List<String> row) {
        List<String> values = table.literals(row);
        String superseded = " WHERE id = %s AND (version IS NULL OR %s)"
                .formatted(row.get(0), row.get(1) == null ? "1 = 0" : "version <= " + values.get(1));
        return switch (mode) {
            case "merge" ->
                Stream.of(
                        IntStream.range(1, values.size())
                                .mapToObj(i -> table.columns().get(i) + " = " + values.get(i))
                                .collect(joining(", ", "UPDATE raw.model SET ", superseded)),
                        insert(row, true));
            case "deduplicate" -> Stream.of("DELETE FROM raw.model" + superseded, insert(row, true));
            default -> Stream.of(insert(row, table.hasKey()));
        };
    }

    private String insert(List<String> row, boolean ifAbsent) {
        return "INSERT INTO raw.model (" + String.join(", ", table.columns()) + ") SELECT "
                + String.join(", ", table.literals(row))
                + (ifAbsent ? " WHERE NOT EXISTS (SELECT 1 FROM raw.model WHERE id = " + row.get(0) + ")" : "");
    }

    private List<String> rowsOf(String name) {
        return engine
                .query(
                        url,
                        Stream.concat(table.columns().stream(), Stream.of("untouched"))
                                .map(column -> "COALESCE(CAST(" + column + " AS VARCHAR), 'NULL')")
                                .collect(joining(" || '|' || ", "SELECT ", " FROM " + name)))
                .stream()
                .sorted()
                .toList();
    }

    private String fileOf(List<List<String>> rows) throws IOException {
        Stream<String> lines = rows.stream()
                .map(row -> row.stream()
                        .map(value -> value == null
                                ? ""
                                : value.matches("[^\",]+") ? value : '"' + value.replace("\"", "\"\"") + '"')
                        .collect(joining(",")));
        return Files.write(
                        folder.resolve(++files + ".csv"),
                        Stream.concat(Stream.of(String.join(",", table.columns())), lines)
                                .toList())
                .toString();
    }

    private void sql(Stream<String> statements) {
        engine.execute(url, statements.toArray(String[]::new));
    }
}

package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Names;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestMySql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Change any one value, or add or remove a row or a column, and the verdict is not MATCH. The system properties
 * loadproof.laws.seeds (separated by commas) and loadproof.laws.tables (how many the types are dealt out to) make it larger.
 */
abstract class DamageLaw {
    @TempDir
    Path folder;

    String url;
    Rig rig;
    Specimens specimens;

    abstract TestDatabase engine();

    static Stream<Long> seeds() {
        return Stream.of(System.getProperty("loadproof.laws.seeds", "20261226").split(",", -1))
                .map(Long::valueOf);
    }

    /** How many columns a table gets, so that there are at least so many tables. */
    int widthFor(int fewestTables) {
        return Math.max(
                1, specimens.types.size() / Math.max(fewestTables, Integer.getInteger("loadproof.laws.tables", 1)));
    }

    @BeforeEach
    void createSchemas() {
        specimens = new Specimens(engine().name());
        url = engine().newDatabase(folder);
        rig = new Rig(Map.of("wh", url));
        // MySQL's schemas belong to the server, and outlast a test.
        sql(Stream.concat(
                        specimens.setUp().stream(),
                        Stream.of("plain", "a", "b", "c")
                                .flatMap(schema -> engine() instanceof TestMySql
                                        ? Stream.of("DROP SCHEMA IF EXISTS " + schema, "CREATE SCHEMA " + schema)
                                        : Stream.of("CREATE SCHEMA " + schema)))
                .toList());
    }

    void sql(List<String> statements) {
        engine().execute(
                        url,
                        Stream.concat(specimens.session().stream(), statements.stream())
                                .toArray(String[]::new));
    }

    List<Result> sweep(String target) {
        return rig.run(Map.of("source", "wh:a.*", "target", "wh:" + target + ".*"));
    }

    static int numberOf(Result result) {
        return Integer.parseInt(result.target().replaceFirst(".*[tT]", ""));
    }

    /** One table holds every type, and pairs each value with each other value of its type in some row. */
    @Test
    void noTwoValuesOfATypePassForEachOther() {
        List<Specimens.Type> types = specimens.types;
        Specimens.Table values = Specimens.ofEveryValue(types, 0);
        int most = values.rows().size();
        sql(values.createdAs("plain.v"));
        String pairs =
                "CREATE VIEW %s.t0 AS SELECT x.id * 100 + y.id AS id%s FROM plain.v x, plain.v y WHERE x.id < y.id";
        Function<String, String> columnsOf = alias -> IntStream.range(0, types.size())
                .mapToObj(i -> ", " + alias + ".c" + i)
                .collect(joining());
        sql(List.of(pairs.formatted("a", columnsOf.apply("x")), pairs.formatted("b", columnsOf.apply("y"))));

        Result result = rig.compare("wh:a.t0", "wh:b.t0", "{key: id}");

        assertThat(result.error()).isNull();
        Map<String, Long> changed = result.columns().stream()
                .collect(Collectors.toMap(column -> Names.fold(column.name()), Result.ChangedColumn::changed));
        SoftAssertions.assertSoftly(softly -> IntStream.range(0, types.size()).forEach(i -> {
            int size = Specimens.withNull(types.get(i)).size();
            softly.assertThat(changed.get("c" + i))
                    .as(types.get(i).name())
                    .isEqualTo(IntStream.range(0, most)
                            .mapToLong(y -> IntStream.range(0, y)
                                    .filter(x -> x % size != y % size)
                                    .count())
                            .sum());
        }));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aCopyMatchesAndADamagedOneDoesNot(long seed) {
        Random random = new Random(seed);
        List<Specimens.Table> tables = Specimens.dealt(specimens.types, widthFor(specimens.kinds()), random);
        List<String> statements = new ArrayList<>();
        int firstKind = random.nextInt(specimens.kinds());
        for (int i = 0; i < tables.size(); i++) {
            statements.addAll(specimens.created(tables.get(i), firstKind + i, "a", "t" + i));
            statements.addAll(specimens.created(tables.get(i), firstKind + i, "b", "t" + i));
            statements.addAll(specimens.created(damaged(tables.get(i), random), firstKind + i, "c", "t" + i));
        }
        sql(statements);

        Map.of("b", "MATCH", "c", "MISMATCH")
                .forEach((target, verdict) -> assertThat(sweep(target))
                        .hasSameSizeAs(tables)
                        .allSatisfy(result -> assertThat(result.verdict())
                                .as("seed %d, %s: %s", seed, tables.get(numberOf(result)), result.error())
                                .isEqualTo(verdict)));
    }

    static Specimens.Table damaged(Specimens.Table table, Random random) {
        List<Specimens.Type> types = new ArrayList<>(table.types());
        List<List<String>> rows = new ArrayList<>(
                table.rows().stream().<List<String>>map(ArrayList::new).toList());
        List<String> row = rows.get(random.nextInt(rows.size()));
        int column = random.nextInt(types.size());
        switch (random.nextInt(8)) {
            case 0 -> rows.remove(rows.size() - 1);
            case 1 -> rows.add(Collections.nCopies(types.size(), "NULL"));
            case 2 -> {
                types.add(types.get(column));
                rows.forEach(longer -> longer.add("NULL"));
            }
            default -> {
                List<String> others = new ArrayList<>(Specimens.withNull(types.get(column)));
                others.remove(row.get(column));
                row.set(column, others.get(random.nextInt(others.size())));
            }
        }
        return new Specimens.Table(types, rows);
    }
}

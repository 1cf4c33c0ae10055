package dev.loadproof.comparison;

import static dev.loadproof.comparison.AwkwardValues.VALUES;
import static dev.loadproof.comparison.AwkwardValues.literal;
import static dev.loadproof.comparison.Compared.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables of every type with random damage, against a plain count in memory. */
class OraclePropertiesTest {
    private static final int TABLES = 60;

    private record Table(List<String> types, boolean keyed, List<List<String>> source, List<List<String>> target) {
        String counts() {
            List<List<String>> removed = new ArrayList<>(source);
            List<List<String>> added = new ArrayList<>();
            for (List<String> row : target) {
                if (!removed.remove(row)) {
                    added.add(row);
                }
            }
            BiPredicate<List<List<String>>, List<String>> hasKeyOnce = (rows, row) -> rows.stream()
                            .filter(other -> Objects.equals(other.get(0), row.get(0)))
                            .count()
                    == 1;
            long changed = removed.stream()
                    .filter(row -> keyed && hasKeyOnce.test(source, row) && hasKeyOnce.test(target, row))
                    .count();
            return (removed.isEmpty() && added.isEmpty() ? "MATCH" : "MISMATCH") + " ok0 ~" + changed + " +"
                    + (added.size() - changed) + " -" + (removed.size() - changed);
        }
    }

    /** The system property loadproof.oracle.seeds takes other seeds, separated by commas. */
    static Stream<Long> seeds() {
        return Stream.of(
                        System.getProperty("loadproof.oracle.seeds", "20261225").split(","))
                .map(String::strip)
                .map(Long::valueOf);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyArrangementAgreesWithTheOracle(long seed, @TempDir Path folder) {
        Random random = new Random(seed);
        try {
            check(Stream.generate(() -> damaged(random)).limit(TABLES).toList(), folder);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Repeat this with -Dloadproof.oracle.seeds=" + seed + ". " + e.getMessage(), e);
        }
    }

    private static Table damaged(Random random) {
        List<String> all = List.copyOf(VALUES.keySet());
        List<String> types = random.ints(2 + random.nextInt(4), 0, all.size())
                .mapToObj(all::get)
                .toList();
        Function<String, String> value = type -> random.nextInt(6) == 0
                ? null
                : VALUES.get(type).get(random.nextInt(VALUES.get(type).size()));
        List<List<String>> source = Stream.generate(
                        () -> types.stream().map(value).toList())
                .limit(1 + random.nextInt(8))
                .toList();
        List<List<String>> target = new ArrayList<>(source);
        for (int faults = random.nextInt(3); faults > 0 && target.size() > 1; faults--) {
            int at = random.nextInt(target.size());
            int column = random.nextInt(types.size());
            List<String> row = new ArrayList<>(target.get(at));
            List<String> first = new ArrayList<>(target.get(0));
            switch (random.nextInt(5)) {
                case 0 -> target.remove(at);
                case 1 -> target.addAll(Collections.nCopies(1 + random.nextInt(2), row));
                case 2 -> {
                    first.set(column, row.set(column, first.get(column)));
                    target.set(0, first);
                    target.set(at, row);
                }
                default -> {
                    row.set(column, value.apply(types.get(column)));
                    target.set(at, row);
                }
            }
        }
        Collections.shuffle(target, random);
        return new Table(types, random.nextBoolean(), source, target);
    }

    private static void check(List<Table> tables, Path folder) {
        Map<String, String> urls = new HashMap<>();
        Map<String, String> keys = new HashMap<>();
        for (TestDatabase engine : List.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES)) {
            List<String> statements = new ArrayList<>(List.of("CREATE SCHEMA a", "CREATE SCHEMA b"));
            for (int i = 0; i < tables.size(); i++) {
                Table table = tables.get(i);
                keys.put("t" + i, table.keyed ? "[c0]" : "[]");
                for (String side : List.of("a", "b")) {
                    statements.add("CREATE TABLE " + side + ".t" + i
                            + IntStream.range(0, table.types.size())
                                    .mapToObj(c -> "c" + c + " " + table.types.get(c))
                                    .collect(joining(", ", " (", ")")));
                    statements.add("INSERT INTO " + side + ".t" + i
                            + (side.equals("a") ? table.source : table.target)
                                    .stream()
                                            .map(row -> IntStream.range(0, row.size())
                                                    .mapToObj(c -> literal(row.get(c), table.types.get(c), engine))
                                                    .collect(joining(", ", "(", ")")))
                                            .collect(joining(", ", " VALUES ", "")));
                }
            }
            urls.put(engine.name(), engine.newDatabase(folder));
            engine.execute(urls.get(engine.name()), statements.toArray(String[]::new));
        }
        Rig rig = new Rig(urls);
        for (String arrangement : List.of(
                "duckdb duckdb native",
                "postgresql postgresql native",
                "postgresql duckdb portable",
                "postgresql duckdb auto",
                "duckdb postgresql streamed")) {
            String[] parts = arrangement.split(" ", -1);
            assertThat(rig.sweep(
                            parts[0] + ":a.*",
                            parts[1] + ":b.*",
                            table -> "{strategy: " + parts[2] + ", key: " + keys.get(table) + "}"))
                    .hasSize(tables.size())
                    .allSatisfy(result -> {
                        Table table = tables.get(Integer.parseInt(result.table().substring(1)));
                        assertThat(counts(result))
                                .as("%s %s %s", arrangement, table.types, result.differences())
                                .isEqualTo(table.counts());
                        boolean keyRepeats = result.values().rows().stream()
                                .anyMatch(row ->
                                        row.duplicate() != null && !row.key().isEmpty());
                        assertThat(result.details().warnings())
                                .as("%s", table)
                                .hasSizeLessThanOrEqualTo(keyRepeats ? 1 : 0)
                                .allMatch(warning -> warning.contains("is not unique"));
                        assertThat(result.values().patterns()).noneMatch(pattern -> pattern.contains("stopped"));
                        if (result.isMatch() && !table.types.contains("json") && !table.types.contains("int[]")) {
                            assertThat(result.neededTheDiff())
                                    .as("%s %s", arrangement, table)
                                    .isFalse();
                        }
                    });
        }
    }
}

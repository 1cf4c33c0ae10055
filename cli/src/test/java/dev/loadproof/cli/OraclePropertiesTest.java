package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.comparison.Hashing;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption.Strategy;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Random tables of every type with random damage, against a plain count in memory. */
@PropertyDefaults(tries = 1, shrinking = ShrinkingMode.OFF)
class OraclePropertiesTest {
    private static final int TABLES = 60;
    /** Within a type, different texts are different values. Neighbours differ in one bit, sign, digit or NULL. */
    private static final Map<String, List<String>> VALUES = new TreeMap<>(Map.ofEntries(
            Map.entry(
                    "bigint",
                    List.of(
                            "0",
                            "1",
                            "-1",
                            "4294967296",
                            "4294967297",
                            "-4294967296",
                            "9223372036854775807",
                            "-9223372036854775807")),
            Map.entry("smallint", List.of("0", "1", "-1", "256", "32767")),
            Map.entry(
                    "decimal(38,0)",
                    List.of(
                            "0",
                            "-1",
                            "1",
                            "18446744073709551616",
                            "18446744073709551617",
                            "10000",
                            "100000000",
                            "99999999999999999999999999999999999999")),
            Map.entry("decimal(12,4)", List.of("0", "1.5", "-1.5", "15", "0.15", "0.0001", "10000", "1")),
            Map.entry(
                    "double precision",
                    List.of(
                            "0",
                            "0.3",
                            "0.30000000000000004",
                            "-0.3",
                            "NaN",
                            "Infinity",
                            "-Infinity",
                            "1e15",
                            "5e-324",
                            "2.4178516392292583e24",
                            "4.835703278458517e24",
                            "1.7976931348623157e308")),
            Map.entry("real", List.of("0", "0.1", "0.10000001", "-0.1", "NaN", "3.4e38", "16777216")),
            Map.entry("boolean", List.of("true", "false")),
            Map.entry(
                    "text",
                    List.of(
                            "",
                            " ",
                            "a",
                            "A",
                            "a ",
                            "a,",
                            ",a",
                            "1:a",
                            ":",
                            "NULL",
                            "é",
                            "e\u0301",
                            "😀",
                            "\\",
                            "aaaaaaaabbbbbbbb",
                            "aaaaaaacbbbbbbbd",
                            "a\nb")),
            Map.entry(
                    "uuid",
                    List.of(
                            "00000000-0000-0001-0000-000000000002",
                            "00000000-0000-0002-0000-000000000001",
                            "00000000-0000-0000-0000-000000000000",
                            "ffffffff-ffff-ffff-ffff-ffffffffffff")),
            Map.entry(
                    "date",
                    List.of(
                            "2025-03-09",
                            "2025-09-03",
                            "0001-01-01",
                            "1582-10-10",
                            "9999-12-31",
                            "infinity",
                            "-infinity")),
            Map.entry(
                    "timestamp",
                    List.of(
                            "2025-03-09 02:30:00",
                            "2025-03-09 03:30:00",
                            "2025-03-09 02:30:00.000001",
                            "2000-01-01 00:00:00.000001",
                            "2000-01-01 01:11:34.967296",
                            "1500-01-01 00:00:00",
                            "infinity")),
            Map.entry(
                    "timestamptz",
                    List.of(
                            "2025-11-02 01:30:00-02:30",
                            "2025-11-02 01:30:00-03:30",
                            "1900-01-01 00:00:00+00",
                            "2025-11-02 04:00:00.5+00")),
            Map.entry("time", List.of("00:00:00", "00:00:00.000001", "12:00:00", "23:59:59.999999")),
            Map.entry("interval", List.of("1 month", "30 days", "1 day", "-1 day", "1 second", "1 year")),
            Map.entry("bytea", List.of("", "a", "A", "aa")),
            Map.entry(
                    "json",
                    List.of(
                            "null",
                            "{}",
                            "[]",
                            "[null]",
                            "1",
                            "\"1\"",
                            "{\"a\": 1}",
                            "{\"a\": 1.000000000000000000001}",
                            "[1, 2]",
                            "[2, 1]")),
            Map.entry("int[]", List.of("[]", "[NULL]", "[0]", "[0,0]", "[1,2]", "[2,1]"))));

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

    @Property(seed = "20261225")
    void everyArrangementAgreesWithTheOracle(@ForAll Random random) throws IOException {
        check(Stream.generate(() -> damaged(random)).limit(TABLES).toList());
    }
    /** Each pair of a type's values, in a table of one row: a blind spot has nothing to hide behind. */
    @Property(seed = "7")
    void noHashIsBlindToOneValue(@ForAll Random random) throws IOException {
        Path folder = Files.createTempDirectory("loadproof-test");
        for (TestDatabase engine : List.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES)) {
            String url = engine.newDatabase(folder);
            List<String> types = new ArrayList<>(VALUES.keySet());
            Collections.shuffle(types, random);
            for (String type : types) {
                List<String> values = new ArrayList<>(VALUES.get(type));
                values.add(null);
                String rows = values.stream()
                        .flatMap(one -> values.stream()
                                .map(other ->
                                        "(" + literal(one, type, engine) + ", " + literal(other, type, engine) + ")"))
                        .collect(joining(", "));
                engine.execute(
                        url,
                        "CREATE TABLE t" + types.indexOf(type) + " (x " + type + ", y " + type + ")",
                        "INSERT INTO t" + types.indexOf(type) + " VALUES " + rows);
            }
            Config config = new Config(Setting.of("", "", null), List.of(new Database("wh", url, null, null)));
            try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
                for (int i = 0; i < types.size(); i++) {
                    TableReference table = warehouses
                            .get("wh")
                            .list(null)
                            .require(TableReference.parse("wh:t" + i))
                            .table();
                    try (PreparedComparison comparison = PreparedComparison.prepare(
                                    ComparisonSpec.of(table, table, TableOptions.NONE), warehouses);
                            Session session = warehouses.get("wh").read()) {
                        SharedHash shared = comparison
                                .source()
                                .hashes()
                                .orElseThrow()
                                .shared()
                                .orElseThrow();
                        for (Hashing hashing : List.of(
                                new Hashing(Strategy.NATIVE, List.of()),
                                new Hashing(Strategy.PORTABLE, List.of()),
                                new Hashing(Strategy.PORTABLE, List.of(shared, shared)))) {
                            long count = VALUES.get(types.get(i)).size() + 1L;
                            assertThat(session.count("(SELECT DISTINCT "
                                            + hashing.hash(comparison.source(), comparison.columns())
                                            + " FROM " + comparison.source().rows() + ") h"))
                                    .as("%s %s %s", engine.name(), hashing, types.get(i))
                                    .isEqualTo(count * count);
                        }
                    }
                }
            }
        }
        org.springframework.util.FileSystemUtils.deleteRecursively(folder);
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

    private static String literal(String value, String type, TestDatabase engine) {
        return value == null
                ? "NULL"
                : "CAST('"
                        + (type.endsWith("]") && engine.equals(TestDatabase.POSTGRES)
                                ? value.replace('[', '{').replace(']', '}')
                                : value)
                        + "' AS " + type + ")";
    }

    private static void check(List<Table> tables) throws IOException {
        Path folder = Files.createTempDirectory("loadproof-test");
        Map<String, String> urls = new HashMap<>();
        Map<String, Object> options = new HashMap<>();
        for (TestDatabase engine : List.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES)) {
            List<String> statements = new ArrayList<>(List.of("CREATE SCHEMA a", "CREATE SCHEMA b"));
            for (int i = 0; i < tables.size(); i++) {
                Table table = tables.get(i);
                options.put("t" + i, Map.of("key", table.keyed ? List.of("c0") : List.of()));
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
            assertThat(rig.run(Map.of(
                            "source",
                            parts[0] + ":a.*",
                            "target",
                            parts[1] + ":b.*",
                            "strategy",
                            parts[2],
                            "tables",
                            options)))
                    .hasSize(tables.size())
                    .allSatisfy(result -> {
                        Table table =
                                tables.get(Integer.parseInt(result.target().replaceFirst(".*[.]t", "")));
                        assertThat(DialectContract.counts(result))
                                .as("%s %s %s", arrangement, table.types, result.differences())
                                .isEqualTo(table.counts());
                        assertThat(result.warnings()).as("%s", table).isEmpty();
                        assertThat(result.patterns()).noneMatch(pattern -> pattern.contains("stopped"));
                        if (result.is(Verdict.MATCH)
                                && !table.types.contains("json")
                                && !table.types.contains("int[]")) {
                            assertThat(rig.neededTheDiff(result))
                                    .as("%s %s", arrangement, table)
                                    .isFalse();
                        }
                    });
        }
        org.springframework.util.FileSystemUtils.deleteRecursively(folder);
    }
}

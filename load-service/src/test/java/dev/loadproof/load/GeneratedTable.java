package dev.loadproof.load;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded table for {@link LoadLaws}: some of an engine's types, in one of its kinds of table, under its constraints. */
record GeneratedTable(String engine, List<Type> types, Type version, String kind, boolean hasKey) {
    /** @param values as the engine prints them; for a version, in rising order */
    record Type(String name, List<String> values) {}

    private static final String SHARED = """
smallint | -32768 | 0 | 32767
bigint | -9223372036854775808 | 9 | 10 | 9223372036854775807
decimal(38,10) | -0.0000000001 | 9.5000000000 | 1234567890123456789012345678.0123456789
double precision | -1e+300 | 1e-300 | 5e-324 | 0.30000000000000004 | 1e+22
boolean | false | true
date | 0001-01-01 | 2024-02-29 | 9999-12-31
time | 00:00:00 | 09:00:00.5 | 23:59:59.999999
timestamp | 1969-12-31 23:59:59.999999 | 2025-03-30 02:30:00
timestamptz | 2025-01-01 10:00:00+05:30 | 2025-01-01 06:00:00.000001+00:00
varchar(9) |  | "a,b" | NA | Zoë 😀 | a'b
""";

    private static final Map<String, String> OWN = Map.of("duckdb", """
hugeint | -1 | 0 | 99999999999999999999999999999999999999
utinyint | 9 | 255
ubigint | 0 | 18446744073709551615
real | -1.5 | 0.1
timestamp_ns | 1999-01-01 00:00:00.000000001 | 2025-01-01 00:00:00
timestamp_s | 1999-01-01 00:00:00 | 2025-01-01 00:00:01
timetz | 01:00:00+00 | 02:00:00+00
interval | 9 days | 10 days | 1 year
uuid | 00000000-0000-0000-0000-00000000000a | ffffffff-0000-0000-0000-000000000000
blob | \\x00 | a\\xFF
bit | 01 | 1
enum('low', 'high') | low | high
int[] | [] | [9] | [10, 1]
struct(a int, b text) | {"a":9,"b":"x"} | {"a":10,"b":null}
map(text, int) | {"a":1} | {"b":2}
json | [1.5] | {"a":12345678901234567890}
""", "postgresql", """
numeric | 0.000000000000000000000000000000000000000001 | 10 | NaN
real | -1.5 | 0.1
money | -$0.01 | $9.00 | $1,234.50
date | 0044-03-15 BC | 2025-01-01 | infinity
time | 09:00:00 | 24:00:00
char(3) | a | abc
name | a | b
timetz | 09:00:00+02 | 08:00:00+00
interval | 9 days | 10 days | 1 year
uuid | 00000000-0000-0000-0000-00000000000a | ffffffff-0000-0000-0000-000000000000
bytea | \\x00 | \\x61ff
bit(2) | 01 | 10
inet | 9.0.0.1 | 10.0.0.1
macaddr | 08:00:2b:01:02:03 | 18:00:2b:01:02:03
pg_lsn | 0/FFFFF0 | 0/1000028
int4range | empty | [9,20) | [10,11)
tsvector | 'a' | 'b'
raw.level | low | high
raw.positive | 9 | 10
int[] | {} | {9} | {10,1}
raw.pair | (9,x) | (10,)
jsonb | 9 | 10 | {"a": 1.5}
json | [1.5] | {"a":12345678901234567890}
xml | <a/> | <b>1</b>
point | (1,2) | (0.5,3)
""", "snowflake", """
timestamp_ntz(9) | 1999-01-01 00:00:00.000000001 | 2025-01-01 00:00:00
timestamp_ltz | 2025-01-01 10:00:00+05:30 | 2025-01-01 06:00:00.000001+00:00
binary | 00 | 0000 | 12 | 61FF
variant | [1.5] | {"a":"b"}
array | [] | [9,"a"]
object | {} | {"a":null}
""");

    private static final Map<String, List<String>> KINDS = Map.of(
            "duckdb",
            List.of("TABLE"),
            "postgresql",
            List.of("TABLE", "UNLOGGED TABLE", "PARTITIONED"),
            "snowflake",
            List.of("TABLE", "TRANSIENT TABLE"));

    /** Every type is in one of so many tables. */
    static List<GeneratedTable> of(String engine, int count, Random random) {
        List<Type> types = (SHARED + OWN.get(engine))
                .lines()
                .map(line -> List.of(line.split(" [|] ", -1)))
                .map(row -> new Type(row.get(0), row.subList(1, row.size())))
                .collect(toCollection(ArrayList::new));
        Collections.shuffle(types, random);
        List<Type> ordered = types.stream()
                .filter(type -> !type.name.matches("json|xml|point|variant|array|object|varchar.*"))
                .toList();
        int first = random.nextInt(6);
        return IntStream.range(0, count)
                .mapToObj(table -> new GeneratedTable(
                        engine,
                        IntStream.range(0, types.size())
                                .filter(i -> i % count == table)
                                .mapToObj(types::get)
                                .toList(),
                        ordered.get(table),
                        KINDS.get(engine)
                                .get((first + table) % KINDS.get(engine).size()),
                        random.nextBoolean() && !engine.equals("snowflake")))
                .toList();
    }

    /** Snowflake enforces no constraint but NOT NULL. */
    boolean isConstrained() {
        return !engine.equals("snowflake");
    }

    List<String> columns() {
        return Stream.concat(
                        Stream.of("id", "version", "qty", "parent"),
                        IntStream.range(0, types.size()).mapToObj(i -> "c" + i))
                .toList();
    }

    List<String> neighbours() {
        Stream<String> ownTypes = engine.equals("postgresql")
                ? Stream.of(
                        "CREATE TYPE raw.level AS ENUM ('low', 'high')",
                        "CREATE DOMAIN raw.positive AS int CHECK (VALUE > 0)",
                        "CREATE TYPE raw.pair AS (a int, b text)")
                : Stream.empty();
        return Stream.concat(
                        ownTypes,
                        Stream.of(
                                "CREATE TABLE raw.parent (id int PRIMARY KEY)",
                                "INSERT INTO raw.parent VALUES (1), (2)"))
                .toList();
    }

    /** The column {@code untouched} is in no file. */
    List<String> create(String name) {
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> ", c" + i + " " + types.get(i).name)
                .collect(joining(
                        "",
                        " (id int" + (hasKey ? " PRIMARY KEY" : "") + ", version " + version.name + ", qty int NOT NULL"
                                + (isConstrained()
                                        ? " CHECK (qty >= 0), parent int REFERENCES raw.parent (id)"
                                        : ", parent int")
                                + ", untouched int DEFAULT 7",
                        ")"));
        return kind.equals("PARTITIONED")
                ? List.of(
                        "CREATE TABLE " + name + columns + " PARTITION BY RANGE (id)",
                        "CREATE TABLE %1$s_low PARTITION OF %1$s FOR VALUES FROM (0) TO (3)".formatted(name),
                        "CREATE TABLE %1$s_rest PARTITION OF %1$s DEFAULT".formatted(name))
                : List.of("CREATE " + kind + " " + name + columns);
    }

    /** Some rows break a constraint, unless they are to be {@code good}. */
    List<String> row(int id, boolean good, Random random) {
        int fault = good ? -1 : random.nextInt(12);
        List<String> row = new ArrayList<>(Arrays.asList(
                String.valueOf(id),
                valueOf(version, random),
                fault == 0 ? null : fault == 1 ? "-1" : String.valueOf(random.nextInt(1000)),
                fault == 2 ? "9" : "1"));
        types.forEach(type -> row.add(valueOf(type, random)));
        return row;
    }

    boolean takes(List<String> row) {
        return row.get(2) != null
                && !(isConstrained() && (row.get(2).equals("-1") || row.get(3).equals("9")));
    }

    private static String valueOf(Type type, Random random) {
        int pick = random.nextInt(type.values.size() + 1);
        return pick == type.values.size() ? null : type.values.get(pick);
    }

    /** The row's values in the engine's SQL. */
    List<String> literals(List<String> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> literal(row.get(i), i == 1 ? version.name : i < 4 ? "int" : types.get(i - 4).name))
                .toList();
    }

    private static String literal(String value, String type) {
        String text = value == null ? "NULL" : "'" + value.replace("'", "''") + "'";
        if (value != null && type.equals("binary")) {
            return "TO_BINARY(" + text + ", 'HEX')";
        }
        return value != null && type.matches("variant|array|object")
                ? "PARSE_JSON(" + text + ")"
                : "CAST(" + (type.matches("(struct|map).*") ? "CAST(" + text + " AS JSON)" : text) + " AS " + type
                        + ")";
    }
}

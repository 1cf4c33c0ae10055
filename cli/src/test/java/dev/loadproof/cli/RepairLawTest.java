package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damage tables of every type at random, apply the repair with the engine's own client, and the verdict is MATCH. The
 * properties that make {@link DamageLaw} larger make this larger too.
 */
class RepairLawTest {
    /** The other engine's type for one of laws/, where it has another name. Any type that it lacks is held as text. */
    private static final Map<String, String> IN_POSTGRES = counterparts("""
            tinyint=smallint; usmallint=integer; ubigint=numeric; hugeint=numeric; uhugeint=numeric; bignum=numeric; float=real
            double=float8; varchar collate nocase=text; timestamp_s=timestamp; timestamp_ms=timestamp; timestamp_ns=text; time_ns=text
            blob=bytea; bit=varbit; json=jsonb; variant=jsonb; int[2]=int[]; int[][]=jsonb; varchar[]=text[]; double[]=float8[]
            hugeint[]=numeric[]; timestamp_ns[]=jsonb; blob[]=json; struct(n int, s varchar)=jsonb; map(varchar, int)=jsonb
            union(n int, s varchar)=jsonb; enum('a', 'A', 'a ')=mood; geometry=text""");

    private static final Map<String, String> IN_DUCKDB = counterparts("""
            oid=uinteger; numeric=text; positive=decimal(9,2); money=decimal(19,2); "char"=text; name=text; mood=enum('a', 'A', 'a ')
            bit(3)=bit; varbit=text; jsonb=json; xml=text; inet=text; cidr=text; macaddr=text; point=text; box=text; circle=text
            int4range=text; tsrange=text; tstzrange=text; int4multirange=text; tsvector=text; tsquery=text; pg_lsn=text; jsonpath=text; bigint[]=text
            numeric[]=decimal(38,21)[]; bytea[]=json; jsonb[]=text; part=text; noted=text""");

    @TempDir
    Path folder;

    private static Map<String, String> counterparts(String list) {
        return Stream.of(list.split("; |\n", -1))
                .map(pair -> pair.split("=", -1))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    static Stream<Arguments> enginesAndSeeds() {
        return DamageLaw.seeds()
                .flatMap(seed -> Stream.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES)
                        .map(engine -> Arguments.of(Named.of(engine.name(), engine), seed)));
    }

    private String newDatabase(TestDatabase engine) {
        String url = engine.newDatabase(folder);
        Databases.execute(
                url,
                Stream.concat(
                                new Specimens(engine.name()).setUp().stream(),
                                Stream.of("a", "b").map(name -> "CREATE SCHEMA " + name))
                        .toArray(String[]::new));
        return url;
    }

    private static List<Specimens.Table> dealt(List<Specimens.Type> types, Random random) {
        return Specimens.dealt(
                types, Math.max(1, types.size() / Integer.getInteger("loadproof.laws.tables", 3) + 1), random);
    }

    /** Copies of rows, repeated keys and NULL keys, for both sides to have. */
    static List<String> untidy(String name, Random random) {
        return List.of(
                "INSERT INTO %1$s SELECT * FROM %1$s WHERE id IN (0, 1, %2$d)".formatted(name, random.nextInt(6)),
                "INSERT INTO %1$s SELECT * FROM %1$s WHERE id = %2$d".formatted(name, random.nextInt(3)),
                "UPDATE %s SET id = %d WHERE id = %d".formatted(name, random.nextInt(6), random.nextInt(6)),
                "UPDATE %s SET id = NULL WHERE id = %d".formatted(name, random.nextInt(6)));
    }

    /** Every value goes to another row somewhere; then rows are lost and made up. */
    static List<String> damage(String name, int columns, Random random) {
        List<String> statements =
                new ArrayList<>(List.of("CREATE TABLE %1$s_was AS SELECT * FROM %1$s".formatted(name)));
        for (int i = 0; i < columns; i++) {
            statements.add("UPDATE %1$s t SET c%2$d = w.c%2$d FROM %1$s_was w WHERE w.id = t.id + %3$d"
                    .formatted(name, i, random.nextBoolean() ? 1 : -1));
        }
        statements.add("DROP TABLE " + name + "_was");
        statements.add("DELETE FROM %s WHERE id = %d".formatted(name, random.nextInt(3)));
        statements.add("UPDATE %s SET id = 1000 WHERE id = %d".formatted(name, 3 + random.nextInt(3)));
        return statements;
    }

    private static void sql(String url, List<String> statements) {
        Databases.execute(url, statements.toArray(String[]::new));
    }

    /** The tables t have a primary key, and the tables u are untidy on both sides. */
    @ParameterizedTest
    @MethodSource("enginesAndSeeds")
    void withinAnEngine(TestDatabase engine, long seed) {
        Random random = new Random(seed);
        Specimens specimens = new Specimens(engine.name());
        List<Specimens.Table> tables = dealt(specimens.types, random);
        String wh = newDatabase(engine);
        String other = newDatabase(engine);
        Repairs repairs = new Repairs(Map.of("wh", wh, "other", other));
        List<String> source = new ArrayList<>();
        List<String> target = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            source.addAll(tables.get(i).createdAs("a.t" + i));
            source.addAll(tables.get(i).createdAs("a.u" + i));
            source.addAll(untidy("a.u" + i, random));
            target.add("CREATE TABLE b.t%d (%s, PRIMARY KEY (id))"
                    .formatted(i, tables.get(i).columns()));
            target.add("INSERT INTO b.t%1$d SELECT * FROM a.t%1$d".formatted(i));
            target.addAll(tables.get(i).createdAs("b.u" + i));
        }
        sql(other, source);
        sql(wh, source);
        sql(wh, target);

        for (String connection : List.of("other", "wh")) {
            for (String key : List.of("--key=id", "--no-key")) {
                for (int i = 0; i < tables.size(); i++) {
                    int columns = tables.get(i).types().size();
                    sql(
                            wh,
                            Stream.of(
                                            damage("b.t" + i, columns, random),
                                            damage("b.u" + i, columns, random),
                                            untidy("b.u" + i, random))
                                    .flatMap(List::stream)
                                    .toList());
                }
                String script = repairs.repair(connection + ":a.*", "wh:b.*", key);
                assertThat(script)
                        .as("seed %d", seed)
                        .doesNotContain(connection.equals("wh") ? "Literal values" : "Set-based");
            }
        }
    }

    /** The first repair fills empty tables, so that every value is written. */
    @ParameterizedTest
    @MethodSource("enginesAndSeeds")
    void fromOneEngineToTheOther(TestDatabase engine, long seed) {
        Random random = new Random(seed);
        boolean isToPostgres = engine.equals(TestDatabase.DUCKDB);
        Map<String, String> counterparts = isToPostgres ? IN_POSTGRES : IN_DUCKDB;
        String source = newDatabase(engine);
        String wh = newDatabase(isToPostgres ? TestDatabase.POSTGRES : TestDatabase.DUCKDB);
        Repairs repairs = new Repairs(Map.of("wh", wh, "other", source));
        // PostgreSQL has no NUL character; RepairTest expects that refusal.
        List<Specimens.Table> tables = dealt(
                new Specimens(engine.name())
                        .types.stream()
                                .map(type -> new Specimens.Type(
                                        type.name(),
                                        type.literals().stream()
                                                .filter(value -> !value.contains("chr(0)"))
                                                .toList(),
                                        List.of(),
                                        ""))
                                .toList(),
                random);
        for (int i = 0; i < tables.size(); i++) {
            List<Specimens.Type> types = tables.get(i).types();
            sql(source, tables.get(i).createdAs("a.t" + i));
            sql(source, i % 2 == 0 ? untidy("a.t" + i, random) : List.of());
            sql(
                    wh,
                    List.of(IntStream.range(0, types.size())
                            .mapToObj(column -> ", c" + column + " "
                                    + counterparts.getOrDefault(
                                            types.get(column).name(),
                                            types.get(column).name()))
                            .collect(joining("", "CREATE TABLE b.t" + i + " (id int", ")"))));
        }
        repairs.repair("other:a.*", "wh:b.*", "--key=id", "--schema=lenient");

        for (String key : List.of("--key=id", "--no-key")) {
            for (int i = 0; i < tables.size(); i++) {
                sql(wh, damage("b.t" + i, tables.get(i).types().size(), random));
                sql(wh, i % 2 == 0 ? untidy("b.t" + i, random) : List.of());
            }
            repairs.repair("other:a.*", "wh:b.*", key, "--schema=lenient");
        }
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a repair does, and refuses to do, to tables with keys, rules and later changes. */
class RepairTest {
    @TempDir
    Path folder;

    private String url;
    private Repairs repairs;

    /** Through the connection "other" the source is in another warehouse, and the script holds literals. */
    static Stream<Arguments> enginesAndSources() {
        return Stream.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES)
                .flatMap(engine ->
                        Stream.of("wh", "other").map(source -> Arguments.of(Named.of(engine.name(), engine), source)));
    }

    static Stream<Named<TestDatabase>> engines() {
        return Stream.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES).map(engine -> Named.of(engine.name(), engine));
    }

    private void open(TestDatabase engine) {
        url = engine.newDatabase(folder);
        repairs = new Repairs(Map.of("wh", url, "other", url));
        sql("CREATE SCHEMA a; CREATE SCHEMA b");
    }

    private void sql(String statements) {
        Databases.execute(url, statements.split(";", -1));
    }

    private void inBoth(String statements) {
        sql(statements.replace("@", "a.") + ";" + statements.replace("@", "b."));
    }

    private List<String> query(String sql) {
        return Databases.query(url, sql);
    }

    private String config(String yaml) throws IOException {
        return "--config=" + Files.writeString(folder.resolve("loadproof.yml"), yaml);
    }

    @ParameterizedTest
    @MethodSource("enginesAndSources")
    void keepsToWhereExcludeRenameAndAccept(TestDatabase engine, String source) throws IOException {
        open(engine);
        sql("""
            CREATE TABLE a.t (id int, no int, country text, ratio float8, status text, note text, sku text);
            CREATE TABLE b.t (id int, number int, country text, ratio float8, status text, note text DEFAULT 'new', sku text);
            INSERT INTO a.t VALUES (1, 1, 'UK', 1, 'open', 's', 'x'), (2, 2, 'UK', 2, 'open', 's', 'y'), (3, 3, 'canary', 3, 'open', 's', 'z'), (4, 4, 'FR', 4, 'draft', 's', 'w');
            INSERT INTO b.t VALUES (1, 1, 'GB', 1.0005, 'open', 't', 'X'), (2, 9, 'GB', 2.5, 'open', 't', 'no'), (5, 5, 'FR', 5, 'draft', 't', 'V'), (6, 6, 'FR', 6, 'open', 't', 'U');
            CREATE TABLE a.other AS SELECT 1 AS id; CREATE TABLE b.other AS SELECT 2 AS id""");
        String config = config("""
                pairs:
                  p:
                    source: %s:a.*
                    target: wh:b.*
                    exclude-tables: [audit_lgo]
                    tables:
                      t:
                        key: [id]
                        where: "status <> 'draft' -- as agreed"
                        exclude: [note]
                        rename: {"no": number}
                        accept: [{column: country, source: UK, target: GB}, {column: ratio, within: 0.001}]
                        normalize: [{column: sku, source: "upper({})", target: "{}"}]
                """.formatted(source));

        String script = repairs.repair("--pair", "p", config, "--table", "t");

        assertThat(script)
                .contains(
                        "It touches 3 rows (1 to add, 1 to change, 1 to remove)",
                        "Source " + source + ":a.t, target wh:b.t, read at 2",
                        "Warning: New rows get NULL or the default in note.",
                        "audit_lgo")
                .endsWith("COMMIT;\n");
        assertThat(script.contains("canary")).isEqualTo(source.equals("other"));
        assertThat(
                        query("SELECT concat_ws(' ', id, number, country, ratio > id, note, sku) FROM b.t ORDER BY id")
                                .stream()
                                .map(row -> row.replace("true", "t").replace("false", "f")))
                .containsExactly("1 1 GB t t X", "2 2 GB f t Y", "3 3 canary f new Z", "5 5 FR f t V");
        assertThat(query("SELECT id FROM b.other")).containsExactly("2");
        CommandResult again = repairs.run("repair", "--pair", "p", config, "--table", "t");
        assertThat(again.status()).isZero();
        assertThat(again.out()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("enginesAndSources")
    void followsForeignKeysAndKeepsTheCopiesThatAreRight(TestDatabase engine, String source) {
        open(engine);
        inBoth("""
            CREATE TABLE @staff (id int PRIMARY KEY, boss int REFERENCES @staff (id), name text);
            CREATE TABLE @orders (id int PRIMARY KEY, staff int REFERENCES @staff (id), total int);
            CREATE TABLE @lines (parent int REFERENCES @orders (id), item text, loaded int);
            INSERT INTO @staff VALUES (1, NULL, 'Ann'); INSERT INTO @orders VALUES (1, 1, 10); INSERT INTO @lines VALUES (1, 'pen', 1), (1, 'pen', 2)""");
        sql("""
            INSERT INTO a.staff VALUES (4, 1, 'Bo'); INSERT INTO a.staff VALUES (3, 4, 'Cy'); INSERT INTO a.staff VALUES (2, 3, 'Di');
            INSERT INTO a.orders VALUES (2, 2, 20), (3, 2, 30); INSERT INTO a.lines VALUES (2, 'ink', 3);
            INSERT INTO b.staff VALUES (8, 1, 'Ed'); INSERT INTO b.staff VALUES (9, 8, 'Fay');
            INSERT INTO b.orders VALUES (3, 9, 30), (9, 9, 90); INSERT INTO b.lines VALUES (9, 'cap', 3), (1, 'pen', 4);
            UPDATE b.orders SET total = 11 WHERE id = 1""");

        repairs.assertRefused(
                List.of(source + ":a.orders", "wh:b.orders"),
                "wh:b.orders cannot be repaired",
                "Repair both tables together");
        repairs.assertRefused(
                List.of(source + ":a.lines", "wh:b.lines", "--exclude=loaded"), "1 rows that wh:b.orders lacks");
        String script = repairs.repair(source + ":a.*", "wh:b.*", "--exclude=loaded", "--no-key");

        assertThat(script)
                .contains(engine.equals(TestDatabase.DUCKDB) ? "It is several transactions" : "It is one transaction");
        assertThat(query("SELECT loaded FROM b.lines WHERE item = 'pen' ORDER BY 1"))
                .containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wh", "other"})
    void neverCascadesAndUntiesCirclesAndSwaps(String source) {
        open(TestDatabase.POSTGRES);
        inBoth("""
            CREATE TABLE @team (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL UNIQUE, place int NOT NULL UNIQUE, lead int NOT NULL,
              twice int GENERATED ALWAYS AS (place * 2) STORED);
            CREATE TABLE @person (id int PRIMARY KEY, team int NOT NULL REFERENCES @team ON DELETE CASCADE) PARTITION BY HASH (id);
            CREATE TABLE @person_0 PARTITION OF @person FOR VALUES WITH (MODULUS 1, REMAINDER 0)""");
        sql("""
            INSERT INTO a.team OVERRIDING SYSTEM VALUE VALUES (1, 'red', 1, 1), (2, 'blue', 2, 2), (3, 'green', 3, 3); INSERT INTO a.person VALUES (1, 1), (2, 2), (3, 3), (4, 3);
            INSERT INTO b.team OVERRIDING SYSTEM VALUE VALUES (1, 'blue', 2, 1), (2, 'red', 1, 2), (9, 'green', 3, 9); INSERT INTO b.person VALUES (1, 1), (2, 2), (9, 9), (4, 9);
            ALTER TABLE b.team ADD FOREIGN KEY (lead) REFERENCES b.person ON DELETE RESTRICT;
            CREATE TABLE outside (team int REFERENCES b.team ON DELETE SET NULL); INSERT INTO outside VALUES (1)""");
        String script = repairs.script(source + ":a.*", "wh:b.*");

        sql("INSERT INTO outside VALUES (9)");
        assertThat(repairs.apply(script).errors()).contains("would cascade to wh:public.outside");
        assertThat(query("SELECT name FROM b.team ORDER BY id")).containsExactly("blue", "red", "green");
        repairs.assertRefused(
                List.of(source + ":a.*", "wh:b.*"), "wh:public.outside (team) would still refer to 1", "cascade");

        sql("DELETE FROM outside WHERE team = 9");
        repairs.repair(source + ":a.*", "wh:b.*");
        assertThat(query("SELECT team FROM outside")).containsExactly("1");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void leavesRowsThatHaveChangedSince(TestDatabase engine) throws IOException {
        open(engine);
        sql(
                "CREATE TABLE b.t (id int, v text, w text); INSERT INTO b.t VALUES (1, 'old', 'w'), (2, 'old', 'w'), (3, 'old', 'w'), (8, 'extra', 'w'), (9, 'extra', 'w')");
        Path file = Files.writeString(folder.resolve("t.csv"), "id,v,w\n1,new,w\n2,new,w\n3,new,w\n4,new,w\n5,new,w\n");
        String script = repairs.script(file.toString(), "wh:b.t", "--key=id");
        sql(
                "UPDATE b.t SET v = 'OLD' WHERE id = 1; UPDATE b.t SET w = 'later' WHERE id IN (2, 8); INSERT INTO b.t VALUES (4, 'later', 'w')");

        assertThat(repairs.apply(script).output()).contains("wh:b.t|skip|4");
        assertThat(query("SELECT concat_ws(' ', id, v, w) FROM b.t ORDER BY id"))
                .containsExactly("1 OLD w", "2 old later", "3 new w", "4 later w", "5 new w", "8 extra later");
    }

    @ParameterizedTest
    @MethodSource("enginesAndSources")
    void keepsNothingIfANewRowFallsOutsideTheFilter(TestDatabase engine, String source) {
        open(engine);
        sql(
                "CREATE TABLE a.t AS SELECT 1 AS id; CREATE TABLE b.t (id int, tenant int); INSERT INTO b.t VALUES (2, 7), (1, 8)");
        String script =
                repairs.script(source + ":a.t", "wh:b.t", "--key=id", "--exclude=tenant", "--target-where=tenant = 7");

        assertThat(script).contains("Rows outside the where have 1 of the missing keys");
        assertThat(repairs.apply(script).errors()).contains("would still differ");
        assertThat(query("SELECT id FROM b.t ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void writesZonelessTimesInTheirZoneAndTellsCopiesApartWithoutRowIds() {
        open(TestDatabase.DUCKDB);
        sql("""
            CREATE TABLE a.t (rowid int, seen timestamptz, name text); INSERT INTO a.t VALUES (1, '2026-07-01 10:00:00.5+00', 'a'), (2, '2026-07-01 10:00:00+00', 'b');
            CREATE TABLE b.t (rowid int, seen timestamp, name text COLLATE nocase);
            INSERT INTO b.t VALUES (2, '2026-07-01 12:00:00', 'b'), (2, '2026-07-01 12:00:00', 'b'), (2, '2026-07-01 12:00:00', 'B')""");

        repairs.repair("wh:a.t", "wh:b.t", "--no-key", "--timezone=Europe/Oslo");

        assertThat(query("SELECT concat(seen, name) FROM b.t ORDER BY 1"))
                .containsExactly("2026-07-01 12:00:00.5a", "2026-07-01 12:00:00b");
    }

    @Test
    void refusesWhatCannotBeRight() throws IOException {
        open(TestDatabase.POSTGRES);
        String duckDb = TestDatabase.DUCKDB.newDatabase(folder);
        repairs = new Repairs(Map.of("wh", url, "duck", duckDb));
        Databases.execute(
                duckDb,
                "CREATE TABLE nul AS SELECT 1 AS id, 'secret' || chr(0) AS v",
                "CREATE TABLE nanos AS SELECT 1 AS id, '2026-01-01 00:00:00.000000001'::timestamp_ns AS v");
        sql("""
            CREATE TABLE a.t (id int, v text); INSERT INTO a.t VALUES (1, 'secret'), (1, NULL);
            CREATE TABLE b.plain (id int, v text); CREATE VIEW b.shown AS SELECT * FROM b.plain; CREATE TABLE b.short (id int, v varchar(3));
            CREATE TABLE b.micros (id int, v timestamp); CREATE TABLE b.keyed (id int PRIMARY KEY, v text); CREATE TABLE b.filled (id int, v text NOT NULL);
            CREATE TABLE b.checked (id int, v text CHECK (v <> 'secret')); CREATE TABLE b.wider (id int, v text, more int NOT NULL);
            CREATE TABLE b.filtered (id int PRIMARY KEY, v text); INSERT INTO b.filtered VALUES (1, 'draft');
            CREATE TABLE b.clash (id int, v text, lp_seen text); CREATE TABLE b.computed (id int, v text GENERATED ALWAYS AS (id::text) STORED)""");
        String file = Files.writeString(folder.resolve("t.csv"), "id,v\n2,x\n").toString();

        Map.ofEntries(
                        Map.entry(List.of("wh:a.t", "wh:b.plain", "--mask=v"), "the column v is masked"),
                        Map.entry(List.of("wh:a.t", "wh:b.plain", "--select=id"), "through a select"),
                        Map.entry(List.of("wh:a.t", "wh:b.plain", "--levels=metrics"), "not every row is compared"),
                        Map.entry(List.of(file, "wh:b.plain", "--max-differences=0"), "would hold values"),
                        Map.entry(List.of("wh:a.t", file), "must be a table"),
                        Map.entry(List.of("wh:a.t", "wh:b.shown"), "it is a view"),
                        Map.entry(List.of("wh:a.t", "wh:b.nowhere"), "nowhere"),
                        Map.entry(List.of("wh:a.*", "wh:b.*"), "in the source only"),
                        Map.entry(List.of("wh:a.t", "wh:b.wider"), "the schemas differ in the column more"),
                        Map.entry(List.of("wh:a.t", "wh:b.wider", "--exclude=more"), "has no default"),
                        Map.entry(List.of("wh:a.t", "wh:b.short"), "character varying(3), which cannot hold"),
                        Map.entry(List.of("duck:nul", "wh:b.plain"), "text, which cannot hold"),
                        Map.entry(List.of("duck:nanos", "wh:b.micros", "--schema=lenient"), "cannot hold"),
                        Map.entry(List.of("wh:a.t", "wh:b.keyed"), "unique key (id)"),
                        Map.entry(List.of("wh:a.t", "wh:b.filtered", "--where=v <> 'draft'"), "outside the where"),
                        Map.entry(List.of("wh:a.t", "wh:b.clash", "--exclude=lp_seen"), "needs the name lp_seen"),
                        Map.entry(List.of("wh:a.t", "wh:b.filled"), "NOT NULL"),
                        Map.entry(List.of("wh:a.t", "wh:b.checked"), "breaks its constraint"),
                        Map.entry(List.of("wh:a.t", "wh:b.computed"), "generates the column v"))
                .forEach(repairs::assertRefused);
    }

    @Test
    void refusesWhatDuckDbCannotDoToARowThatIsReferredTo() {
        open(TestDatabase.DUCKDB);
        inBoth("CREATE TABLE @p (id int PRIMARY KEY, code text UNIQUE); CREATE TABLE @c (p int REFERENCES @P (ID))");
        sql("INSERT INTO a.p VALUES (1, 'x'); INSERT INTO b.p VALUES (1, 'y'); INSERT INTO b.c VALUES (1)");

        repairs.assertRefused(List.of("wh:a.p", "wh:b.p"), "DuckDB cannot update an indexed or nested column (code)");
    }
}

package dev.loadproof.load;

import static dev.loadproof.load.Loaded.counts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables and files on which a careless load would lose or change data, or turn a good file away. */
class LoadFaultsTest {
    @TempDir
    Path folder;

    private String url;
    private LoadRig rig;

    static Stream<Named<TestDatabase>> engines() {
        return Stream.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES).map(engine -> Named.of(engine.name(), engine));
    }

    private void given(TestDatabase engine, String... statements) {
        url = engine.newDatabase(folder);
        rig = new LoadRig(url, "");
        sql("CREATE SCHEMA raw");
        sql(statements);
    }

    private void sql(String... statements) {
        Databases.execute(url, statements);
    }

    private List<String> query(String sql) {
        return Databases.query(url, sql);
    }

    private String file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content).toString();
    }

    private Loaded together(String request, String... files) {
        return rig.load(request + ", files: ['" + String.join("', '", files) + "']");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aRowThatTheTableRefusesIsABadRow(TestDatabase engine) throws IOException {
        given(
                engine,
                "CREATE TABLE raw.p (id int PRIMARY KEY)",
                "INSERT INTO raw.p VALUES (1)",
                "CREATE TABLE raw.t (id int PRIMARY KEY, n int CHECK (n > 0), p int REFERENCES raw.p (id), code text, twice int GENERATED ALWAYS AS (n * 2)"
                        + (engine == TestDatabase.POSTGRES ? " STORED)" : ")"),
                "CREATE UNIQUE INDEX one_code ON raw.t (lower(code))",
                "INSERT INTO raw.t (id, n, code) VALUES (1, 1, 'a')");
        rig.copy(file("check.csv", "id,n\n2,5\n3,-1\n")).assertRefused("check.csv line 3 breaks the check constraint");
        String file = file(
                "f.csv", "id,n,p,code,twice\n1,1,,z,2\n2,0,,b,0\n2,1,1,b,2\n3,1,9,c,2\n4,1,,B,2\n5,1,,e,3\n6,3,,,6\n");
        Path rejects = folder.resolve("rejects.csv");

        assertThat(counts(rig.copy(file, "on-error: continue, rejects: '" + rejects + "'")))
                .isEqualTo("7 2 0 0 5 0");
        assertThat(query("SELECT id FROM raw.t ORDER BY id")).containsExactly("1", "2", "6");
        assertThat(Files.readString(rejects))
                .containsSubsequence(
                        "f.csv,2,",
                        "f.csv,3,",
                        "check",
                        "f.csv,5,",
                        "foreign key",
                        "f.csv,6,",
                        "one_code",
                        "f.csv,7,",
                        "computes");
        rig.merge(file("merge.csv", "id,n\n7,1\n6,-3\n"), "key: id").assertRefused("merge.csv line 3 breaks the check");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void filesWithDifferentColumnsEraseNothing(TestDatabase engine) throws IOException {
        given(
                engine,
                "CREATE TABLE raw.t (id int, name text, stock int, unit text DEFAULT 'each')",
                "INSERT INTO raw.t VALUES (1, 'bolt', 10, 'each')");
        String stock = file("stock.csv", "id,stock\n2,21\n");

        together("mode: merge, key: id", file("names.csv", "id,name\n1,screw\n"), stock)
                .assertRefused("names.csv lacks the column \"stock\"", "one by one");
        together("mode: copy", file("units.csv", "id,stock,unit\n3,1,box\n"), stock)
                .assertRefused("stock.csv lacks the column \"unit\"", "default");
        assertThat(counts(together("mode: merge, key: id", file("new.csv", "id,name\n4,nut\n"), stock)))
                .isEqualTo("2 2 0 0 0 0");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void numbersAreNeverOrderedAsText(TestDatabase engine) throws IOException {
        given(engine);
        String blank = file("1.csv", "id,v,version\n1,first,\n");
        rig.merge(blank, "key: id, order-by: version").assertRefused("--type version=bigint");
        counts(rig.copy(blank));
        rig.merge(file("2.csv", "id,v,version\n1,old,9\n1,new,10\n"), "key: id, order-by: version")
                .assertRefused("9 would be newer than 10");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void timesAreReadInTheZoneThatAComparisonReadsThemIn(TestDatabase engine) throws IOException {
        given(engine, "CREATE TABLE raw.t (instant timestamptz, clock timestamp)");
        String file =
                file("f.csv", "instant,clock\n2025-07-01 12:00:00.5,2025-07-01T10:00:00Z\n2025-10-26 02:30:00,\n");
        rig = new LoadRig(url, "timezone: Europe/Berlin");

        counts(rig.copy(file));
        assertThat(rig.compare(file, "wh:raw.t", "timezone: Europe/Berlin")).isInstanceOf(Outcome.Match.class);
        counts(rig.copy(file, "full-refresh: true, timezone: '+05:30'"));
        assertThat(query("SELECT concat(instant AT TIME ZONE 'UTC', ' ', clock) FROM raw.t WHERE clock IS NOT NULL"))
                .containsExactly("2025-07-01 06:30:00.5 2025-07-01 15:30:00");
        rig.copy(file("some.csv", "instant\n2025-07-01T10:00:00Z\n2025-07-01T10:00:00\n"))
                .assertRefused("Only some times");
        rig.copy(file("twice.csv", "clock\n2025-10-26T00:30:00Z\n")).assertRefused("twice.csv line 2", "Europe/Berlin");
    }

    @Test
    void guardsFailALoadThatAWarningWouldOnlyMention() throws IOException {
        given(TestDatabase.DUCKDB, "CREATE TABLE raw.t (id int CHECK (id > 0))", "INSERT INTO raw.t VALUES (9)");
        String empty = file("empty.csv", "id\n");
        String bad = file("bad.csv", "id\n1\n2\nx\n-1\n");
        String rejects = ", rejects: '" + folder.resolve("rejects.csv") + "'";
        rig.copy(empty, "full-refresh: true, min-rows: 1").assertRefused("0 rows, and --min-rows asks for 1");
        rig.copy(bad, "max-rejects: 49.9%" + rejects)
                .assertRefused("2 of the 4 rows are bad", "rejects.csv lists them");
        rig.copy(bad, "max-rejects: 2, min-rows: 3" + rejects).assertRefused("2 good rows");
        assertThat(query("SELECT id FROM raw.t")).containsExactly("9");
        assertThat(counts(rig.copy(bad, "max-rejects: 50%, min-rows: 2" + rejects)))
                .isEqualTo("4 2 0 0 2 0");
        assertThat(Stream.of(
                        rig.copy(file("worse.csv", "id\nx\n"), "on-error: continue" + rejects),
                        rig.copy(empty, "full-refresh: true")))
                .allSatisfy(loaded -> assertThat(loaded.proof().details().warnings())
                        .anyMatch(warning -> warning.contains("--min-rows or --max-rejects")));
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aTypeThatSomebodyHasSetSinceNeverWidens(TestDatabase engine) throws IOException {
        given(engine);
        counts(rig.copy(file("1.csv", "altered,named,n\n1.5,1.5,1\n"), "structure: {primary-key: [n]}"));
        sql("ALTER TABLE raw.t ALTER altered TYPE decimal(9,1)");
        rig.copy(file("2.csv", "altered,n\n1.25,2\n")).assertRefused("2.csv line 2");
        String finer = file("3.csv", "named,n\n1.25,3\n");
        rig.copy(finer, "types: {named: 'decimal(18,1)'}").assertRefused("3.csv line 2");
        assertThat(counts(rig.merge(file("4.csv", "named,n\n1.25,1\n"), "key: n")))
                .isEqualTo("1 0 1 0 0 0");
        sql("DROP TABLE raw.t", "CREATE TABLE raw.t (n bigint)");
        rig.copy(file("5.csv", "n\n1.5\n")).assertRefused("5.csv line 2");
    }

    /** Loads the file, corrects its rejects by these replacements, and loads those with the same options. */
    private String corrected(String file, String options, String... replacements) throws IOException {
        Path rejects = folder.resolve("rejects.csv");
        counts(rig.copy(file, options + "on-error: continue, rejects: '" + rejects + "'"));
        rig.copy(rejects.toString(), options).assertRefused("rejects.csv ");
        String text = Files.readString(rejects);
        for (int i = 0; i < replacements.length; i += 2) {
            assertThat(text).contains(replacements[i]);
            text = text.replace(replacements[i], replacements[i + 1]);
        }
        return counts(rig.copy(file("rejects.csv", text), options));
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aRejectsFileLoadsOnceItIsCorrected(TestDatabase engine) throws IOException {
        given(
                engine,
                "CREATE TABLE raw.t (id int, amount decimal(9,2), d date, v text, region text, body json, bytes bytea)");
        Files.createDirectories(folder.resolve("in/region=EU"));
        file(
                "in/region=EU/0.csv",
                "Export\nid;amount;d;v\n1;2,5;31/01/2025;a\n2x;1.234;03/04/2025;\"\"\n-3;1.000;01/02/2025;a;b\n");
        assertThat(corrected(folder.resolve("in").toString(), "separator: ';', skip-rows: 1, ", "2x", "2", "a;b", "b"))
                .isEqualTo("2 2 0 0 0 0");
        assertThat(corrected(
                        file("1.jsonl", "{\"id\":4,\"d\":\"2025.13\",\"body\":\"1\"}\n{\"id\":5,\"body\":[1]\n"),
                        "column: [\"d=CAST(strptime(d, '%Y.%m') AS DATE)\"], ",
                        "2025.13",
                        "2025.12",
                        "[1]",
                        "[1]}"))
                .isEqualTo("2 2 0 0 0 0");
        Path parquet = folder.resolve("1.parquet");
        Databases.execute(
                "jdbc:duckdb:",
                "COPY (SELECT 6 AS id, 1.255 AS amount, {'a': 'b'} AS body, '\\x00ab'::blob AS bytes) TO '" + parquet
                        + "'");
        assertThat(corrected(parquet.toString(), "", "1.255", "1.25")).isEqualTo("1 1 0 0 0 0");
        assertThat(
                        query(
                                "SELECT concat_ws('|', id, amount, d, v, region, body, octet_length(bytes)) FROM raw.t ORDER BY id"))
                .containsExactly(
                        "-3|1000.00|2025-02-01|b|EU",
                        "1|2.50|2025-01-31|a|EU",
                        "2|1234.00|2025-04-03||EU",
                        "4|2025-12-01|\"1\"",
                        "5|[1]",
                        "6|1.25|{\"a\":\"b\"}|3");
    }

    @Test
    void anEarlierLoadProvesNoLaterOne() throws IOException {
        given(TestDatabase.DUCKDB);
        String first = file("a.csv", "id,v\n1,a\n");
        String other = file("b.csv", "id,v\n1,x\n");
        counts(rig.copy(first, "load-id: night"));
        assertThat(rig.copy(first).proof().rows().unchanged()).isEqualTo(1);

        rig.copy(other, "load-id: night").assertRefused("night belongs to the copy of", "a.csv");
        rig.merge(first, "key: id, load-id: night").assertRefused("night");
        counts(rig.merge(other, "key: id, load-id: merged"));
        assertThat(rig.copy(first).proof()).isInstanceOf(Outcome.Mismatch.class);

        Files.delete(Path.of(other));
        assertThat(counts(rig.merge(other, "key: id, load-id: merged"))).isEqualTo("1 0 1 0 0 0");
        file("a.csv", "id,v\n2,overwritten\n");
        rig.copy(first, "load-id: night").assertRefused("night");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aColumnOfTheClockIsNoAlarmWhenItsFileComesAgain(TestDatabase engine) throws IOException {
        given(engine);
        String file = file("f.csv", "id\n1\n");
        assertThat(Stream.of(file, file).map(again -> counts(rig.copy(again, "column: ['seen=now()']"))))
                .containsExactly("1 1 0 0 0 0", "0 0 0 0 0 0");
    }

    @Test
    void aTriggerInDuckDbChangesNoOtherTableUnlessAllowed() throws IOException {
        given(
                TestDatabase.DUCKDB,
                "CREATE TABLE raw.t (id int); CREATE TABLE raw.log (n int)",
                "CREATE TRIGGER noted AFTER INSERT ON raw.t FOR EACH STATEMENT INSERT INTO raw.log VALUES (1)");
        String file = file("f.csv", "id\n1\n");

        rig.copy(file).assertRefused("would also change", "log");
        assertThat(rig.copy(file, "allow-side-effects: true").proof().details().warnings())
                .anyMatch(warning -> warning.contains("also changed"));
        assertThat(query("SELECT n FROM raw.log")).hasSize(1);
    }

    @Test
    void postgresChangesNoOtherTable() throws IOException {
        given(
                TestDatabase.POSTGRES,
                "CREATE TABLE raw.t (id int PRIMARY KEY); INSERT INTO raw.t VALUES (1), (2)",
                "CREATE FUNCTION raw.wipe() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN TRUNCATE raw.other; RETURN NULL; END'");
        String file = file("f.csv", "id\n1\n2\n");
        for (String other : List.of(
                "(id int REFERENCES raw.t ON DELETE CASCADE)",
                "(id int REFERENCES raw.t ON DELETE SET NULL)",
                "(id int DEFAULT NULL REFERENCES raw.t ON DELETE SET DEFAULT DEFERRABLE INITIALLY DEFERRED)",
                "() INHERITS (raw.t)",
                "(id int); CREATE RULE gone AS ON DELETE TO raw.t DO ALSO DELETE FROM raw.other",
                "(id int); CREATE CONSTRAINT TRIGGER wiped AFTER INSERT ON raw.t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION raw.wipe()")) {
            sql("CREATE TABLE raw.other " + other, "INSERT INTO raw.other VALUES (1)");
            rig.copy(file, "full-refresh: true").assertRefused("would also change raw.other");
            rig.copy(file, "deduplicate: true, key: id").assertRefused("would also change raw.other");
            assertThat(query("SELECT id FROM raw.other")).as(other).containsExactly("1");
            sql("DROP TABLE raw.other CASCADE");
        }
        sql(
                "DROP FUNCTION raw.wipe CASCADE",
                "ALTER TABLE raw.t ADD boss int REFERENCES raw.t ON DELETE CASCADE",
                "INSERT INTO raw.t VALUES (3, 1)");
        rig.copy(file, "deduplicate: true, key: id").assertRefused("other rows of it");
    }

    @Test
    void postgresTakesItsOwnExportsAndOrdersByItsOwnTypes() throws IOException {
        String question = "q".repeat(63);
        given(
                TestDatabase.POSTGRES,
                "CREATE EXTENSION citext; CREATE DOMAIN raw.positive AS int CHECK (VALUE > 0)",
                "CREATE TABLE raw.t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, lsn pg_lsn, price money, closes time, code citext UNIQUE, qty raw.positive, flags bit(3), boss int REFERENCES raw.t, "
                        + question + " int)",
                "INSERT INTO raw.t (lsn, code) VALUES ('0/FFFFF0', 'Ab')");

        assertThat(counts(rig.merge(
                        file(
                                "own.csv",
                                "id,lsn,price,closes\n1,0/1000028,\"$1,234.50\",24:00:00\n2,10/10,-$0.01,18:00:00\n2,9/10,,\n"),
                        "key: id, order-by: lsn")))
                .isEqualTo("3 1 1 1 0 0");
        assertThat(query("SELECT concat(lsn, ' ', price::numeric, ' ', closes) FROM raw.t ORDER BY id"))
                .containsExactly("0/1000028 1234.50 24:00:00", "10/10 -0.01 18:00:00");
        rig.merge(file("folded.csv", "id,code\n9,ab\n"), "key: code")
                .assertRefused("folded.csv line 2 breaks the unique");
        rig.merge(file("renumbered.csv", "id,code\n9,Ab\n"), "key: code").assertRefused("GENERATED ALWAYS");
        rig.copy(file("domain.csv", "id,boss,qty\n3,4,1\n4,,1\n5,,-1\n"))
                .assertRefused("domain.csv line 4 breaks the check");
        rig.copy(file("cut.csv", "id,flags\n3,1011\n")).assertRefused("cut.csv line 2");
        rig.copy(file("long.csv", "id," + question + "_more\n3,4\n")).assertRefused("longer than a name can be");
    }

    @Test
    void rowsThatAPolicyHidesAreNotLeftBehind() throws IOException {
        String role = "tenant_" + System.nanoTime();
        given(
                TestDatabase.POSTGRES,
                "CREATE TABLE raw.t (id int); INSERT INTO raw.t VALUES (1), (2)",
                "ALTER TABLE raw.t ENABLE ROW LEVEL SECURITY; CREATE POLICY odd ON raw.t USING (id % 2 = 1)",
                "CREATE ROLE %1$s; GRANT ALL ON SCHEMA raw TO %1$s; GRANT ALL ON raw.t TO %1$s".formatted(role));
        sql("GRANT ALL ON DATABASE " + query("SELECT current_database()").get(0) + " TO " + role);
        String file = file("f.csv", "id\n3\n");

        rig.copy(file, LoaderContract.RECREATE).assertRefused("row-level security");
        rig = new LoadRig(url + "&options=-c%20role=" + role, "");
        rig.copy(file, "full-refresh: true").assertRefused("Row-level security may hide rows");
    }

    @Test
    void aValueThatChangesOnItsWayToTheStageFailsTheLoad() throws IOException {
        given(
                TestDatabase.POSTGRES,
                "CREATE FUNCTION raw.blank() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.v = nullif(NEW.v, ''); RETURN NEW; END$$",
                """
CREATE FUNCTION raw.meddle() RETURNS event_trigger LANGUAGE plpgsql AS $$DECLARE made text; BEGIN
FOR made IN SELECT object_identity FROM pg_event_trigger_ddl_commands() WHERE object_identity ~ '(stage|rows)_' LOOP
EXECUTE 'CREATE TRIGGER blank BEFORE INSERT ON ' || made || ' FOR EACH ROW EXECUTE FUNCTION raw.blank()'; END LOOP; END$$""",
                "CREATE EVENT TRIGGER meddle ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION raw.meddle()");
        String file = file("f.csv", "id,v,more\n1,\"\",[1]\n");

        for (String request : List.of(
                "mode: copy",
                "mode: merge, key: id, types: {more: json}",
                "mode: copy, column: [next=id + 1], on-error: continue")) {
            together(request, file).assertRefused("The values of \"v\" did not arrive");
        }
        assertThat(rig.operate("operation: exists").exists()).isFalse();
    }
}

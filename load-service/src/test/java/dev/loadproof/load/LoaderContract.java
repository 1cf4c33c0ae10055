package dev.loadproof.load;

import static dev.loadproof.load.Loaded.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the loader has to do on every engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LoaderContract {
    static final String RECREATE = "full-refresh: true, recreate: true";

    @TempDir
    Path folder;

    String url;
    LoadRig rig;

    abstract TestDatabase engine();

    @BeforeEach
    void startEmpty() {
        url = engine().newDatabase(folder);
        rig = new LoadRig(url, "");
        sql("CREATE SCHEMA raw");
    }

    void sql(String... statements) {
        engine().execute(url, statements);
    }

    List<String> query(String sql) {
        return engine().query(url, sql);
    }

    String file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content).toString();
    }

    List<String> columns() {
        return rig.operate("operation: columns").columns().stream()
                .map(column -> Names.fold(column.name()))
                .toList();
    }

    @Test
    void createsAppendsSkipsAndReplaces() throws IOException {
        String first = file("1.csv", "id,v\n1,a\n2,\"\"\n");
        Loaded created = rig.copy(first);
        assertThat(counts(created)).isEqualTo("2 2 0 0 0 0");
        assertThat(created.proof().details().scope().part()).isEqualTo(Scope.Part.WHOLE_TABLE);

        Loaded appended = rig.copy(file("2.csv", "V,ID\n,3\n"));
        assertThat(counts(appended)).isEqualTo("1 1 0 0 0 0");
        assertThat(appended.proof().details().scope().part()).isEqualTo(Scope.Part.LOADED_ROWS);

        Loaded again = rig.copy(first);
        assertThat(counts(again)).isEqualTo("0 0 0 0 0 0");
        assertThat(again.load().skippedFiles()).hasSize(1);
        assertThat(query("SELECT v FROM raw.t ORDER BY id")).containsExactly("a", "", null);

        assertThat(counts(rig.copy(first, "force: true"))).isEqualTo("2 2 0 0 0 0");
        assertThat(counts(rig.copy(first, "full-refresh: true"))).isEqualTo("2 2 0 0 0 5");
        assertThat(counts(rig.copy(file("3.csv", "other\nx\n"), RECREATE))).isEqualTo("1 1 0 0 0 2");
        assertThat(columns()).containsExactly("other");
        assertThat(query("SELECT table_name FROM information_schema.tables WHERE lower(table_schema) = '_loadproof'"))
                .as("nothing stays staged")
                .hasSize(3);
    }

    @Test
    void loadsOnceUnderOneLoadId() throws IOException {
        String file = file("1.csv", "id\n1\n");
        for (int time = 0; time < 2; time++) {
            assertThat(counts(rig.copy(file, "load-id: same, force: true"))).isEqualTo("1 1 0 0 0 0");
            assertThat(counts(rig.merge(file, "key: id, load-id: other"))).isEqualTo("1 0 0 1 0 0");
        }
        assertThat(query("SELECT id FROM raw.t")).containsExactly("1");
    }

    @Test
    void mergesTheNewestRowOfEachKey() throws IOException {
        String first = file("1.csv", "id,at,v\n1,5,a\n2,5,b\n,5,n\n2,4,old\n");
        String second = file("2.jsonl", """
                {"id":1,"at":4,"v":"late"}
                {"id":2,"at":6,"v":"x"}
                {"id":2,"at":6,"v":"y","more":1.5}
                {"at":6,"v":"m"}
                {"id":3,"v":"c"}
                """);
        assertThat(Stream.of(first, first, second).map(file -> counts(rig.merge(file, "key: id, order-by: at"))))
                .containsExactly("4 3 0 1 0 0", "4 0 0 4 0 0", "5 1 2 2 0 0");
        assertThat(query("SELECT v FROM raw.t ORDER BY id NULLS LAST")).containsExactly("a", "y", "c", "m");
        assertThat(columns()).containsExactly("id", "at", "v", "more");
    }

    @Test
    void appliesDeletesInOrderAndProvesThatTheirKeysAreGone() throws IOException {
        sql(
                "CREATE TABLE raw.t (id int, n int, v text NOT NULL)",
                "INSERT INTO raw.t VALUES (1,5,'gone'),(2,5,'newer'),(3,5,'back'),(null,5,'gone'),(8,5,'other')");
        String changes = file(
                "1.csv",
                "Op,id,n,v\nD,1,5,\nD,2,4,\nD,3,6,\nI,3,7,again\nI,4,1,brief\nD,4,2,\nD,,6,\nD,5,1,\nI,6,1,new\nD,8,,\n");
        String request =
                "mode: merge, key: id, order-by: n, columns: [id, n, v], delete-when: \"op = 'D'\", load-id: a, files: '"
                        + changes + "'";
        rig.commit(request);
        assertThat(query("SELECT v FROM raw.t ORDER BY id")).containsExactly("newer", "again", "new", "other");
        assertThat(columns()).containsExactly("id", "n", "v");
        assertMissedDeleteIsFound(
                request, "UPDATE raw.t SET id = 4 WHERE id = 8", "UPDATE raw.t SET id = 8 WHERE id = 4");
        Loaded loaded = rig.load(request);
        assertThat(counts(loaded)).isEqualTo("10 1 1 6 0 2");
        assertThat(loaded.load().warnings()).anyMatch(warning -> warning.contains("is empty in 1 of the deletes"));
    }

    /** The damage keeps the table's count and all the loaded rows. */
    private void assertMissedDeleteIsFound(String request, String damage, String repair) {
        if (!provesAtTheCommit()) {
            sql(damage);
            assertThat(rig.load(request).proof()).isInstanceOfSatisfying(Outcome.Mismatch.class, found -> {
                assertThat(found.kinds()).contains(MismatchKind.EXTRA_ROWS);
                assertThat(found.details().warnings()).anyMatch(warning -> warning.contains("still has 1 of the rows"));
            });
            sql(repair);
        }
    }

    @Test
    void loadsADayAgainWithoutDoublingIt() throws IOException {
        sql(
                "CREATE TABLE raw.t (d date, v text)",
                "INSERT INTO raw.t VALUES ('2025-01-01','kept'),('2025-01-02','old'),(null,'kept')");
        String day = "replace-where: \"d = DATE '2025-01-02' -- yesterday\"";
        String file = file("2.csv", "d,v\n2025-01-02,a\n2025-01-02,a\n");
        assertThat(counts(rig.copy(file, day))).isEqualTo("2 2 0 0 0 1");
        rig.copy(file("wide.csv", "d,v\n2025-01-02,b\n,b\n"), day).assertRefused("Row 2 of wide.csv lies outside");
        rig.copy(file("bare.csv", "v\nb\n"), day).assertRefused("outside --replace-where");
        String again = day + ", load-id: a, files: '" + file + "'";
        rig.commit(again);
        assertMissedDeleteIsFound(
                again,
                "UPDATE raw.t SET d = '2025-01-02' WHERE d IS NULL",
                "UPDATE raw.t SET d = NULL WHERE v = 'kept' AND d = '2025-01-02'");
        assertThat(counts(rig.load(again))).isEqualTo("2 2 0 0 0 2");
        assertThat(query("SELECT v FROM raw.t ORDER BY v")).containsExactly("a", "a", "kept", "kept");
    }

    @Test
    void widensTheTypesThatItInferredAndNoOthers() throws IOException {
        counts(rig.copy(
                file("1.csv", "id,amount,qty,d,fixed\n1,12.5,3,2025-01-01,1.5\n"), "types: {fixed: 'decimal(18,1)'}"));
        String next = file("2.csv", "id,amount,qty,d,fixed,note\n2,12.25,0.125,2025-01-02 06:00:00,1.50,x\n");
        Loaded widened = rig.merge(next, "key: id");
        assertThat(counts(widened)).isEqualTo("1 1 0 0 0 0");
        assertThat(Names.fold(widened.proof().details().warnings().toString()))
                .containsSubsequence(
                        "widened \"amount\" from",
                        "(18,1) to",
                        "(38,2), \"qty\"",
                        "(38,3), \"d\" from date to timestamp",
                        "added these columns to the table: \"note\"")
                .doesNotContain("fixed");
        assertThat(query("SELECT concat(amount, ' ', qty, ' ', d) FROM raw.t ORDER BY id"))
                .containsExactly("12.50 3.000 2025-01-01 00:00:00", "12.25 0.125 2025-01-02 06:00:00");
        rig.copy(file("3.csv", "id,amount,fixed\n3,1.125,1.25\n")).assertRefused("3.csv line 2", "\"1.25\"");
        assertThat(counts(rig.copy(
                        file("4.csv", "id,amount\n4,1.125\n5,many\n"),
                        "max-rejects: 1, rejects: '" + folder.resolve("r.csv") + "'")))
                .isEqualTo("2 1 0 0 1 0");
    }

    @Test
    void deduplicatesTheWholeTable() throws IOException {
        sql(
                "CREATE TABLE raw.t (id int, n int, v text)",
                "INSERT INTO raw.t VALUES (1,1,'a'),(1,2,'b'),(1,2,'b'),(2,9,'keep'),(3,1,'gone'),(null,1,'x'),(null,2,'y')");
        String file = file("1.csv", "id,n,v\n2,1,old\n3,2,new\n4,1,p\n4,1,q\n");
        assertThat(counts(rig.copy(file, "deduplicate: true, key: id, order-by: n")))
                .isEqualTo("4 4 0 0 0 6");
        assertThat(query("SELECT v FROM raw.t ORDER BY id NULLS LAST")).containsExactly("b", "keep", "new", "q", "y");
    }

    @Test
    void computesChoosesAndAnnotatesColumns() throws IOException {
        String file = file(
                "in.json", "[{\"order-id\": 1, \"day\": \"03/04/2025\", \"body\": {\"city\": \"Oslo\"}, \"junk\": 1}]");
        String options = """
                clean-names: true, columns: [order-id], metadata: true, types: {order_id: smallint},
                column: ["city=body->>'city'", "day=CAST(strptime(day, '%d/%m/%Y') AS DATE)"]""";
        assertThat(counts(rig.copy(file, options))).isEqualTo("1 1 0 0 0 0");
        assertThat(columns())
                .containsExactly("order_id", "city", "day", "_file_name", "_row_number", "_load_timestamp");
        assertThat(query("SELECT concat(city, ' ', \"%s\", ' ', _file_name, ' ', _row_number) FROM raw.t"
                        .formatted(spelled("day"))))
                .containsExactly("Oslo 2025-04-03 in.json 1");
        rig.copy(file("bad.csv", "order_id,x\n1,2\n2,two\n"), "column: ['city=CAST(x AS INTEGER)']")
                .assertRefused("bad.csv line 3", "expression fail");
    }

    String spelled(String name) {
        return name;
    }

    /** A type, a value that fits it, and one that does not. */
    Stream<Arguments> awkwardValues() {
        return """
 decimal(9,2)     | 1.5                  | 1.005
 decimal(9,2)     | 1.5                  | 12.5O
 decimal(4,2)     | 99.99                | 100
 int              | 1                    | 1.5
 double precision | 0.1                  | 9007199254740993
 date             | 2026-01-01           | 2026-01-01 10:00:00
 timestamp(3)     | 2026-01-01 10:00:00  | 2026-01-01 10:00:00.0001
 timestamp        | 2026-01-01T10:00:00Z | 2026-01-01T10:00:00+02:00
 boolean          | 1                    | 2
 json             | [1]                  | [1
 smallint         | -32768               | 32768
 real             | 0.1                  | 16777217
 uuid             | 00000000-0000-0000-0000-00000000000A | 12
 interval         | 3 days               | soon
 int[]            | [1]                  | [1.5]
 int not null     | 1                    | NA""".lines()
                .map(line -> line.strip().split(" *[|] *"))
                .filter(row -> engine().hasTypes(row[0]))
                .map(row -> Arguments.of(row[0], row[1], row[2]));
    }

    @ParameterizedTest
    @MethodSource("awkwardValues")
    void aValueThatItsColumnWouldChangeIsABadRow(String type, String good, String bad) throws IOException {
        sql("CREATE TABLE raw.t (note text, v " + type + ")");
        assertThat(counts(rig.copy(file("old.csv", "note,v\nold," + good + "\n"))))
                .isEqualTo("1 1 0 0 0 0");
        String file = file("t.csv", "note,v\n\"two\nlines\"," + good + "\nx," + bad + "\n");

        Loaded refused = rig.copy(file, "full-refresh: true");
        refused.assertRefused(
                "t.csv line 4, column \"" + spelled("v") + "\": \"" + bad, "Nothing was loaded into wh:raw.t.");
        assertThat(refused.proof().toString()).doesNotContain("\"" + bad);
        assertThat(query("SELECT note FROM raw.t")).containsExactly("old");

        Path rejects = folder.resolve("rejects.csv");
        assertThat(counts(rig.copy(file, "on-error: continue, rejects: '" + rejects + "'")))
                .isEqualTo("2 1 0 0 1 0");
        assertThat(Files.readAllLines(rejects))
                .hasSize(2)
                .last()
                .asString()
                .contains("t.csv,4," + spelled("v") + ",", bad);
    }

    @Test
    void refusesBrokenFilesAndCreatesNothing() throws IOException {
        rig.copy(file("ragged.csv", "a,b\n1,2\n1,2,3\n")).assertRefused("ragged.csv line 3");
        rig.copy(file("empty.csv", "")).assertRefused("empty.csv");
        rig.copy(file("empty.jsonl", "")).assertRefused("empty.jsonl is empty");
        rig.copy(file("cut.parquet", "PAR1")).assertRefused("cut.parquet is not a readable Parquet file");
        rig.copy(file("when.csv", "d,n\n03/04/2025,1\n")).assertRefused("ambiguous", "--date-order");
        assertThat(rig.operate("operation: exists").exists()).isFalse();

        sql("CREATE TABLE raw.t (id int)");
        rig.copy(file("other.csv", "x,y\n1,2\n")).assertRefused("None of the columns of other.csv");
        assertThat(rig.copy(file("more.csv", "id,y\n1,2\n")).proof().details().warnings())
                .anyMatch(warning -> warning.contains("not loaded: y"));
    }

    @Test
    void whatTheWayInChangesIsNoticedBeforeAnyRowLands() throws IOException {
        String file = file("f.csv", "v,f,d\n\"\",1e-1,2025-01-01\n");
        Map<String, String> types = Map.of("v", "text", "f", "double", "d", "timestamptz");
        Map.of("v", "NULL", "f", "0.10000000000000002", "d", "'2025-01-01 00:00:00+01:00'")
                .forEach((column, value) -> assertThatThrownBy(
                                () -> rig.stageDamaged(file, types, column + " = " + value))
                        .hasMessageContaining("The values of \"" + spelled(column) + "\" did not arrive"));
    }

    @Test
    void aDryRunChangesNothing() throws IOException {
        assertThat(rig.plan("mode: merge, key: id, files: '" + file("1.csv", "id,v\n1,a\n") + "'")
                        .toString())
                .contains("CREATE TABLE", "MERGE INTO");
        assertThat(rig.operate("operation: exists").exists()).isFalse();
    }

    void defineTags() {}

    @Test
    void changesStructureAndKeepsTagsInStep() {
        defineTags();
        rig.operate(
                "operation: create, structure: {tags: {team: sales}, columns: {id: bigint, email: {type: text, tags: {pii: email}}}}");
        assertThat(Names.fold(rig.operate("operation: tags").toString())).contains("team=sales", "pii=email");
        assertThat(counts(rig.load("mode: insert, records: [{id: 1, email: a}, {id: 2}]")))
                .isEqualTo("2 2 0 0 0 0");
        assertThat(counts(rig.load("mode: insert, records: [{id: 9007199254740993}], full-refresh: true")))
                .isEqualTo("1 1 0 0 0 2");

        rig.operate("operation: add-column, types: {f: double}");
        assertThatThrownBy(() -> rig.operate("operation: copy-column, from: id, to: f"))
                .hasMessageContaining("do not fit");
        rig.operate("operation: copy-column, from: id, to: id2");
        assertThat(query("SELECT id2 FROM raw.t")).containsExactly("9007199254740993");

        assertThat(Names.fold(rig.operate("operation: sync-tags, structure: {tags: {team: o'ps}}")
                        .toString()))
                .contains("team=o'ps")
                .doesNotContain("pii");
        assertThat(rig.operate("operation: drop").exists()).isFalse();
    }

    boolean provesAtTheCommit() {
        return false;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UPDATE raw.t SET v = 'x' WHERE id = 3 | merge, key: id | CHANGED_VALUES | 1 | 0 | 0
            DELETE FROM raw.t WHERE id = 4        | copy           | MISSING_ROWS   | 0 | 0 | 1
            DELETE FROM raw.t WHERE id = 1        | merge, key: id | MISSING_ROWS   | 0 | 0 | 0
            INSERT INTO raw.t VALUES (3, 'c')     | copy           | DUPLICATES     | 0 | 1 | 0
            INSERT INTO raw.t VALUES (9, 'z')     | copy           | EXTRA_ROWS     | 0 | 1 | 0""")
    void theProofFindsDamageDoneAfterTheCommit(
            String damage, String mode, MismatchKind kind, long changed, long added, long removed) throws IOException {
        rig.copy(file("1.csv", "id,v\n1,a\n2,b\n"));
        String request = "mode: " + mode + ", load-id: second, files: '" + file("2.csv", "id,v\n3,c\n4,d\n") + "'";
        rig.commit(request);
        sql(damage);
        Outcome proof = rig.load(request).proof();
        if (provesAtTheCommit()) {
            assertThat(List.of(proof.verdict(), proof.details().scope().pinned()))
                    .containsExactly("MATCH", true);
            return;
        }
        assertThat(proof)
                .isInstanceOfSatisfying(
                        Outcome.Mismatch.class,
                        found -> assertThat(found.kinds()).containsExactly(kind));
        assertThat(proof.rows())
                .isEqualTo(new Counts(2, 2 + added - removed, 2 - changed - removed, 0, changed, added, removed, true));
    }

    @Test
    void showsWhatALoadChanged() throws IOException {
        rig = new LoadRig(url, "snapshots: 3");
        counts(rig.merge(file("one.csv", "id,v\n1,a\n2,b\n"), "key: id, load-id: one"));
        assertThat(mismatch("wh:raw.t@before:one", "wh:raw.t@after:one", "").rows())
                .isEqualTo(new Counts(0, 2, 0, 0, 0, 2, 0, true));

        sql("DELETE FROM raw.t WHERE id = 1");
        counts(rig.merge(file("two.csv", "id,v,w\n2,B,1\n3,c,1\n"), "key: id, load-id: two"));
        Instant between = Instant.now();
        Outcome.Mismatch changed = mismatch("wh:raw.t@before:two", "wh:raw.t@after:two", "key: id");
        assertThat(changed.rows()).isEqualTo(new Counts(1, 2, 0, 0, 1, 1, 0, true));
        assertThat(changed.kinds()).contains(MismatchKind.SCHEMA);

        await().until(() -> Instant.now().isAfter(between.plusMillis(5)));
        counts(rig.merge(file("three.csv", "id,v\n4,d\n"), "key: id, load-id: three"));
        assertThat(mismatch("wh:raw.t@" + between, "wh:raw.t", "where: id > 2").rows())
                .isEqualTo(new Counts(1, 2, 1, 0, 0, 1, 0, true));

        assertThat(rig.snapshots()).hasSize(3);
        assertThat(rig.compare("wh:raw.t@after:nope", "wh:raw.t", "").toString())
                .contains("ERROR", "no such load");
        if (!provesAtTheCommit()) {
            assertThat(rig.compare("wh:raw.t@after:one", "wh:raw.t", "").toString())
                    .contains("ERROR", "not among the 3");
        }
    }

    private Outcome.Mismatch mismatch(String source, String target, String options) {
        Outcome outcome = rig.compare(source, target, options);
        assertThat(outcome).isInstanceOf(Outcome.Mismatch.class);
        return (Outcome.Mismatch) outcome;
    }

    @Test
    void announcesThePartitionsThatRowsLeftAndEntered() throws IOException {
        rig.copy(file("1.csv", "id,d\n1,2025-01-01 10:00:00\n2,2025-01-02 10:00:00\n"));
        String request = "mode: merge, key: id, files: '" + file("2.csv", "id,d\n1,2025-01-05 10:00:00\n3,\n") + "'";
        assertThat(new LoadRig(url, "partition-by: d").commit(request).partitions())
                .containsExactlyInAnyOrder("2025-01-01", "2025-01-05", null);
    }

    @Test
    void loadsThePublicFilesWithTheirExpectedValues() throws IOException {
        Path data = Needs.sharedData();
        try (Stream<Path> files = Files.list(data.resolve("csv-spectrum/csvs"))) {
            for (Path file : files.toList()) {
                Path expected = data.resolve("csv-spectrum/json")
                        .resolve(file.getFileName().toString().replace(".csv", ".json"));
                counts(rig.copy(file.toString(), RECREATE));
                assertThat(rig.compare(expected.toString(), "wh:raw.t", "")).isInstanceOf(Outcome.Match.class);
            }
        }
        counts(rig.copy(data.resolve("nycflights13/weather.csv").toString(), RECREATE));
        assertThat(query("SELECT count(*) FROM raw.t WHERE wind_speed + pressure + wind_gust + humid > 0")
                        .get(0))
                .isNotEqualTo("0");
        try (Stream<Path> files = Files.list(data.resolve("parquet-testing"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".parquet"))
                    .filter(this::loadsParquet)
                    .toList()) {
                counts(rig.copy(file.toString(), RECREATE));
                assertThat(rig.compare(file.toString(), "wh:raw.t", "schema: lenient"))
                        .isInstanceOf(Outcome.Match.class);
            }
        }
    }

    boolean loadsParquet(Path file) {
        return true;
    }

    @Test
    void saysWhichLineKeptANewColumnFromBeingNumbers() throws IOException {
        assertThat(rig.copy(file("first.csv", "id,amount\n1,12.5\n2,#DIV/0!\n")).toString())
                .contains("line 3 is not a number, so the column is text");
        assertThat(rig.copy(file("next.csv", "id,amount\n3,1\n4,none given\n")).toString())
                .doesNotContain("is not a number");
    }
}

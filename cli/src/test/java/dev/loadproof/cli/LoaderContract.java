package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.client.DirectClient;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.load.LoadRequests;
import dev.loadproof.load.Loader;
import dev.loadproof.load.Proofs;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What the loader has to do on every engine. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LoaderContract {
    @TempDir
    Path folder;

    String url;
    Workspace work;

    abstract TestDatabase engine();

    @BeforeEach
    void startEmpty() {
        url = engine().newDatabase(folder);
        work = new Workspace(folder);
        sql("CREATE SCHEMA raw");
    }

    void sql(String... statements) {
        engine().execute(url, statements);
    }

    List<String> query(String sql) {
        return engine().query(url, sql);
    }

    Outcome run(String... arguments) {
        return Outcome.of(
                Stream.concat(Stream.of(arguments), Stream.of("--connection", "wh=" + url, "--format", "json"))
                        .toList());
    }

    Outcome load(String verb, String... arguments) {
        return run(Stream.concat(Stream.of("load", verb, "wh:raw.t"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    Outcome copy(String... arguments) {
        return load("copy", arguments);
    }
    /** Parsed, inserted, updated, skipped, rejected and deleted, of a load that was proved. */
    static String counts(Outcome outcome) {
        assertThat(outcome.status()).as(outcome.err() + outcome.out()).isZero();
        JsonNode load = outcome.json().path("load");
        load.path("files")
                .forEach(file -> assertThat(Stream.of("Inserted", "Updated", "Skipped", "Rejected")
                                .mapToLong(count -> file.path("rows" + count).asLong())
                                .sum())
                        .isEqualTo(file.path("rowsParsed").asLong()));
        return Stream.of("Parsed", "Inserted", "Updated", "Skipped", "Rejected", "Deleted")
                .map(count -> load.path("rows" + count).asString())
                .collect(joining(" "));
    }

    List<String> columns() {
        return load("columns")
                .json()
                .path("columns")
                .valueStream()
                .map(column -> Names.fold(column.path("name").asString()))
                .toList();
    }

    @Test
    void createsAppendsSkipsAndReplaces() {
        String first = work.file("1.csv", "id,v\n1,a\n2,\"\"\n");
        Outcome created = copy(first);
        assertThat(counts(created)).isEqualTo("2 2 0 0 0 0");
        assertThat(created.only().scope().coverage()).isEqualTo("WHOLE_TABLE");
        Result appended = copy(work.file("2.csv", "V,ID\n,3\n")).only();
        assertThat(List.of(appended.verdict(), appended.scope().coverage())).containsExactly("MATCH", "LOADED_ROWS");
        Outcome again = copy(first);
        assertThat(counts(again)).isEqualTo("0 0 0 0 0 0");
        assertThat(again.json().path("load").path("skippedFiles")).hasSize(1);
        assertThat(query("SELECT v FROM raw.t ORDER BY id")).containsExactly("a", "", null);
        assertThat(counts(copy(first, "--force"))).isEqualTo("2 2 0 0 0 0");
        assertThat(counts(copy(first, "--full-refresh"))).isEqualTo("2 2 0 0 0 5");
        assertThat(counts(copy(work.file("3.csv", "other\nx\n"), "--full-refresh", "--recreate")))
                .isEqualTo("1 1 0 0 0 2");
        assertThat(columns()).containsExactly("other");
        assertThat(query("SELECT table_name FROM information_schema.tables WHERE lower(table_schema) = '_loadproof'"))
                .as("nothing stays staged")
                .hasSize(3);
    }

    @Test
    void loadsOnceUnderOneLoadId() {
        String file = work.file("1.csv", "id\n1\n");
        for (int time = 0; time < 2; time++) {
            assertThat(counts(copy(file, "--load-id", "same", "--force"))).isEqualTo("1 1 0 0 0 0");
            assertThat(counts(load("merge", file, "--key", "id", "--load-id", "other")))
                    .isEqualTo("1 0 0 1 0 0");
        }
        assertThat(query("SELECT id FROM raw.t")).containsExactly("1");
    }

    @Test
    void mergesTheNewestRowOfEachKey() {
        String first = work.file("1.csv", "id,at,v\n1,5,a\n2,5,b\n,5,n\n2,4,old\n");
        String[] flags = {"--key", "id", "--order-by", "at"};
        Function<String, String> merge = file -> counts(load("merge", file, flags[0], flags[1], flags[2], flags[3]));
        assertThat(merge.apply(first)).isEqualTo("4 3 0 1 0 0");
        assertThat(merge.apply(first)).isEqualTo("4 0 0 4 0 0");
        assertThat(
                        merge.apply(
                                work.file(
                                        "2.jsonl",
                                        "{\"id\":1,\"at\":4,\"v\":\"late\"}\n{\"id\":2,\"at\":6,\"v\":\"x\"}\n{\"id\":2,\"at\":6,\"v\":\"y\",\"more\":1.5}\n{\"at\":6,\"v\":\"m\"}\n{\"id\":3,\"v\":\"c\"}\n")))
                .isEqualTo("5 1 2 2 0 0");
        assertThat(query("SELECT v FROM raw.t ORDER BY id NULLS LAST")).containsExactly("a", "y", "c", "m");
        assertThat(columns()).containsExactly("id", "at", "v", "more");
    }

    @Test
    void deduplicatesTheWholeTable() {
        sql(
                "CREATE TABLE raw.t (id int, n int, v text)",
                "INSERT INTO raw.t VALUES (1,1,'a'),(1,2,'b'),(1,2,'b'),(2,9,'keep'),(3,1,'gone'),(null,1,'x'),(null,2,'y')");
        assertThat(counts(copy(
                        work.file("1.csv", "id,n,v\n2,1,old\n3,2,new\n4,1,p\n4,1,q\n"),
                        "--deduplicate",
                        "--key",
                        "id",
                        "--order-by",
                        "n")))
                .isEqualTo("4 4 0 0 0 6");
        assertThat(query("SELECT v FROM raw.t ORDER BY id NULLS LAST")).containsExactly("b", "keep", "new", "q", "y");
    }

    @Test
    void computesChoosesAndAnnotatesColumns() {
        String file = work.file(
                "in.json", "[{\"order-id\": 1, \"day\": \"03/04/2025\", \"body\": {\"city\": \"Oslo\"}, \"junk\": 1}]");
        assertThat(counts(copy(
                        file,
                        "--clean-names",
                        "--columns",
                        "order-id",
                        "--column",
                        "city=body->>'city'",
                        "--column",
                        "day=CAST(strptime(day, '%d/%m/%Y') AS DATE)",
                        "--metadata",
                        "--type",
                        "order_id=smallint")))
                .isEqualTo("1 1 0 0 0 0");
        assertThat(columns())
                .containsExactly("order_id", "city", "day", "_file_name", "_row_number", "_load_timestamp");
        assertThat(query("SELECT concat(city, ' ', \"%s\", ' ', _file_name, ' ', _row_number) FROM raw.t"
                        .formatted(spelled("day"))))
                .containsExactly("Oslo 2025-04-03 in.json 1");
        copy(work.file("bad.csv", "order_id,x\n1,2\n2,two\n"), "--column", "city=CAST(x AS INTEGER)")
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
        assertThat(counts(copy(work.file("old.csv", "note,v\nold," + good + "\n"))))
                .isEqualTo("1 1 0 0 0 0");
        String file = work.file("t.csv", "note,v\n\"two\nlines\"," + good + "\nx," + bad + "\n");
        Outcome outcome = copy(file, "--full-refresh");
        outcome.assertRefused(
                "t.csv line 4, column \"" + spelled("v") + "\": \"" + bad, "Nothing was loaded into wh:raw.t.");
        assertThat(outcome.only().error()).doesNotContain("\"" + bad);
        assertThat(query("SELECT note FROM raw.t")).containsExactly("old");
        Path rejects = folder.resolve("rejects.csv");
        assertThat(counts(copy(file, "--on-error", "continue", "--rejects", rejects.toString())))
                .isEqualTo("2 1 0 0 1 0");
        assertThat(Files.readAllLines(rejects))
                .hasSize(2)
                .last()
                .asString()
                .contains("t.csv,4," + spelled("v") + ",", bad);
    }

    @Test
    void refusesBrokenFilesAndCreatesNothing() {
        copy(work.file("ragged.csv", "a,b\n1,2\n1,2,3\n")).assertRefused("ragged.csv line 3");
        copy(work.file("empty.csv", "")).assertRefused("empty.csv");
        copy(work.file("empty.jsonl", "")).assertRefused("empty.jsonl is empty");
        copy(work.file("cut.parquet", "PAR1")).assertRefused("cut.parquet is not a readable Parquet file");
        copy(work.file("when.csv", "d,n\n03/04/2025,1\n")).assertRefused("ambiguous", "--date-order");
        assertThat(load("exists").status()).isEqualTo(1);
        sql("CREATE TABLE raw.t (id int)");
        copy(work.file("other.csv", "x,y\n1,2\n")).assertRefused("None of the columns of other.csv");
        assertThat(copy(work.file("more.csv", "id,y\n1,2\n")).only().warnings())
                .anyMatch(warning -> warning.contains("not loaded: y"));
    }

    @Test
    void aDryRunChangesNothing() {
        Outcome planned = load("merge", work.file("1.csv", "id,v\n1,a\n"), "--key", "id", "--dry-run");
        assertThat(planned.json().path("statements").toString()).contains("CREATE TABLE", "MERGE INTO");
        assertThat(load("exists").status()).isEqualTo(1);
    }

    void defineTags() {}

    @Test
    void changesStructureAndKeepsTagsInStep() {
        defineTags();
        assertThat(load(
                                "create",
                                "--structure",
                                work.file(
                                        "a.yml",
                                        "tags: {team: sales}\ncolumns:\n  id: bigint\n  email: {type: text, tags: {pii: email}}\n"))
                        .status())
                .isZero();
        assertThat(Names.fold(load("tags").json().toString())).contains("team\":\"sales", "pii\":\"email");
        assertThat(counts(load("insert", "{\"id\": 1, \"email\": \"a\"}", "[{\"id\": 2}]")))
                .isEqualTo("2 2 0 0 0 0");
        assertThat(counts(load("insert", "{\"id\": 9007199254740993}", "--full-refresh")))
                .isEqualTo("1 1 0 0 0 2");
        assertThat(load("add-column", "--type", "f=double").status()).isZero();
        load("copy-column", "id", "f").assertRefused("do not fit");
        assertThat(load("copy-column", "id", "id2").status()).isZero();
        assertThat(query("SELECT id2 FROM raw.t")).containsExactly("9007199254740993");
        assertThat(Names.fold(load("sync-tags", "--structure", work.file("b.yml", "tags: {team: \"o'ps\"}\n"))
                        .json()
                        .toString()))
                .contains("team\":\"o'ps")
                .doesNotContain("pii");
        assertThat(load("drop").json().path("exists").asBoolean()).isFalse();
    }
    /** Damages the table between the load's commit and its check. */
    private Result proofAfter(String damage, String mode) {
        copy(work.file("1.csv", "id,v\n1,a\n2,b\n"));
        Config config = new Config(Setting.of("", "", null), List.of(new Database("wh", url, null, null)));
        Map<String, Object> request = new HashMap<>(Map.of(
                "mode",
                mode,
                "table",
                "wh:raw.t",
                "files",
                List.of(work.file("2.csv", "id,v\n3,c\n4,d\n")),
                "loadId",
                "second"));
        if (mode.equals("merge")) {
            request.put("key", "id");
        }
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            new Loader(config, warehouses, FileRoots.ANYWHERE, new Proofs(warehouses, Duration.ZERO))
                    .load(LoadRequests.read(request, config, RequestLimits.NONE), step -> {}, Optional::empty);
        }
        sql(damage);
        return new DirectClient(config)
                .load(request, step -> {})
                .proof()
                .results()
                .get(0);
    }

    boolean provesAtTheCommit() {
        return false;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
 UPDATE raw.t SET v = 'x' WHERE id = 3 | merge | CHANGED_VALUES | 1 | 0 | 0
 DELETE FROM raw.t WHERE id = 4        | copy  | MISSING_ROWS   | 0 | 0 | 1
 DELETE FROM raw.t WHERE id = 1        | merge | MISSING_ROWS   | 0 | 0 | 0
 INSERT INTO raw.t VALUES (3, 'c')     | copy  | DUPLICATES     | 0 | 1 | 0
 INSERT INTO raw.t VALUES (9, 'z')     | copy  | EXTRA_ROWS     | 0 | 1 | 0""")
    void theProofFindsDamage(String damage, String mode, String kind, long changed, long added, long removed) {
        Result result = proofAfter(damage, mode);
        if (provesAtTheCommit()) {
            assertThat(List.of(result.verdict(), result.scope().pinned())).containsExactly("MATCH", true);
            return;
        }
        assertThat(result.kinds()).as(result.toString()).containsExactly(kind);
        assertThat(result.rows())
                .isEqualTo(new Result.Rows(
                        2, 2 + added - removed, 2 - changed - removed, 0, changed, added, removed, true));
    }

    @Test
    void showsWhatALoadChanged() {
        String config = work.file("loadproof.yml", "snapshots: 3\n");
        BiConsumer<String, String> merge = (id, rows) ->
                counts(load("merge", work.file(id + ".csv", rows), "--key", "id", "--load-id", id, "--config", config));
        merge.accept("one", "id,v\n1,a\n2,b\n");
        assertThat(DialectContract.counts(run("compare", "wh:raw.t@before:one", "wh:raw.t@after:one")
                        .only()))
                .isEqualTo("MISMATCH ok0 ~0 +2 -0");
        sql("DELETE FROM raw.t WHERE id = 1");
        merge.accept("two", "id,v,w\n2,B,1\n3,c,1\n");
        Instant between = Instant.now();
        Result changed = run("compare", "wh:raw.t@before:two", "wh:raw.t@after:two", "--key", "id")
                .only();
        assertThat(DialectContract.counts(changed)).isEqualTo("MISMATCH ok0 ~1 +1 -0");
        assertThat(changed.kinds()).contains("SCHEMA");
        await().until(() -> Instant.now().isAfter(between.plusMillis(5)));
        merge.accept("three", "id,v\n4,d\n");
        assertThat(DialectContract.counts(run("compare", "wh:raw.t@" + between, "wh:raw.t", "--where", "id > 2")
                        .only()))
                .isEqualTo("MISMATCH ok0 ~0 +1 -0");
        assertThat(run("snapshots", "wh:raw.t").json().path("snapshots")).hasSize(3);
        run("compare", "wh:raw.t@after:nope", "wh:raw.t").assertRefused("no such load");
        if (!provesAtTheCommit()) {
            run("compare", "wh:raw.t@after:one", "wh:raw.t").assertRefused("not among the 3");
        }
    }

    @Test
    void announcesThePartitionsThatRowsLeftAndEntered() {
        Config config = new Config(
                Setting.of("", "", Map.of("partition-by", "d")), List.of(new Database("wh", url, null, null)));
        copy(work.file("1.csv", "id,d\n1,2025-01-01 10:00:00\n2,2025-01-02 10:00:00\n"));
        Loader.Ended ended;
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            ended = new Loader(config, warehouses, FileRoots.ANYWHERE, new Proofs(warehouses, Duration.ZERO))
                    .load(
                            LoadRequests.read(
                                    Map.of(
                                            "mode",
                                            "merge",
                                            "key",
                                            "id",
                                            "table",
                                            "wh:raw.t",
                                            "files",
                                            work.file("2.csv", "id,d\n1,2025-01-05 10:00:00\n3,\n")),
                                    config,
                                    RequestLimits.NONE),
                            step -> {},
                            Optional::empty);
        }
        assertThat(((Loader.Committed) ended).event().partitions())
                .containsExactlyInAnyOrder("2025-01-01", "2025-01-05", null);
    }

    @Test
    void loadsThePublicFilesWithTheirExpectedValues() throws IOException {
        Path data = Needs.sharedData();
        try (Stream<Path> files = Files.list(data.resolve("csv-spectrum/csvs"))) {
            for (Path file : files.toList()) {
                Path expected = data.resolve("csv-spectrum/json")
                        .resolve(file.getFileName().toString().replace(".csv", ".json"));
                counts(copy(file.toString(), "--full-refresh", "--recreate"));
                Result result = run("compare", expected.toString(), "wh:raw.t").only();
                assertThat(result.verdict()).as("%s", result).isEqualTo("MATCH");
            }
        }
        counts(copy(data.resolve("nycflights13/weather.csv").toString(), "--full-refresh", "--recreate"));
        assertThat(query("SELECT count(*) FROM raw.t WHERE wind_speed + pressure + wind_gust + humid > 0")
                        .get(0))
                .isNotEqualTo("0");
        try (Stream<Path> files = Files.list(data.resolve("parquet-testing"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".parquet"))
                    .filter(this::loadsParquet)
                    .toList()) {
                Outcome loaded = copy(file.toString(), "--full-refresh", "--recreate");
                assertThat(loaded.status()).as(file + loaded.err()).isZero();
                Result result = run("compare", file.toString(), "wh:raw.t", "--schema", "lenient")
                        .only();
                assertThat(result.verdict()).as("%s", result).isEqualTo("MATCH");
            }
        }
    }

    boolean loadsParquet(Path file) {
        return true;
    }

    @Test
    void saysWhichLineKeptANewColumnFromBeingNumbers() {
        assertThat(copy(work.file("first.csv", "id,amount\n1,12.5\n2,#DIV/0!\n"))
                        .out())
                .contains("line 3 is not a number, so the column is text");
        assertThat(copy(work.file("next.csv", "id,amount\n3,1\n4,none given\n")).out())
                .doesNotContain("is not a number");
    }
}

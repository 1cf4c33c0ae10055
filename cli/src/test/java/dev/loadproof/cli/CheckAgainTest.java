package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Followup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.state.Check;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** --table, --only-failed, --keys-from and --output, as a migration uses them. */
class CheckAgainTest {
    private Workspace work;
    private String config;

    @BeforeEach
    void damage(@TempDir Path folder) {
        work = new Workspace(folder);
        work.sql(
                "CREATE SCHEMA a; CREATE SCHEMA b",
                "CREATE TABLE a.orders AS SELECT range AS id, range * 2 AS total, 'x' AS note FROM range(50)",
                "CREATE TABLE b.orders AS SELECT id, if(id IN (7, 9), 0, total) AS total, 'y' AS note FROM a.orders WHERE id <> 20",
                "CREATE TABLE a.lines AS SELECT ['-a', 'o''k', NULL][1 + range % 3] AS code, TIMESTAMPTZ '2026-03-01 06:00:00.25+00' + to_hours(range) AS seen, 1 AS n FROM range(9)",
                "CREATE TABLE b.lines AS SELECT code, seen, if(seen < '2026-03-01 09:00:00+00', 2, n) AS n FROM a.lines",
                "CREATE TABLE a.same AS FROM range(3); CREATE TABLE b.same AS FROM a.same; CREATE TABLE b.stray (n INT); CREATE TABLE a.tmp_1 (n INT)");
        config = work.file("loadproof.yml", """
        pairs:
          p:
            source: "wh:a.*"
            target: "wh:b.*"
            exclude-tables: [tmp_*]
            tables:
              orders: {key: id, exclude: note}
              lines: {key: [code, seen]}
        """);
    }

    private CommandResult compare(String... flags) {
        return work.json(Stream.concat(Stream.of("compare", "--pair", "p", "--config", config), Stream.of(flags))
                .toArray(String[]::new));
    }

    private String path(String name) {
        return work.folder().resolve(name).toString();
    }

    private static List<String> verdicts(CommandResult result) {
        return result.run().listedResults().stream()
                .map(one -> one.target() + " " + one.verdict())
                .toList();
    }

    @Test
    void someTablesAreComparedUnderThePairsRules() {
        CommandResult some = compare("--table", "ORDERS", "b.sa*");
        assertThat(verdicts(some)).containsExactly("wh:b.orders MISMATCH", "wh:b.same MATCH");
        assertThat(some.run().listedResults().get(0).rows().changed()).isEqualTo(2);
        assertThat(some.json().path("tablesNotChosen").asInt()).isEqualTo(2);
        compare("--table", "same", "--table", "ordres").assertRefused("no table \"ordres\"", "nearest is \"orders\"");
        compare("--table", "tmp_1").assertRefused("left out by \"tmp_*\"");
    }

    @Test
    void oneRunWritesEveryFormatAndSaysWhatItWasMadeOf() throws Exception {
        CommandResult run = compare(
                "--output",
                path("r.json"),
                "--output",
                path("r.HTML"),
                "--output",
                path("r.md"),
                "--output",
                path("r.xml"),
                "--output",
                path("r.txt"),
                "--output",
                path("r.csv"));
        assertThat(run.status()).isEqualTo(1);
        assertThat(Path.of(path("r.json"))).hasContent(run.out());
        for (String name : List.of("r.HTML", "r.md", "r.xml")) {
            assertThat(Files.readString(Path.of(path(name)))).contains(run.run().runId(), "wh:b.orders");
        }
        assertThat(Files.readString(Path.of(path("r.csv")))).startsWith("source,target,verdict");
        assertThat(run.json().path("excludedTables")).hasToString("[{\"table\":\"wh:a.tmp_1\",\"pattern\":\"tmp_*\"}]");
        assertThat(run.run().provenance().connections())
                .singleElement()
                .satisfies(
                        connection -> assertThat(List.of(connection.name(), connection.engine(), connection.database()))
                                .containsExactly("wh", "DuckDB", "wh"));
        assertThat(run.json().path("configChecksum").asString())
                .isEqualTo(HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(Path.of(config)))));
        compare("--output", path("r.pdf")).assertRefused("does not tell a format");
        compare("--output", path("none/r.json")).assertRefused("cannot be written");
        work.run("compare", path("r.csv"), "wh:b.same", "--output", path("r.csv"))
                .assertRefused("would overwrite");
    }

    @Test
    void whatFailedIsCheckedAgainUntilNothingIsLeft() {
        String result = path("r.json");
        compare("--output", result);
        work.sql(
                "UPDATE b.lines SET n = 1; DROP TABLE b.stray; INSERT INTO b.orders VALUES (99, 0, ''); CREATE TABLE a.late (n INT); DELETE FROM b.same");
        CommandResult second = compare("--only-failed", result, "--output", result, "--output", path("r.txt"));
        assertThat(verdicts(second)).containsExactly("wh:b.late MISMATCH", "wh:b.lines MATCH", "wh:b.orders MISMATCH");
        assertThat(second.run().followup())
                .isEqualTo(new Followup(
                        List.of("wh:b.lines", "wh:b.stray"), List.of("wh:b.orders"),
                        List.of(
                                        new Followup.Failure("wh:b.late", List.of("MISSING_TABLE")),
                                        new Followup.Failure("wh:b.orders", List.of("EXTRA_ROWS"))),
                                List.of()));
        assertThat(Path.of(path("r.txt")))
                .content()
                .contains("fixed: 2 (wh:b.lines, wh:b.stray)", "still failing: 1", "new: 2");

        work.sql("DROP TABLE a.late; CREATE OR REPLACE TABLE b.orders AS FROM a.orders");
        CommandResult third = compare("--only-failed", result, "--output", result);
        assertThat(verdicts(third)).containsExactly("wh:b.orders MATCH");
        assertThat(third.status()).isZero();
        CommandResult fourth = compare("--only-failed", result);
        assertThat(verdicts(fourth)).isEmpty();
        assertThat(fourth.status()).isZero();

        work.run("compare", "wh:b.*", "wh:a.*", "--only-failed", result)
                .assertRefused("another comparison, the pair p");
        compare("--only-failed", config).assertRefused("is not the JSON of a run");
        compare("--only-failed", work.file("other.json", "{\"results\": [{}]}"))
                .assertRefused("is not the JSON of a run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.csv", "d.parquet"})
    void theKeysOfADifferencesFileAreCheckedAlone(String name) {
        compare("--differences-file", path(name));
        assertThat(compare("--keys-from", path(name)).run().listedResults())
                .extracting(Result::rows)
                .containsExactly(
                        new Result.Rows(3, 3, 0, 0, 3, 0, 0, true), new Result.Rows(3, 2, 0, 0, 2, 0, 1, true));

        work.sql("UPDATE b.lines SET n = 1; CREATE OR REPLACE TABLE b.orders AS FROM a.orders WHERE id <> 30");
        CommandResult fixed = compare("--keys-from", path(name));
        assertThat(fixed.status()).isZero();
        assertThat(fixed.run().listedResults())
                .extracting(result -> result.scope().coverage() + ": "
                        + result.scope().options().get("keys"))
                .containsExactly("KEYS: 3 values of code, seen", "KEYS: 3 values of id");
        assertThat(fixed.run().listedResults())
                .allSatisfy(result ->
                        assertThat(Check.of(result)).as("a change of state").isEmpty());
    }

    @Test
    void aMatchOfOtherFilesExcusesNothing() {
        String result = path("r.json");
        work.run("compare", work.file("day.csv", "range\n0\n1\n2\n"), "wh:b.same", "--output", result);
        String next = work.file("day.csv", "range\n0\n");
        assertThat(verdicts(work.json("compare", next, "wh:b.same", "--only-failed", result)))
                .containsExactly("wh:b.same MISMATCH");

        work.run("compare", "wh:a.same", "wh:b.same", "--output", result);
        work.run("compare", next, "wh:b.same", "--only-failed", result).assertRefused("another comparison");
    }

    @Test
    void theDifferencesOfASweepMayBeCutDownToOneTable() {
        String file = work.file(
                "keys.csv", "TABLE,Change,key.total,KEY.ID\nwh:b.orders,CHANGED,,7\nwh:b.orders,ACCEPTED,,8\n");
        assertThat(compare("--keys-from", file).only().rows()).isEqualTo(new Result.Rows(1, 1, 0, 0, 1, 0, 0, true));
    }

    @Test
    void keysMayBeTypedByHand() {
        Function<String, CommandResult> orders =
                text -> compare("--table", "orders", "--keys-from", work.file("keys.csv", text));
        assertThat(orders.apply("\uFEFFID\r\n7\r\n 08\r\n7\r\n").only().rows())
                .isEqualTo(new Result.Rows(2, 2, 1, 0, 1, 0, 0, true));
        assertThat(orders.apply("id\n1000\n").only().warnings()).contains("Neither side has any of these keys.");
        orders.apply("id\n7) OR (1=1\n").assertRefused("does not fit id");
        orders.apply("7\n9\n").assertRefused("names its columns in its first line");
        orders.apply("id\n").assertRefused("lists no keys");
        orders.apply("table,change,key.id\nwh:b.orders,CHANGED,***\n").assertRefused("masked keys");
        orders.apply("table,change,key.id\nwh:b.other,CHANGED,1\n").assertRefused("those of other tables");
        assertThat(compare(
                                "--table",
                                "lines",
                                "--keys-from",
                                work.file("keys.csv", "seen\n2026-03-01T07:00:00.250+01:00\n"))
                        .only()
                        .rows()
                        .changed())
                .isEqualTo(1);
    }
}

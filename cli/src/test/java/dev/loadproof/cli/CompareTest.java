package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class CompareTest {
    private Workspace work;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) {
        work = new Workspace(folder);
        work.sql("CREATE SCHEMA a", "CREATE SCHEMA b");
    }

    @Test
    void showsBeforeAndAfterAndCountsEveryRow() {
        work.sql(
                "CREATE TABLE a.Orders (id INT PRIMARY KEY, total DECIMAL(9,2), note TEXT)",
                "CREATE TABLE b.orders (ID INT, total DECIMAL(9,2), note TEXT)",
                "INSERT INTO a.orders VALUES (1, 1, 'x'), (7, 1.98, NULL), (9, 3, 'lost'), (10, 4, 'y')",
                "INSERT INTO b.orders VALUES (1, 1, 'x'), (7, 2, NULL), (10, 4, 'y'), (10, 4, 'y')");
        CommandResult outcome = work.json("compare", "WH:A.ORDERS", "wh:b.orders");
        Result result = outcome.only();

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(result.source()).isEqualTo("wh:a.Orders");
        assertThat(result.kinds()).containsExactly("CHANGED_VALUES", "DUPLICATES", "MISSING_ROWS");
        assertThat(result.keyOrigin()).isEqualTo("PRIMARY_KEY");
        assertThat(result.rows()).isEqualTo(new Result.Rows(4, 4, 2, 0, 1, 1, 1, true));
        assertThat(result.differences())
                .containsExactly(
                        new Difference(
                                "CHANGED", null, Map.of("id", "7"), Map.of("total", "1.98"), Map.of("total", "2.00")),
                        new Difference(
                                "REMOVED",
                                null,
                                Map.of("id", "9"),
                                Map.of("id", "9", "total", "3.00", "note", "lost"),
                                null),
                        new Difference(
                                "ADDED",
                                "DUPLICATE_TARGET",
                                Map.of("id", "10"),
                                null,
                                Map.of("id", "10", "total", "4.00", "note", "y")));
    }

    @Test
    void sweepsTwoSchemasAndChargesABrokenTableOneResult() {
        work.sql(IntStream.range(0, 60)
                .mapToObj(i -> "CREATE TABLE a.t%1$d AS SELECT %1$d AS n; CREATE TABLE b.T%1$d AS SELECT %1$d AS n"
                        .formatted(i))
                .toArray(String[]::new));
        work.sql(
                "CREATE TABLE a.only_source (n INT)",
                "CREATE TABLE b.only_target (n INT)",
                "CREATE TABLE b.tmp_x (n INT)",
                "CREATE TABLE gone (n INT)",
                "CREATE TABLE a.unbound (n INT)",
                "CREATE VIEW b.unbound AS FROM gone",
                "DROP TABLE gone",
                "CREATE TABLE words AS SELECT 'a secret' AS w",
                "CREATE TABLE a.failing (n INT)",
                "CREATE VIEW b.failing AS SELECT CAST(w AS INT) AS n FROM words");
        CommandResult outcome = work.json("compare", "wh:a.*", "wh:b.*", "--exclude-tables", "tmp_*");

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.run().summary()).isEqualTo(Map.of("match", 60L, "mismatch", 2L, "error", 2L));
        assertThat(outcome.run().results())
                .filteredOn(result -> !result.is(Verdict.MATCH))
                .extracting(Result::target, Result::verdict, Result::kinds)
                .containsExactly(
                        tuple("wh:b.failing", "ERROR", List.of()),
                                tuple("wh:b.only_source", "MISMATCH", List.of("MISSING_TABLE")),
                        tuple("wh:b.only_target", "MISMATCH", List.of("EXTRA_TABLE")),
                                tuple("wh:b.unbound", "ERROR", List.of()));
        assertThat(outcome.out()).doesNotContain("a secret");
        assertThat(work.run("compare", "wh:a.t?", "wh:b.t?").out()).contains("10 of 10 tables match (100%).");
    }

    @Test
    void findsAFewRowsInALargeTableAndCutsOnlyTheList() {
        work.sql(
                "CREATE TABLE a.t AS SELECT n AS id, 'v' || n AS v FROM range(200000) r(n)",
                "CREATE TABLE b.t AS SELECT id, CASE WHEN id % 40000 = 7 THEN repeat('x', 5000) ELSE v END AS v FROM a.t WHERE id <> 99");
        Result result = work.json("compare", "wh:a.t", "wh:b.t", "--max-differences", "2")
                .only();

        assertThat(result.rows()).isEqualTo(new Result.Rows(200_000, 199_999, 199_994, 0, 5, 0, 1, true));
        assertThat(result.keyOrigin()).isEqualTo("INFERRED");
        assertThat(result.differences())
                .extracting(difference -> difference.key().get("id"))
                .containsExactly("7", "99");
        assertThat(result.differences().get(0).target().get("v")).endsWith("[cut; 5000 characters]");
        assertThat(result.differencesTruncated()).isTrue();
        assertThat(work.json("compare", "wh:a.t", "wh:b.t", "--no-key").only().rows())
                .isEqualTo(new Result.Rows(200_000, 199_999, 199_994, 0, 0, 5, 6, true));
    }

    @Test
    void seesAColumnAddedBehindAView() {
        work.sql(
                "CREATE TABLE a.t AS SELECT 1 AS id",
                "CREATE TABLE base AS SELECT 1 AS id",
                "CREATE VIEW b.t AS SELECT * FROM base",
                "ALTER TABLE base ADD COLUMN more INT");
        assertThat(work.json("compare", "wh:a.t", "wh:b.t").only().kinds()).containsExactly("SCHEMA");
    }

    @Test
    void countsRowsWhenNoColumnIsShared() {
        work.sql("CREATE TABLE a.t AS SELECT 1 AS x", "CREATE TABLE b.t AS FROM range(2) r(y)");
        Result result = work.json("compare", "wh:a.t", "wh:b.t").only();
        assertThat(result.kinds()).contains("SCHEMA");
        assertThat(result.rows().target()).isEqualTo(2);
    }

    @Test
    void comparesFilesWithFilesAndWithTables() {
        String csv = work.file("old/orders.csv", "id,zip,total\n1,01234,1.50\n2,,3\n");
        String parquet = work.folder().resolve("day=1.parquet").toString();
        work.sql(
                "CREATE TABLE b.t (total DOUBLE, zip TEXT, id SMALLINT)",
                "INSERT INTO b.t VALUES (1.5, '01234', 1), (3, NULL, 2)",
                "COPY b.t TO '" + parquet + "'");

        assertThat(work.json("compare", csv, parquet).only().verdict()).isEqualTo("MATCH");
        assertThat(work.json("compare", csv, "wh:b.t").only().source()).isEqualTo("orders.csv");
        Result changed = work.json(
                        "compare", csv, work.file("new/orders.csv", "ID;Zip;Total\n1;1234;1.5\n2;\"\";3.0\n"))
                .only();
        assertThat(changed.columns()).containsExactly(new Result.ChangedColumn("zip", 2, null, null));
    }

    @Test
    void aResultRecordsAnEncodingThatWasAssumed() throws IOException {
        String text = "id,name\n1,Zoë\n";
        String utf8 = work.file("utf8.csv", text);
        String older = Files.writeString(Path.of(work.file("older.csv", "")), text, Charset.forName("windows-1252"))
                .toString();

        Result assumed = work.json("compare", utf8, older).only();

        assertThat(assumed.verdict()).isEqualTo("MATCH");
        assertThat(assumed.scope().options()).containsEntry("encoding", "windows-1252 (assumed)");
        assertThat(assumed.warnings()).containsExactly("older.csv: the encoding is windows-1252 (--encoding).");
        assertThat(work.json("compare", older, older, "--encoding", "windows-1252")
                        .only()
                        .scope()
                        .options())
                .doesNotContainKey("encoding");
        assertThat(work.json("compare", utf8, utf8).only().scope().options()).doesNotContainKey("encoding");
    }

    @Test
    void printsALinePerPairAsCsvThatASpreadsheetWillNotRun() {
        String one = work.file("=one.csv", "id,v\n1,a\n");
        assertThat(work.run("compare", one, work.file("other.csv", "id,v\n1,b\n"), "--format", "csv")
                        .out()
                        .lines()
                        .skip(1))
                .containsExactly(
                        "'=one.csv,other.csv,MISMATCH,CHANGED_VALUES,1,1,0,0,1,0,0,v,,UNEXPLAINED,true,,DIFFERENT,false,");
    }

    @Test
    void doesNotLetAValueDriveTheTerminal() {
        assertThat(work.run("compare", work.file("a.csv", "id,v\n1,a\n"), work.file("b.csv", "id,v\n1,\033[2J\n"))
                        .out())
                .contains("'a' -> '\\u001b[2J'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            compare wh:a.t wh:b.ts                    | wh:b.ts does not exist. The nearest is "t".
            compare wh:a.* wh:c.*                     | wh:c.* matches no table
            compare wh:a.* wh:b.t                     | only one of them is a pattern
            compare dw:a.t wh:b.t                     | There is no connection "dw"
            compare wh:a.t wh:b.t --key idd           | The key names "idd"
            compare wh:a.t wh:b.t --exclude vv        | exclude names "vv"
            compare wh:a.t wh:b.t --exclude id,v      | nothing could be proved
            compare wh:a.t wh:b.t --where nope=1      | nope
            compare wh:a.t wh:b.t --key id --no-key   | contradict
            compare wh:a.t absent.csv                 | absent.csv does not exist
            compare wh:a.t                            | Give either SOURCE and TARGET
            compare --pair none                       | There is no pair "none"
            compare wh:a.t wh:b.t --format xls        | --format
            compare wh:a.t wh:b.t --kee id            | Unknown option
            compare wh:a.t wh:b.t --config absent.yml | absent.yml does not exist
            load                                      | Missing required subcommand
            serve diff                                | needs kafka.bootstrap-servers""")
    void answersAMistakeWithOneLine(String command, String complaint) {
        work.sql("CREATE TABLE a.t (id INT, v TEXT)", "CREATE TABLE b.t (id INT, v TEXT)");
        (command.equals("load") ? CommandResult.of(List.of(command)) : work.run(command.split(" ")))
                .assertRefused(complaint);
    }

    @Test
    void createsNoDatabaseByComparing() {
        Path absent = work.folder().resolve("typo.duckdb");
        work.run("compare", "x:a.t", "x:b.t", "--connection", "x=jdbc:duckdb:" + absent)
                .assertRefused("typo.duckdb, does not exist");
        assertThat(absent).doesNotExist();
    }

    @Test
    void describesEveryCommandAndOption() {
        Deque<CommandLine> commands =
                new ArrayDeque<>(Main.commandLineFor().getSubcommands().values());
        while (!commands.isEmpty()) {
            CommandLine command = commands.pop();
            assertThat(command.getCommandSpec().args())
                    .allSatisfy(argument -> assertThat(argument.description())
                            .as(argument.toString())
                            .isNotEmpty());
            assertThat(command.getUsageMessage()).contains("--help");
            commands.addAll(command.getSubcommands().values());
        }
    }
}

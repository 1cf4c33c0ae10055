package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.export.Export;
import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What an auditor looks for in the report of one sweep. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SignOffTest {
    private Workspace work;
    private CommandResult printed;
    private Run run;

    @BeforeAll
    void sweep(@TempDir Path folder) throws IOException {
        work = new Workspace(folder);
        work.sql(
                "CREATE SCHEMA a; CREATE SCHEMA b",
                "CREATE TABLE a.invoices (id INT PRIMARY KEY, total DECIMAL(10,2) NOT NULL, code VARCHAR); INSERT INTO a.invoices SELECT range, 10, 'x' FROM range(100)",
                "CREATE TABLE b.invoices AS SELECT CAST(id AS BIGINT) AS id, CAST(total + if(id < 12, 0.01, 0) AS DECIMAL(12,2)) AS total, if(id = 50, 'X', code) AS code FROM a.invoices",
                "CREATE TABLE a.same AS SELECT CAST(range AS INT) AS n FROM range(5); CREATE TABLE b.same AS FROM range(5) r(n)",
                "CREATE TABLE a.odd AS FROM a.same; CREATE TABLE b.odd AS FROM a.same",
                "CREATE TABLE a.lost AS SELECT range AS id, 1 AS v FROM range(30); CREATE TABLE b.lost AS FROM a.lost LIMIT 3",
                "CREATE TABLE a.shallow AS FROM a.same; CREATE TABLE b.shallow AS FROM a.same; CREATE TABLE a.forgotten (n INT); CREATE TABLE b.tmp_1 (n INT)");
        String config = work.file("loadproof.yml", """
        pairs:
          p:
            source: "wh:a.*"
            target: "wh:b.*"
            exclude-tables: [tmp_*]
            tables:
              invoices:
                accept: [{column: total, within: 0.01, reason: rounding of tax}]
                normalize: [{column: code, sql: "upper({})"}]
                metrics: [{name: revenue, sql: sum(total)}]
              same: {metrics: [{name: units, sql: sum(n)}]}
              odd: {metrics: [{name: units, sql: sum(m)}]}
              shallow: {levels: [metrics]}
        """);
        printed = work.run(Stream.concat(
                        Stream.of("compare", "--pair", "p", "--config", config, "--list-accepted"),
                        Stream.of("json", "html", "md", "xml", "csv")
                                .map(ending -> "--output=" + folder.resolve("r." + ending)))
                .toArray(String[]::new));
        run = Documents.JSON.readValue(report("json"), Run.class);
    }

    private String report(String ending) throws IOException {
        return Files.readString(work.folder().resolve("r." + ending));
    }

    private Result resultOf(String table) {
        return run.listedResults().stream()
                .filter(result -> result.target().equals("wh:b." + table))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void everyTableIsAccountedFor() throws IOException {
        assertThat(report("html").replaceAll("</td><td>", " | "))
                .contains(
                        "Matched | 2 | wh:b.odd, wh:b.same",
                        "Matched under rules | 1 | wh:b.invoices",
                        "Different | 1 | wh:b.lost",
                        "Unproven | 1 | wh:b.shallow",
                        "On one side only | 1 | wh:a.forgotten",
                        "Excluded by tmp_* | 1 | wh:b.tmp_1",
                        "within 0.01 (rounding of tax) | 12",
                        "Connection wh | DuckDB v",
                        "SHA-256 " + run.provenance().configChecksum(),
                        "and 17 more");
        assertThat(printed.out()).contains("Excluded by tmp_*: 1 (wh:b.tmp_1)", "and 22 more");
    }

    @Test
    void aControlTotalIsInEveryFormatAndChangesNoVerdict() throws IOException {
        assertThat(resultOf("invoices").verdict()).isEqualTo("MATCH");
        assertThat(resultOf("invoices").warnings())
                .containsExactly("The control total revenue differs between the two sides.");
        assertThat(List.of(printed.out(), report("json"), report("html"), report("md"), report("xml"), report("csv")))
                .allSatisfy(text -> assertThat(text).contains("revenue", "1000.12", "units"));
        assertThat(resultOf("same").metrics())
                .containsExactly(new Evidence.Metric(false, null, null, "units", "10", "10", true, true));
        assertThat(resultOf("odd").verdict()).isEqualTo("MATCH");
        assertThat(resultOf("odd").warnings())
                .singleElement()
                .asString()
                .startsWith("The control totals could not be computed");
    }

    @Test
    void acceptedRowsAreListedAsTheyAreStored() {
        assertThat(resultOf("invoices").differences())
                .hasSize(13)
                .contains(
                        new Difference(
                                "ACCEPTED",
                                null,
                                Map.of("id", "0"),
                                Map.of("total", "10.00"),
                                Map.of("total", "10.01")),
                        new Difference("ACCEPTED", null, Map.of("id", "50"), Map.of("code", "x"), Map.of("code", "X")));
    }

    @Test
    void harmlessWarningsAreFoldedAndALostPrimaryKeyIsNot() {
        assertThat(printed.out().lines().filter(line -> line.matches(".*(wider|allows NULL|primary key).*")))
                .containsExactly(
                        "  warning: The source has the primary key (id), and the target has none.",
                        "warning: the target is wider in 3 columns: wh:b.invoices.id, wh:b.invoices.total, wh:b.same.n",
                        "warning: Only the target allows NULL in 2 columns: wh:b.invoices.id, wh:b.invoices.total");
    }

    @Test
    void aStaleResultIsMarkedInEveryFormat() {
        Run stale = run.with(List.of(resultOf("same").asAttempt("id", 1, List.of(), true)));
        assertThat(Export.values()).allSatisfy(format -> {
            StringWriter text = new StringWriter();
            format.print(stale, new PrintWriter(text));
            assertThat(text.toString())
                    .contains(format == Export.CSV ? "MATCHED,true" : "Stale")
                    .doesNotContain("class=\"passed\"");
        });
    }
}

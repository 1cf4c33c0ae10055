package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

/** One sweep with awkward names and every kind of count, in every format. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExportTest {

    private static final String COLUMN = "=1+1|<script>";
    private static final List<Long> COUNTS = List.of(2000L, 2004L, 1981L, 2L, 10L, 11L, 7L);

    private Workspace work;
    private String config;

    @BeforeAll
    void create(@TempDir Path folder) {
        work = new Workspace(folder);
        work.sql(
                "CREATE SCHEMA a; CREATE SCHEMA b",
                "CREATE TABLE a.\"<script>\" AS SELECT n AS id, 'UK' AS country, '<script>' || n AS \"%s\" FROM range(2000) r(n)"
                        .formatted(COLUMN),
                """
                CREATE TABLE b."<script>" AS
                SELECT id, if(id < 2, 'GB', country) AS country, if(id BETWEEN 10 AND 19, upper(v), v) AS "%s"
                FROM a."<script>" t(id, country, v) WHERE id < 1993
                UNION ALL SELECT 5000 + n, 'NZ', chr(1) FROM range(11) r(n)""".formatted(COLUMN),
                "CREATE TABLE a.same AS FROM range(3); CREATE TABLE b.same AS FROM a.same",
                "CREATE VIEW a.broken AS SELECT CAST('x' || range AS INT) AS n FROM range(3); CREATE TABLE b.broken (n INT)");
        config = work.file("loadproof.yml", """
                pairs:
                  p:
                    source: "wh:a.*"
                    target: "wh:b.*"
                    tables:
                      "<script>": {key: [id], where: "id >= 0", accept: [{column: country, source: UK, target: GB}]}
                """);
    }

    private String as(String format) {
        Outcome outcome = work.run("compare", "--pair", "p", "--config", config, "--format", format);
        assertThat(outcome.status()).as(outcome.err()).isEqualTo(2);
        return outcome.out();
    }

    private static String grouped(String separator) {
        return COUNTS.stream().map(Terminal::number).collect(joining(separator));
    }

    @Test
    void jsonHasTheCountsThatTheOthersAreHeldTo() {
        Result.Rows rows = Documents.JSON.readValue(as("json"), Run.class).listedResults().stream()
                .filter(result -> result.is(Verdict.MISMATCH))
                .findFirst()
                .orElseThrow()
                .rows();

        assertThat(List.of(
                        rows.source(),
                        rows.target(),
                        rows.unchanged(),
                        rows.accepted(),
                        rows.changed(),
                        rows.added(),
                        rows.removed()))
                .isEqualTo(COUNTS);
    }

    @Test
    void theTerminalShowsCausesPatternsAndRules() {
        assertThat(as("table"))
                .contains(
                        "10 changed, 11 added, 7 removed",
                        "LETTER_CASE",
                        "turned to upper case",
                        "all 11 extra rows have country 'NZ'",
                        "normalize:",
                        "2 rows",
                        "1 of 3 tables match (33.3%)");
    }

    @Test
    void csvStartsNoFieldWithAFormula() {
        String file = work.file("report.csv", as("csv"));

        assertThat(work.query("""
                SELECT concat_ws(' ', source_rows, target_rows, unchanged, accepted, changed, added, removed, changed_columns, causes)
                FROM read_csv('%s', all_varchar = true) WHERE verdict = 'MISMATCH'""".formatted(file)))
                .containsExactly(COUNTS.stream().map(String::valueOf).collect(joining(" ")) + " '" + COLUMN
                        + " EXTRA_ROWS LETTER_CASE MISSING_ROWS");
    }

    @Test
    void markdownHasNoMarkupOrCellValueOfTheUsers() {
        assertThat(as("markdown"))
                .contains(grouped(" | "), "=1+1\\|&lt;script&gt;", "turned to upper case", "1 of 3 tables match")
                .doesNotContain("<script>", "NZ");
    }

    @Test
    void junitIsWellFormedAndCountsWhatHasNoProofAsAnError() throws Exception {
        Document xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(as("junit"))));
        Element suite = (Element) xml.getElementsByTagName("testsuite").item(0);

        assertThat(Stream.of("tests", "failures", "errors").map(suite::getAttribute))
                .containsExactly("3", "1", "1");
        for (int i = 0; i < COUNTS.size(); i++) {
            assertThat(XPathFactory.newInstance()
                            .newXPath()
                            .evaluate("//testcase[failure]//property[" + (i + 1) + "]/@value", xml))
                    .isEqualTo(COUNTS.get(i).toString());
        }
    }

    @Test
    void theSignOffPageStandsAloneAndSaysWhatWasComparedUnderWhichRules() {
        assertThat(as("html"))
                .contains(
                        grouped("</td><td>"),
                        "Filter: id &gt;= 0",
                        "country",
                        "GB",
                        "Read at",
                        "Loadproof ",
                        "&lt;SCRIPT&gt;10")
                .doesNotContainIgnoringCase("<script")
                .doesNotContain("src=", "href=", "\u0001");
    }
}

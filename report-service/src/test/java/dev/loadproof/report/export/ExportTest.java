package dev.loadproof.report.export;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Run;
import dev.loadproof.testkit.Databases;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

/** One sweep with awkward names and every kind of count, in every format. */
class ExportTest {

    private static final String COLUMN = "=1+1|<script>";
    private static final List<Long> COUNTS = List.of(2000L, 2004L, 1981L, 2L, 10L, 11L, 7L);

    private static String printed(BiConsumer<Run, PrintWriter> format) {
        StringWriter text = new StringWriter();
        format.accept(
                Documents.JSON.readValue(ExportTest.class.getResourceAsStream("/awkward-run.json"), Run.class),
                new PrintWriter(text));
        return text.toString();
    }

    private static String grouped(String separator) {
        return COUNTS.stream().map(Terminal::number).collect(joining(separator));
    }

    @Test
    void theTerminalShowsCausesPatternsAndRules() {
        assertThat(printed((run, out) -> new TextReport(out).print(run)))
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
    void whatWasNotReadIsNeverUnchanged() throws IOException {
        String stopped;
        try (InputStream json = ExportTest.class.getResourceAsStream("/awkward-run.json")) {
            stopped = new String(json.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceAll("(\"exact\" *: *)true", "$1false");
        }
        assertThat(Export.values())
                .filteredOn(Set.of(Export.CSV, Export.MARKDOWN, Export.JUNIT, Export.HTML)::contains)
                .allSatisfy(format -> {
                    StringWriter text = new StringWriter();
                    format.print(Documents.JSON.readValue(stopped, Run.class), new PrintWriter(text));
                    assertThat(text.toString())
                            .doesNotContain("1981", "1,981")
                            .contains(format == Export.CSV ? ",false" : "at least 10");
                });
    }

    @Test
    void csvStartsNoFieldWithAFormula(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("report.csv"), printed(Export.CSV::print));

        assertThat(Databases.query("jdbc:duckdb:", """
                SELECT concat_ws(' ', source_rows, target_rows, unchanged, accepted, changed, added, removed, changed_columns, causes)
                FROM read_csv('%s', all_varchar = true) WHERE verdict = 'MISMATCH'""".formatted(file)))
                .containsExactly(COUNTS.stream().map(String::valueOf).collect(joining(" ")) + " '" + COLUMN
                        + " EXTRA_ROWS LETTER_CASE MISSING_ROWS");
    }

    @Test
    void markdownHasNoMarkupOrCellValueOfTheUsers() {
        assertThat(printed(Export.MARKDOWN::print))
                .contains(grouped(" | "), "=1+1\\|&lt;script&gt;", "turned to upper case", "1 of 3 tables match")
                .doesNotContain("<script>", "NZ");
    }

    @Test
    void junitIsWellFormedAndCountsWhatHasNoProofAsAnError() throws Exception {
        Document xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(printed(Export.JUNIT::print))));
        Element suite = (Element) xml.getElementsByTagName("testsuite").item(0);

        assertThat(Stream.of("tests", "failures", "errors").map(suite::getAttribute))
                .containsExactly("3", "1", "1");
        XPath path = XPathFactory.newInstance().newXPath();
        assertThat(path.evaluate("//failure", xml)
                        .lines()
                        .findFirst()
                        .orElseThrow()
                        .replaceAll("\\D+", " ")
                        .strip())
                .isEqualTo(COUNTS.stream().map(String::valueOf).collect(joining(" ")));
        assertThat(path.evaluate(
                        "count(/testsuites/@skipped | //testcase/*[not(self::failure or self::error or self::system-out)])",
                        xml))
                .as("what junit-10.xsd does not allow")
                .isEqualTo("0");
    }

    @Test
    void theSignOffPageStandsAloneAndSaysWhatWasComparedUnderWhichRules() {
        assertThat(printed(Export.HTML::print))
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

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That each value of --format reaches its export, whose own tests are in report-service. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FormatsTest {
    private static final String COLUMN = "=1+1|<script>";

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

    private CommandResult as(String format) {
        CommandResult result = work.run("compare", "--pair", "p", "--config", config, "--format", format);
        assertThat(result.status()).as(result.err()).isEqualTo(2);
        return result;
    }

    @Test
    void jsonHasEveryKindOfCount() {
        assertThat(as("json").run().listedResults())
                .filteredOn(result -> result.verdict().equals("MISMATCH"))
                .extracting(Result::rows)
                .containsExactly(new Result.Rows(2000, 2004, 1981, 2, 10, 11, 7, true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            table    ; all 11 extra rows have country 'NZ'
            csv      ; EXTRA_ROWS LETTER_CASE MISSING_ROWS
            markdown ; 2,000 | 2,004 | 1,981
            junit    ; <testsuite
            html     ; Filter: id &gt;= 0
            """)
    void printsTheRunInTheFormat(String format, String part) {
        assertThat(as(format).out()).contains(part);
    }

    @Test
    void writesEveryDifferenceToAFile() throws IOException {
        work.sql(
                "CREATE SCHEMA raw",
                "CREATE TABLE raw.a AS SELECT range AS id, '=1' AS v FROM range(1500)",
                "CREATE TABLE raw.b AS SELECT range AS id, '-2' AS v FROM range(1500)");
        Path file = work.folder().resolve("all.csv");
        assertThat(work.json("compare", "wh:raw.a", "wh:raw.b", "--differences-file", file.toString())
                        .status())
                .isEqualTo(1);
        assertThat(Files.readAllLines(file))
                .hasSize(1501)
                .startsWith("table,change,duplicate,key.id,source.v,target.v", "wh:raw.b,CHANGED,,0,'=1,-2");
    }
}

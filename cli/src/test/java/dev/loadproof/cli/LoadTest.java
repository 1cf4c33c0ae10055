package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadTest {
    private Workspace work;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) {
        work = new Workspace(folder);
    }

    private Outcome copy(String... arguments) {
        return work.json(Stream.concat(Stream.of("load", "copy", "wh:raw.t"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    @Test
    void createsAppendsSkipsAndReplaces() {
        String first = work.file("1.csv", "id,v\n1,a\n2,\"\"\n");
        Outcome created = copy(first);
        assertThat(created.status()).isZero();
        assertThat(created.only().scope().coverage()).isEqualTo("WHOLE_TABLE");
        assertThat(created.json().path("load").path("rowsInserted").asLong()).isEqualTo(2);

        Result appended = copy(work.file("2.csv", "V,ID\n,3\n")).only();
        assertThat(List.of(appended.verdict(), appended.scope().coverage())).containsExactly("MATCH", "LOADED_ROWS");
        assertThat(copy(first).json().path("load").path("skippedFiles")).hasSize(1);
        assertThat(work.query("SELECT v FROM raw.t ORDER BY id")).containsExactly("a", "", null);

        assertThat(copy(first, "--force").status()).isZero();
        assertThat(copy(first, "--full-refresh")
                        .json()
                        .path("load")
                        .path("rowsDeleted")
                        .asLong())
                .isEqualTo(5);
        assertThat(work.query("SELECT id FROM raw.t")).containsExactly("1", "2");
    }

    @Test
    void loadsOnceUnderOneLoadId() {
        String file = work.file("1.csv", "id\n1\n");
        copy(file, "--load-id", "same", "--force");
        assertThat(copy(file, "--load-id", "same", "--force").status()).isZero();
        assertThat(work.query("SELECT id FROM raw.t")).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DECIMAL(9,2) | 1.5                 | 1.005
            DECIMAL(9,2) | 1.5                 | 12.5O
            TINYINT      | 1                   | 300
            INTEGER      | 1                   | 1.5
            DOUBLE       | 0.1                 | 9007199254740993
            DATE         | 2026-01-01          | 2026-01-01 10:00:00
            TIMESTAMP    | 2026-01-01 10:00:00 | 2026-01-01 10:00:00.000000001
            BOOLEAN      | 1                   | 2
            JSON         | [1]                 | [1""")
    void refusesAValueThatItsColumnWouldChangeAndKeepsTheOldRows(String type, String good, String bad) {
        work.sql(
                "CREATE SCHEMA raw",
                "CREATE TABLE raw.t (note TEXT, v " + type + ")",
                "INSERT INTO raw.t VALUES ('old', NULL)");
        String file = work.file("t.csv", "note,v\n\"two\nlines\"," + good + "\nx," + bad + "\n");
        Outcome outcome = copy(file, "--full-refresh");

        outcome.assertRefused("t.csv line 4, column \"v\": \"" + bad, "Nothing was loaded into wh:raw.t.");
        assertThat(outcome.only().error()).doesNotContain("\"" + bad);
        assertThat(work.query("SELECT note FROM raw.t")).containsExactly("old");
    }

    @Test
    void refusesBrokenFilesAndCreatesNothing() {
        copy(work.file("ragged.csv", "a,b\n1,2\n1,2,3\n")).assertRefused("ragged.csv line 3");
        copy(work.file("empty.csv", "")).assertRefused("empty.csv");
        copy(work.file("cut.parquet", "PAR1")).assertRefused("cut.parquet is not a readable Parquet file");
        assertThat(work.query("SELECT table_name FROM duckdb_tables()")).isEmpty();
    }

    /** Running a load again under its id loads nothing and proves it again, which shows damage done since. */
    private Result proofAfter(String damage) {
        copy(work.file("1.csv", "id,v\n1,a\n2,b\n"));
        String second = work.file("2.csv", "id,v\n3,c\n4,d\n");
        copy(second, "--load-id", "second");
        copy(work.file("3.csv", "id,v\n5,e\n"));
        work.sql(damage);
        return copy(second, "--load-id", "second").only();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1                                  |                | 0 | 0 | 0
            UPDATE raw.t SET v = 'x' WHERE id = 3     | CHANGED_VALUES | 1 | 0 | 0
            DELETE FROM raw.t WHERE id = 4            | MISSING_ROWS   | 0 | 0 | 1
            DELETE FROM raw.t WHERE id = 1            | MISSING_ROWS   | 0 | 0 | 0
            INSERT INTO raw.t VALUES (3, 'c')         | DUPLICATES     | 0 | 1 | 0
            INSERT INTO raw.t VALUES (9, 'z')         | EXTRA_ROWS     | 0 | 1 | 0""")
    void provesAnAppendAmongOtherLoads(String damage, String kind, long changed, long added, long removed) {
        Result result = proofAfter(damage);
        assertThat(result.kinds()).isEqualTo(kind == null ? List.of() : List.of(kind));
        assertThat(result.rows())
                .isEqualTo(new Result.Rows(
                        2, 2 + added - removed, 2 - changed - removed, 0, changed, added, removed, true));
    }

    @Test
    void raisesNoAlarmWhenALaterLoadOrAnEditHasTakenTheEvidence() {
        String file = work.file("1.csv", "id\n1\n");
        copy(file, "--load-id", "first");
        work.file("1.csv", "id\n2\n");
        assertThat(copy(file, "--load-id", "first").only().error()).contains("has changed since it was loaded");
        copy(file, "--full-refresh");
        assertThat(copy(file, "--load-id", "first").only().verdict()).isEqualTo("SUPERSEDED");
    }
}

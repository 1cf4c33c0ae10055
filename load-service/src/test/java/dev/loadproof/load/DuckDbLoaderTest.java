package dev.loadproof.load;

import static dev.loadproof.load.Loaded.counts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbLoaderTest extends LoaderContract {
    private Connection keepsTheFileOpen;

    /** Opening the file and writing it back would take half of each load's time. */
    @BeforeEach
    void holdTheFile() throws SQLException {
        keepsTheFileOpen = DriverManager.getConnection(url);
    }

    @AfterEach
    void releaseTheFile() throws SQLException {
        keepsTheFileOpen.close();
    }

    @Override
    TestDatabase engine() {
        return TestDatabase.DUCKDB;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "delta_binary_packed",
                "delta_byte_array",
                "delta_encoding_optional_column",
                "delta_encoding_required_column"
            })
    void parquetGivesTheValuesOfItsExpectedCsv(String name) {
        Path files = Needs.sharedData().resolve("parquet-testing");
        counts(rig.copy(files.resolve(name + ".parquet").toString()));
        assertThat(query(
                        "SELECT count(*) FROM (SELECT CAST(COLUMNS(*) AS VARCHAR) FROM raw.t EXCEPT ALL FROM read_csv('"
                                + files.resolve(name + "_expect.csv") + "', all_varchar = true, header = true))"))
                .containsExactly("0");
    }

    private String part(String partition, String text) throws IOException {
        Files.createDirectories(folder.resolve("parts/" + partition));
        return file("parts/" + partition + "/0.csv", text);
    }

    @Test
    void equalBytesInAnotherPartitionAreNewRows() throws IOException {
        String parts = folder.resolve("parts").toString();
        String first = part("day=2025-01-01", "id\n1\n");
        assertThat(counts(rig.copy(parts))).isEqualTo("1 1 0 0 0 0");
        part("day=2025-01-02", "id\n1\n");

        assertThat(counts(rig.copy(parts))).isEqualTo("1 1 0 0 0 0");
        assertThat(rig.copy(first).load().skippedFiles()).hasSize(1);
        assertThat(query("SELECT concat(day + 1, ' ', id) FROM raw.t ORDER BY 1"))
                .containsExactly("2025-01-02 1", "2025-01-03 1");
    }

    @Test
    void aFileThatWasLoadedWithoutItsPartitionIsNotLoadedAgainWithIt() throws IOException {
        counts(rig.copy(part("n=1", "id,n\n1,1\n"), "load-id: first"));
        String parts = folder.resolve("parts").toString();

        assertThat(rig.copy(parts, "load-id: first").load().error()).isNull();
        assertThat(rig.copy(parts).load().skippedFiles()).hasSize(1);
    }

    @Test
    void columnsOfAFileWithoutAHeaderGoByPosition() throws IOException {
        counts(rig.copy(file("named.csv", "id,code\n1,a\n")));
        String bare = file("bare.csv", "2,007\n3,x\n");

        rig.copy(bare).assertRefused("--no-header");
        assertThat(counts(rig.copy(bare, "header: false"))).isEqualTo("2 2 0 0 0 0");
        assertThat(query("SELECT code FROM raw.t ORDER BY id")).containsExactly("a", "007", "x");
    }

    @Test
    void membersThatDifferOnlyInCaseAreNotMergedIntoANewTable() throws IOException {
        rig.copy(file("twins.jsonl", "{\"m\":5}\n{\"M\":7}\n")).assertRefused("twins.jsonl", "\"M\"");
    }

    static Stream<Arguments> ordinaryFiles() {
        return Stream.of(
                Arguments.of(
                        "UTF-8", "\uFEFFid;Name ;amount;day\r\n007;Zoë;1.234,5;31.01.2025\r\n8;b;NA;01.02.2025\r\n"),
                Arguments.of("UTF-16", "id\tname\tamount\tday\r007\tZoë\t1,234.5\t01/31/2025\r8\tb\tNULL\t02/01/2025"),
                Arguments.of(
                        "windows-1252",
                        "sep=|\nMonthly export\n\nID|NAME|AMOUNT|DAY\n007|Zoë|1234,50|31 Jan 2025\n|||\n8|b||1 Feb 2025\n\n"));
    }

    @ParameterizedTest
    @MethodSource("ordinaryFiles")
    void anOrdinaryFileGivesTheSameTableAsACleanOne(String encoding, String text) throws IOException {
        String clean = file("clean.csv", "id,name,amount,day\n007,Zoë,1234.5,2025-01-31\n8,b,,2025-02-01\n");
        Path file = folder.resolve("saved.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(text.getBytes(Charset.forName(encoding)));
        }
        Loaded loaded = rig.copy(file.toString());
        assertThat(counts(loaded)).isEqualTo("2 2 0 0 0 0");
        assertThat(loaded.load().warnings()).isNotEmpty();
        assertThat(rig.compare(clean, "wh:raw.t", "")).isInstanceOf(Outcome.Match.class);
        assertThat(rig.compare(clean, file.toString(), "")).isInstanceOf(Outcome.Match.class);
    }
}

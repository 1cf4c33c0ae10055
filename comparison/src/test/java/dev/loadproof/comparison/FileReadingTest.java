package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.testkit.Databases;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every file, row, column and digit that a reference names is read, or refused by name. */
class FileReadingTest {
    private static final String SAME = "MATCH ok0 ~0 +0 -0";
    private static final String ONE_CHANGED = "MISMATCH ok0 ~1 +0 -0";

    @TempDir
    Path folder;

    private String url() {
        return "jdbc:duckdb:" + folder.resolve("wh.duckdb");
    }

    /** A tilde stands for the test's folder. */
    private void sql(String statements) {
        Databases.execute(url(), statements.replace("~", folder.toString()));
    }

    private void parquet(String name, String select) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        sql("COPY (SELECT " + select + ") TO '~/" + name + "' (FORMAT parquet)");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private String fixture(String name) throws IOException {
        try (InputStream bytes = getClass().getResourceAsStream("/parquet/" + name + ".parquet")) {
            Files.copy(bytes, folder.resolve(name + ".parquet"), StandardCopyOption.REPLACE_EXISTING);
        }
        return name + ".parquet";
    }

    /** The counts, or the error. */
    private String compare(String source, String target, String options) {
        UnaryOperator<String> located = side -> side.startsWith("wh:") ? side : folder + "/" + side;
        try {
            Compared result =
                    new Rig(Map.of("wh", url())).compare(located.apply(source), located.apply(target), options);
            return result.error() == null ? Compared.counts(result) : "ERROR " + result.error();
        } catch (LoadproofException e) {
            return "ERROR " + e.message();
        }
    }

    private String compare(String source, String target) {
        return compare(source, target, "key: [id]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv"})
    void partitionFoldersAreColumns(String format) {
        sql("""
CREATE TABLE t (id INT, "the region" TEXT, _year SMALLINT);
INSERT INTO t VALUES (1, 'a/b é+%', 2025), (2, NULL, 2025), (3, '', NULL), (4, 'NULL', 2026), (5, '007', 2026);
COPY t TO '~/flat.FORMAT';
COPY t TO '~/env=prod' (FORMAT FORMAT, PARTITION_BY ("the region", _year));
COPY t TO '~/kept' (FORMAT FORMAT, PARTITION_BY (_year), WRITE_PARTITION_COLUMNS true);
COPY (SELECT * REPLACE (if(id = 1, 2026, _year) AS _year) FROM t) TO '~/moved' (FORMAT FORMAT, PARTITION_BY ("the region", _year))""".replace("FORMAT FORMAT", "FORMAT " + format).replace(".FORMAT", "." + format));

        assertThat(compare("env=prod", "wh:t")).isEqualTo(SAME);
        assertThat(compare("wh:t", "./env=prod/*/*/*." + format)).isEqualTo(SAME);
        assertThat(compare("flat." + format, "env=prod/the*")).isEqualTo(SAME);
        assertThat(compare("kept", "wh:t")).isEqualTo(SAME);
        assertThat(compare("env=prod", "moved")).isEqualTo(ONE_CHANGED);
    }

    @Test
    void aFileThatContradictsOrLacksItsPartitionIsRefused() throws IOException {
        write("p.csv", "id,month\n1,1\n");
        write("agrees/month=01/a.csv", "id,month\n1,1\n");
        write("clash/month=2/a.csv", "id,month\n1,1\n");
        write("stray/month=1/a.csv", "id\n1\n");
        write("stray/b.csv", "id\n2\n");

        assertThat(compare("agrees", "p.csv")).isEqualTo(SAME);
        assertThat(compare("clash", "p.csv")).contains("month=2/a.csv has a value in the column \"month\"");
        assertThat(compare("stray", "p.csv")).contains("b.csv lies in no folder month=");
    }

    @Test
    void aFolderHasOnlyMarkersAndFilesThatAreRead() throws IOException {
        for (String name :
                List.of("p.csv", "d/a.csv", "d/_temporary/0/a.csv", "d/.a.csv.crc", "d/README.md", "d/_SUCCESS")) {
            write(name, "id\n1\n");
        }
        write("d/done", "");
        assertThat(compare("d", "p.csv")).isEqualTo(SAME);
        assertThat(compare("d/**/*.csv", "p.csv")).isEqualTo(SAME);

        for (String name : List.of("b.csv.zst", "b.txt", "000001_0")) {
            write("d/sub/" + name, "id\n2\n");
            assertThat(compare("d", "p.csv")).contains("ERROR", "sub/" + name);
            Files.delete(folder.resolve("d/sub/" + name));
        }
        write("d/000001_0", "id\n2\n");
        assertThat(compare("d", "p.csv", "csv: {file-format: csv}")).isEqualTo("MISMATCH ok0 ~0 +0 -1");
        Files.createSymbolicLink(folder.resolve("d/c.csv"), folder.resolve("gone"));
        assertThat(compare("d", "p.csv")).contains("c.csv is a broken link");

        parquet("hive/000000_0", "1 AS id");
        assertThat(compare("hive", "p.csv")).isEqualTo(SAME);
        parquet("spark/a.parquet", "1 AS id");
        parquet("spark/b.parquet/part-0.parquet", "2 AS id");
        assertThat(compare("spark/*.parquet", "p.csv")).isEqualTo("MISMATCH ok0 ~0 +0 -1");
    }

    @Test
    void aTablesLogDecidesWhichFilesCount() throws IOException {
        write("p.csv", "id\n1\n");
        parquet("delta/old.parquet", "unnest([1, 2]) AS id");
        parquet("delta/new one.parquet", "1 AS id");
        write("delta/_delta_log/00000000000000000000.json", "{\"add\":{\"path\":\"old.parquet\"}}\n");
        write(
                "delta/_delta_log/00000000000000000001.json",
                "{\"remove\":{\"path\":\"old.parquet\"}}\n{\"add\":{\"path\":\"new%20one.parquet\"}}\n");
        assertThat(compare("delta", "p.csv")).isEqualTo(SAME);
        assertThat(compare("delta/*.parquet", "p.csv")).isEqualTo(SAME);

        String next = "delta/_delta_log/00000000000000000002.json";
        write(next, "{\"add\":{\"path\":\"lost.parquet\"}}\n");
        assertThat(compare("delta", "p.csv")).contains("lost.parquet is part of the Delta table");
        write(next, "{\"add\":{\"path\":\"old.parquet\",\"deletionVector\":{\"cardinality\":1}}}\n");
        assertThat(compare("delta", "p.csv")).contains("deletion vectors");
        Files.delete(folder.resolve("delta/_delta_log/00000000000000000000.json"));
        assertThat(compare("delta", "p.csv")).contains("lacks some of its commits");

        parquet("ice/data/a.parquet", "1 AS id");
        write("ice/metadata/v1.metadata.json", "{}");
        assertThat(compare("ice/data", "p.csv")).contains("ice is an Iceberg table");
        assertThat(compare("ice/data/a.parquet", "p.csv")).isEqualTo(SAME);
        parquet("lake/hudi/a.parquet", "1 AS id");
        write("lake/hudi/.hoodie/hoodie.properties", "");
        assertThat(compare("lake", "p.csv")).contains("hudi is a Hudi table");
    }

    @ParameterizedTest
    @CsvSource({
        "decimal-76, decimals of more than 38 digits",
        "decimal-39-in-list, decimals of more than 38 digits",
        "int96-year-9999-nanos, INT96 timestamps outside",
        "duration-5ns, durations finer than a microsecond",
        "duration-in-struct, within a list or struct",
        "period, periods",
        "twin-members, differ only in case"
    })
    void aParquetColumnThatWouldLoseSomethingIsRefusedUnlessItIsLeftOut(String name, String cause) throws IOException {
        String file = fixture(name);

        assertThat(compare(file, file)).contains("ERROR", file + ", column \"v\" holds", cause);
        assertThat(compare(file, file, "exclude: [v]")).isEqualTo(SAME);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        int96-nanos         | TIMESTAMP_NS '2024-01-02 03:04:05.0000001'   | TIMESTAMP_NS '2024-01-02 03:04:05'
        int96-nanos-in-list | [TIMESTAMP_NS '2024-01-02 03:04:05.0000001'] | [TIMESTAMP_NS '2024-01-02 03:04:05']
        int96-year-9999     | TIMESTAMP '9999-12-31 23:59:59.999999'       | TIMESTAMP 'infinity'
        duration-5s         | INTERVAL 5 SECOND                            | INTERVAL 5 MILLISECOND
        duration-5s-in-ns   | INTERVAL 5 SECOND                            | INTERVAL 5 MILLISECOND
        duration-5ms        | 5::BIGINT                                    | 5000::BIGINT
        null-type           | NULL::DATE                                   | DATE '2025-01-01'""")
    void aParquetValueIsReadToItsLastDigit(String name, String value, String other) throws IOException {
        sql("CREATE TABLE t AS SELECT 1 AS id, " + value + " AS v; CREATE TABLE u AS SELECT 1 AS id, " + other
                + " AS v");

        assertThat(compare(fixture(name), "wh:t")).isEqualTo(SAME);
        assertThat(compare(fixture(name), "wh:u")).isEqualTo(ONE_CHANGED);
    }

    @Test
    void durationsAreEqualByTheirLengthAndNotByTheirCount() throws IOException {
        assertThat(compare(fixture("duration-5s"), fixture("duration-5s-in-ns")))
                .isEqualTo(SAME);
        assertThat(compare(fixture("duration-5s"), fixture("duration-5ms"))).isEqualTo(ONE_CHANGED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        DECIMAL(4,2)  | 10.25               | DECIMAL(7,3)   | 1000.125                    | MATCH ok0
        INTEGER       | -1                  | UBIGINT        | 18446744073709551615        | MATCH ok0
        BIGINT        | 3                   | DOUBLE         | 0.1                         | MATCH ok0
        TIMESTAMP     | 2025-01-01 00:00:01 | TIMESTAMP_NS   | 2025-01-01 00:00:01.0000001 | MATCH ok0
        BIGINT        | 9007199254740993    | DOUBLE         | 1                           | very large integers
        DECIMAL(38,0) | 1                   | DECIMAL(38,10) | 0.4                         | disagree about column
        INTEGER       | 7                   | VARCHAR        | 007                         | disagree about column""")
    void partsMayDriftToATypeThatHoldsBoth(String oneType, String one, String otherType, String other, String expected)
            throws IOException {
        parquet("d/1.parquet", "1 AS id, '" + one + "'::" + oneType + " AS v");
        parquet("d/2.parquet", "'" + other + "'::" + otherType + " AS v, 2 AS id");
        write("d.csv", "id,v\n1," + one + "\n2," + other + "\n");

        assertThat(compare("d", "d.csv")).contains(expected).doesNotContain("MISMATCH");
    }

    @Test
    void namesThatDifferOnlyInCaseAreOneColumnOnlyIfTheTableSaysSo() throws IOException {
        sql("CREATE TABLE t AS FROM (VALUES (1, 5), (2, 7)) AS v (id, m)");
        write("twins.jsonl", "{\"id\":1,\"m\":5}\n{\"id\":2,\"M\":7}\n");
        write("plain.jsonl", "{\"id\":1,\"m\":5}\n{\"id\":2,\"m\":7}\n");

        assertThat(compare("twins.jsonl", "wh:t")).isEqualTo(SAME);
        assertThat(compare("twins.jsonl", "plain.jsonl")).contains("twins.jsonl has the column \"M\"");
        assertThat(compare(fixture("twin-columns"), "wh:t")).contains("names the column \"M\" twice");
    }

    @Test
    void aFileWithoutAHeaderPairsByPosition() throws IOException {
        sql("CREATE TABLE t AS FROM (VALUES (1, '007'), (2, '8')) AS v (id, code); COPY t TO '~/t.parquet'");
        write("d/a.csv", "1,007\n2,8\n");
        write("d/empty.csv", "");

        assertThat(compare("d/a.csv", "wh:t")).contains("a.csv line 1 reads like a row", "--no-header");
        assertThat(compare("d/a.csv", "wh:t", "csv: {header: false}")).isEqualTo(SAME);
        assertThat(compare("t.parquet", "d", "csv: {header: false}")).isEqualTo(SAME);
        assertThat(compare("d", "d/a.csv", "{key: [column1], csv: {header: false}}"))
                .isEqualTo(SAME);
    }

    @Test
    void emptyObjectsAreRows() throws IOException {
        sql("CREATE TABLE t (id INT)");
        write("none.jsonl", "");
        write("two.jsonl", "{}\n{}\n");

        assertThat(compare("none.jsonl", "wh:t")).isEqualTo(SAME);
        assertThat(compare("two.jsonl", "wh:t")).isEqualTo("MISMATCH ok0 ~0 +0 -2");
    }

    @Test
    void nestedValuesAreReadAsJsonOrAsTheEngineWroteThem() throws IOException {
        sql("""
CREATE TABLE t (id INT, codes TEXT[], place STRUCT(city TEXT, "the floor" DECIMAL(4,1), rooms MAP(TEXT, STRUCT(a INT, b INT)[])));
INSERT INTO t VALUES (1, ['1', '2'], ('Oslo, NO', 3, MAP {'x': [(1, NULL)]})), (2, [], ('Lima', NULL, NULL));
COPY t TO '~/t.csv'""");
        String json = """
{"id":1,"codes":["1","2"],"place":{"city":"Oslo, NO","the floor":3,"rooms":{"x":[{"a":1}]}}}
{"id":2,"codes":[],"place":{"city":"Lima"}}""";
        write("t.jsonl", json);
        write("lacks.jsonl", json.replace("\"the floor\":3,", ""));
        write("other.csv", Files.readString(folder.resolve("t.csv")).replace("Lima", "Lim"));

        assertThat(compare("wh:t", "t.csv")).isEqualTo(SAME);
        assertThat(compare("wh:t", "t.jsonl")).isEqualTo(SAME);
        assertThat(compare("wh:t", "lacks.jsonl")).isEqualTo(ONE_CHANGED);
        assertThat(compare("wh:t", "other.csv")).isEqualTo(ONE_CHANGED);
    }
}

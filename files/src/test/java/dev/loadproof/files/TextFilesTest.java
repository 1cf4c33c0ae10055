package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.testkit.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** From the bytes of a CSV or JSON file to its fields. */
class TextFilesTest {
    private static final String PRICES = "id,name\n1,Café €\n";

    @TempDir
    Path folder;

    private ScannedFile scan(String name, byte[] bytes) throws IOException {
        return ScannedFile.of(Files.write(folder.resolve(name), bytes), CsvOptions.DETECT);
    }

    private List<String> rows(String name, String text) throws IOException {
        return rows(scan(name, text.getBytes(UTF_8)));
    }

    /** Each row as its line, then its fields (~ for NULL) or its problem and its text. */
    private static List<String> rows(ScannedFile file) {
        List<String> rows = new ArrayList<>();
        file.source()
                .read(row -> rows.add(row.line + ": "
                        + (row.problem != null
                                ? row.problem + ": " + row.written()
                                : String.join(
                                        "|",
                                        IntStream.range(0, row.size)
                                                .mapToObj(i -> row.isNull(i) ? "~" : row.text(i))
                                                .toList()))));
        return rows;
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8,false",
        "UTF-8,true",
        "UTF-16LE,true",
        "UTF-16BE,true",
        "UTF-16LE,false",
        "UTF-16BE,false",
        "UTF-32LE,true",
        "UTF-32BE,true"
    })
    void readsUnicodeWithoutAssumingAnything(Charset encoding, boolean marked) throws IOException {
        ScannedFile file = scan("a.csv", ((marked ? "\uFEFF" : "") + PRICES).getBytes(encoding));

        assertThat(file.positions()).containsOnlyKeys("id", "name");
        assertThat(rows(file)).containsExactly("2: 1|Café €");
        assertThat(file.source().text.assumedEncoding()).isEmpty();
    }

    @Test
    void assumesWindows1252ForWhatIsNotUtf8AndSaysSo() throws IOException {
        Charset windows = Charset.forName("windows-1252");
        ScannedFile file = scan("a.csv", PRICES.getBytes(windows));

        assertThat(rows(file)).containsExactly("2: 1|Café €");
        assertThat(file.source().text.assumedEncoding()).contains(windows);
        assertThat(FileText.of(folder.resolve("a.csv"), windows).assumedEncoding())
                .isEmpty();
    }

    @Test
    void aStrayByteInUtf8SpoilsOnlyItsRow() throws IOException {
        byte[] bytes = (PRICES + "2,x\n").getBytes(UTF_8);
        bytes[bytes.length - 2] = (byte) 0xe9;

        assertThat(rows(scan("a.csv", bytes))).containsExactly("2: 1|Café €", "3: " + Utf8Check.PROBLEM + ": 2,\uFFFD");
    }

    @Test
    void refusesBytesThatWindows1252LacksToo() {
        assertThatThrownBy(() -> scan("a.csv", new byte[] {'a', '\n', (byte) 0x81, '\n'}))
                .hasMessageContainingAll("a.csv is not text in windows-1252", "--encoding");
    }

    @Test
    void keepsSurrogatePairsWholeAcrossBuffersOfACompressedFile() throws IOException {
        String field = "a\uD83D\uDE00".repeat(100_000);
        Path file = folder.resolve("a.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(("id,name\n1," + field).getBytes(Charset.forName("UTF-16")));
        }

        assertThat(rows(ScannedFile.of(file, CsvOptions.DETECT))).containsExactly("2: 1|" + field);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void csvTellsEmptyFromNullCountsLinesAndGoesOnAfterABadRow(String end) throws IOException {
        assertThat(rows("a.csv", "a,b\n1,\n2,\"\"\n3,\"x\n\"\"y\"\"\"\n4,5,6\n7,\"x\"y\n8,5\" nail".replace("\n", end)))
                .containsExactly(
                        "2: 1|~",
                        "3: 2|",
                        "4: 3|x" + end + "\"y\"",
                        "6: has 3 fields where the header has 2: 4,5,6",
                        "7: has text after a closing quote; a quote within a quoted field must be doubled: 7,\"x\"y",
                        "8: 8|5\" nail");
    }

    @Test
    void csvThatEndsInsideAQuoteIsRefused() {
        assertThatThrownBy(() -> rows("a.csv", "a,b\n1,2\n3,\"x\n")).hasMessageContaining("a.csv line 3 opens a quote");
    }

    @Test
    void readsEveryFileOfCsvSpectrum() throws IOException {
        Path spectrum = Needs.sharedData().resolve("csv-spectrum");
        try (Stream<Path> files = Files.list(spectrum.resolve("csvs"))) {
            assertThat(files).isNotEmpty().allSatisfy(csv -> {
                ScannedFile file = ScannedFile.of(csv, CsvOptions.DETECT);
                List<Map<String, String>> rows = new ArrayList<>();
                file.source().read(row -> {
                    Map<String, String> fields = new LinkedHashMap<>();
                    file.positions().forEach((name, position) -> fields.put(name, row.text(position)));
                    rows.add(fields);
                });
                Path expected = spectrum.resolve("json")
                        .resolve(csv.getFileName().toString().replace(".csv", ".json"));
                assertThat(rows).isEqualTo(JsonMapper.shared().readValue(expected, Object.class));
            });
        }
    }

    private List<String> rows(String name, String text, Map<String, Object> options) throws IOException {
        return rows(ScannedFile.of(
                Files.writeString(folder.resolve(name), text), CsvOptions.read(Setting.of("", "csv", options))));
    }

    @Test
    void readsTheTextExportsOfPostgresAndMySql() throws IOException {
        String text = "1\ta\\tb\\\\n\n2\t\\N\n3\t\n4\t\"hi\" she said\n5\tx\r\\\ny\\\t\r\n6\t\\\\N\n";

        assertThat(rows("a.txt", text, Map.of("escape", "backslash", "header", false)))
                .containsExactly(
                        "1: 1|a\tb\\n", "2: 2|~", "3: 3|", "4: 4|\"hi\" she said", "5: 5|x\r\ny\t\r", "7: 6|\\N");
    }

    @ParameterizedTest
    @ValueSource(strings = {",", "\t"})
    void readsBackslashesWithinQuotesOnlyWhenAsked(String separator) throws IOException {
        String text = "id,s\r\n1,\"say \\\"hi\\\" \\\\\"\r\n2,\r\n3,\"\"\r\n4,c:\\data\r\n".replace(",", separator);

        assertThat(rows("a.csv", text, Map.of("escape", "spark")))
                .containsExactly("2: 1|say \"hi\" \\", "3: 2|~", "4: 3|", "5: 4|c:\\data");
        assertThat(rows("a.csv", text, Map.of("escape", "backslash")))
                .startsWith("2: 1|say \"hi\" \\", "3: 2|~", "4: 3|")
                .last()
                .asString()
                .contains("--escape spark");
        assertThat(rows("a.csv", text).get(0)).contains("--escape backslash");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,2025-01-01,10.50\n2,2025-01-02,20.25",
                "Peru,10\nChad,20",
                "007,,x\n008,5,y",
                "1,2,3",
                "Peru,NaN,1\nChad,2.5,2",
                "1,unknown\n2,20",
                "1999\n2000",
                "123e4567-e89b-12d3-a456-426614174000,a\n123e4567-e89b-12d3-a456-426614174001,b"
            })
    void aFirstLineThatReadsLikeARowIsRefusedUntilAnOptionSettlesIt(String text) throws IOException {
        assertThatThrownBy(() -> rows("a.csv", text))
                .hasMessageContainingAll("a.csv line 1", "--no-header", "--header");
        assertThat(rows("a.csv", text, Map.of("header", false)))
                .hasSize((int) text.lines().count());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,city\nAda,Oslo",
                "country,2024,2025\nPeru,10,11",
                "id,1,2\n7,8,9",
                "country,2025-01-01\nPeru,10",
                "inf,b\n1,x"
            })
    void aFirstLineThatNamesWhatIsBelowItIsAHeader(String text) throws IOException {
        assertThat(rows("a.csv", text)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a.csv.gz|id|1", "a.jsonl.gz|{\"id\":0}|{\"id\":1}"})
    void gzipIsReadToItsLastMemberOrRefused(String name, String first, String second) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int firstEnd = 0;
        for (String line : List.of(first, second)) {
            firstEnd = bytes.size();
            try (OutputStream member = new GZIPOutputStream(bytes)) {
                member.write((line + "\n").getBytes(UTF_8));
            }
        }

        assertThat(rows(scan(name, bytes.toByteArray()))).endsWith("2: 1");
        for (int length = firstEnd + 1; length < bytes.size(); length++) {
            byte[] cut = Arrays.copyOf(bytes.toByteArray(), length);
            assertThatThrownBy(() -> scan(name, cut))
                    .isInstanceOf(LoadproofException.class)
                    .hasMessageContaining(name);
        }
    }

    @Test
    void jsonLinesKeepDigitsAndGoOnAfterABrokenLine() throws IOException {
        assertThat(rows(
                        "a.jsonl",
                        "{\"a\":1.10}\r\n\r\n{\"a\":\"cut\n7\n{\"a\":1,\"A\":2}\n{\"b\":[1, {}],\"a\":null}"))
                .containsExactly(
                        "1: 1.10",
                        "3: is not valid JSON: {\"a\":\"cut",
                        "4: is not a JSON object: 7",
                        "5: has the member \"A\" twice: {\"a\":1,\"A\":2}",
                        "6: ~|[1, {}]");
    }

    @Test
    void jsonObjectsMaySpanLinesOrShareOne() throws IOException {
        assertThat(rows("a.json", "{\n  \"a\": 1\n}\n{\"a\":2}{\"a\":3}")).containsExactly("1: 1", "4: 2", "4: 3");
    }

    @Test
    void aJsonArrayGoesOnAfterABrokenElementButMustEnd() throws IOException {
        assertThat(rows("a.json", "[{\"a\":1},\n{\"a\":},\n{\"a\":3}]"))
                .containsExactly("1: 1", "2: is not valid JSON: {\"a\":}", "3: 3");
        assertThatThrownBy(() -> rows("a.json", "[{\"a\":1},")).hasMessageContaining("may be cut short");
    }
}

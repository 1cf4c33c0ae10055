package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.SqlGuard;
import dev.loadproof.files.FileTable;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages good inputs at random. Each must end in a result or in one of our own errors. bench/run fuzz is the long form. */
class ParserFuzzTest {
    private static final long SEED = Long.getLong("loadproof.fuzz.seed", 1);
    private static final int ROUNDS = Integer.getInteger("loadproof.fuzz.rounds", 40);
    private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("loadproof.fuzz.seconds", 300));

    /** Texts are parsed much faster than files are read. */
    private static final int TEXTS_PER_ROUND = 5;

    private static final List<String> PIECES = List.of(
            "\"", "\"\"", "'", "''", "`", "\\", "\\N", "\\\"", ",", ";", "\t", "|", " ", "\n", "\r\n", "\r", "\0",
            "\u001a", "\uFEFF", "é", "\u0085", "{", "}", "[", "]", "(", ")", ":", "::", ".", "-", "+", "/", "@", "*",
            "?", "$", "$a$", "--", "/*", "*/", "{}", "#", "sep=", "0", "9", "00", "1e999", "1e-400", "NaN", "null",
            "true", "24:00", "+18:00", "-15:59", "T", "Z", "\\ud800", "select ", " from ", "with ");

    private static final List<String> CSV = List.of(
            "id,name,total\n1,\"a \"\"b\"\"\",1.50\n2,,-0.25\n3,\"\",1e3\n",
            "Sales report\r\n\r\nid;total;paid\r\n1;1.234,50;true\r\n2;(7,5);FALSE\r\n",
            "1\ta\\tb\t{1,2}\n2\t\\N\t[{\"a\":1}]\n",
            "word\nx\n\ny\n",
            "day,clock\n2026-02-28,10:00:00.5\n0001-01-01,23:59:59.123456789\n",
            "at,since\n2026-03-01T06:00:00.25+01:00,13/04/2025 1:30 pm\n9999-12-31 23:59:59Z,\"Mon, 3 Feb 2025\"\n");

    private static final List<String> JSON = List.of(
            "{\"id\":1,\"name\":\"a\\\"\\u00e9\",\"total\":1.50}\n{\"id\":2,\"name\":null,\"total\":[{\"a\":{}}]}\n",
            "[\n{\"day\":\"2026-02-28\",\"ok\":true},\n{\"day\":\"2026-03-01 06:00:00\",\"ok\":false}\n]");

    private static final List<Map<String, Object>> OPTIONS = List.of(
            Map.of(),
            Map.of(),
            Map.of("header", false),
            Map.of("escape", "backslash"),
            Map.of("escape", "spark", "header", true),
            Map.of("skip-rows", 1));

    private static final List<String> TYPES = List.of(
            "VARCHAR",
            "BIGINT",
            "DECIMAL(9,2)",
            "DOUBLE",
            "BOOLEAN",
            "DATE",
            "TIMESTAMP_NS",
            "TIME",
            "JSON",
            "STRUCT(a INTEGER, b DATE)[]");

    private final Random random = new Random(SEED);

    @TempDir
    Path folder;

    @Test
    void csv() throws IOException {
        fuzzFiles("a.csv", CSV);
    }

    @Test
    void json() throws IOException {
        fuzzFiles("a.json", JSON);
    }

    @Test
    void references() {
        fuzzTexts(
                List.of(
                        "wh:db.sales.ord*",
                        "wh:\"a.b\".\"c\"\"d\"@2026-03-01T06:00:00Z",
                        "wh:t@before:7",
                        "exports/*.csv"),
                text -> {
                    if (Reference.parse(text) instanceof TableReference table) {
                        assertThat(table.mayName(table)).isTrue();
                        assertThat(TableReference.parse(table.toString())).isEqualTo(table);
                    }
                });
    }

    @Test
    void sql() {
        List<String> samples = List.of(
                "status <> 'dra''ft' AND \"a b\" IN (1, 2.5e3) OR upper({}) LIKE E'a\\'%' -- why",
                "with q as (select a[1], b:c.d::text from s.t join u on x = y) select * from q order by 1 desc",
                "cast(substring(a from 1 for 2) as timestamp with time zone) is not distinct from b");
        fuzzTexts(samples, text -> SqlGuard.checkQuery("select", text));
        fuzzTexts(samples, text -> SqlGuard.checkExpression("where", text));
        fuzzTexts(
                samples,
                text -> assertThat(SqlText.filledIn(text, "x").equals(text)).isEqualTo(!SqlText.hasPlaceholder(text)));
    }

    private void fuzzTexts(List<String> samples, Consumer<String> parser) {
        for (int round = 0; round < TEXTS_PER_ROUND * ROUNDS; round++) {
            String text = damaged(any(samples));
            check(text, () -> unlessRefused(() -> parser.accept(text)));
        }
    }

    /** What we accept, DuckDB must read without an error of its own, and as the same number of rows. */
    private void fuzzFiles(String name, List<String> samples) throws IOException {
        try (Warehouses warehouses = Warehouses.forReading(List.of())) {
            for (int round = 0; round < ROUNDS; round++) {
                String text = damaged(any(samples));
                Path file =
                        Files.write(folder.resolve(name), text.getBytes(random.nextInt(8) == 0 ? ISO_8859_1 : UTF_8));
                Map<String, Object> options = any(OPTIONS);
                String type = random.nextBoolean() ? null : any(TYPES);
                check(options + " " + type + " " + text, () -> {
                    try (Session session = warehouses.scratch().read()) {
                        read(session, file, CsvOptions.read(Setting.of("", "csv", options)), type);
                    }
                });
            }
        }
    }

    private static void read(Session session, Path file, CsvOptions options, String type) {
        unlessRefused(() -> {
            try (FileTable table = FileTable.open(session, List.of(file), options)) {
                Relation rows = table.facing(
                        type == null
                                ? table.columnsToCreate(name -> true)
                                : table.names().stream()
                                        .map(name -> new Column(name, NeutralTypes.parse(type), true))
                                        .toList());
                String everyValue = "SELECT count(*), max(hash(COLUMNS(*))) FROM " + rows.from();
                assertThatCode(() -> assertThat(session.<Long>one(everyValue, row -> row.getLong(1)))
                                .isEqualTo(table.rowsIn(file)))
                        .doesNotThrowAnyException();
            }
        });
    }

    private static void unlessRefused(Runnable parse) {
        try {
            parse.run();
        } catch (LoadproofException e) {
            assertThat(e.message()).isNotBlank().doesNotContain("Exception");
        }
    }

    private void check(String input, Runnable parse) {
        assertThatCode(() -> assertTimeoutPreemptively(LIMIT, parse::run))
                .as(
                        "seed %d, %d characters: %s",
                        SEED, input.length(), Json.write(StringUtils.abbreviateMiddle(input, "…", 300)))
                .doesNotThrowAnyException();
    }

    private String damaged(String sample) {
        StringBuilder text = new StringBuilder(sample);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int start = random.nextInt(text.length() + 1);
            int end = Math.min(text.length(), start + random.nextInt(4));
            String piece = random.nextBoolean() ? any(PIECES) : text.substring(start, end);
            // A long run finds deep recursion, and patterns that take quadratic time.
            int times = random.nextInt(20) == 0 ? 30_000 : random.nextInt(3);
            text.replace(
                    start,
                    random.nextInt(20) == 0 ? text.length() : random.nextBoolean() ? end : start,
                    piece.repeat(times));
        }
        return text.toString();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresDialectTest extends DialectContract {
    @Override
    TestDatabase engine() {
        return TestDatabase.POSTGRES;
    }

    @Test
    void arraysAndCompositesMatchTheirOwnLiteralsInACsvFile() throws IOException {
        sql(
                "CREATE TYPE priced AS (unit text, amount numeric)",
                "CREATE TABLE a AS SELECT 1 AS id, '{a,\"b c\"}'::text[] AS words, '{}'::int[] AS none, ROW('NOK', 12.5)::priced AS price");
        String csv = "id,words,none,price\n1,\"{a,\"\"b c\"\"}\",{},\"(NOK,12.5)\"\n";
        Path same = Files.writeString(folder.resolve("same.csv"), csv);
        Path other = Files.writeString(folder.resolve("other.csv"), csv.replace("b c", "b,c"));

        assertThat(rig.compare("wh:a", same.toString(), "").verdict()).isEqualTo("MATCH");
        assertThat(rig.compare("wh:a", other.toString(), "").verdict()).isEqualTo("MISMATCH");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            csv   | during,moments\\n"[""2025-01-01 05:45:00.5+05:45"",)","{""2024-12-31 20:30:00-03:30"",NULL}"
            jsonl | {"during": "[\\"2025-01-01 05:45:00.5+05:45\\",)", "moments": ["2024-12-31T20:30:00-03:30", null]}
            """)
    void instantsWithinRangesAndArraysMatchAnExportFromAnyZone(String format, String text) {
        sql(
                "CREATE TABLE a AS SELECT '[2025-01-01 00:00:00.5Z,)'::tstzrange AS during, '{2025-01-01 00:00Z,NULL}'::timestamptz[] AS moments");
        String export = text.replace("\\n", "\n") + "\n";
        Map.of(
                        export,
                        "MATCH",
                        export.replace("+05:45", "+05:30"),
                        "MISMATCH",
                        export.replace("-03:30", "-03"),
                        "MISMATCH")
                .forEach((content, verdict) -> {
                    Path file = folder.resolve("export." + format);
                    Failable.run(() -> Files.writeString(file, content));
                    assertThat(rig.compare("wh:a", file.toString(), "").verdict())
                            .as(content)
                            .isEqualTo(verdict);
                });
    }

    @Test
    void aTimeLimitStopsTheQueryInTheServer() {
        sql("CREATE TABLE a AS SELECT 1 AS id", "CREATE OR REPLACE VIEW slow AS SELECT 1 AS id FROM pg_sleep(600)");
        assertThat(rig.compare("wh:a", "wh:slow", "{time-limit: 300ms}").error())
                .contains("time limit");
        await().until(() -> Databases.query(url, "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                .isEmpty());
    }

    @Test
    void readsInAReadOnlyTransactionUnderTheRunsName() {
        sql(
                "CREATE TABLE a AS SELECT 'on' AS read_only, true AS named",
                "CREATE OR REPLACE VIEW self AS SELECT current_setting('transaction_read_only') AS read_only, current_setting('application_name') ~ '^loadproof [0-9a-f-]{36}$' AS named");
        assertThat(rig.compare("wh:a", "wh:self", "").verdict()).isEqualTo("MATCH");
    }

    @Test
    void equalOidsProveNothingOfLargeObjects() {
        List<String> urls = List.of(TestPostgres.newDatabase(), TestPostgres.newDatabase());
        urls.forEach(own -> Databases.execute(
                own, "CREATE TABLE t AS SELECT 1 AS id, lo_from_bytea(4242, current_database()::text::bytea) AS body"));
        Rig both = new Rig(Map.of("one", urls.get(0), "other", urls.get(1)));

        assertThat(Stream.of("", "{exclude: body}", "{normalize: {column: body, sql: 'lo_get({})'}}")
                        .map(options ->
                                both.compare("one:t", "other:t", options).verdict()))
                .containsExactly("UNPROVEN", "MATCH", "MISMATCH");
    }

    @Test
    void nativeHashesAreRefusedAcrossEngines() {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        Databases.execute(duck, "CREATE TABLE b (id int)");
        sql("CREATE TABLE a (id int)");
        assertThat(new Rig(Map.of("wh", url, "duck", duck))
                        .compare("wh:a", "duck:b", "{strategy: native}")
                        .error())
                .contains("native strategy cannot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "portable", "streamed"})
    void datesBeforeOurEraAndInfiniteOnesAreSpelledAsInDuckDb(String strategy) {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        String rows =
                "INSERT INTO a VALUES (1, '0001-12-31%1$s', '0001-12-31%2$s'), (2, '0044-03-15%1$s', '0044-03-15%2$s'), (3, '0001-01-01', '0001-01-01 00:00:00'), (4, '-infinity', '-infinity'), (5, 'infinity', 'infinity')";
        String table = "CREATE TABLE a (id int, d date, t timestamp)";
        sql(table, rows.formatted(" BC", " 23:59:59.5 BC"));
        Databases.execute(duck, table, rows.formatted(" (BC)", " (BC) 23:59:59.5"));
        Rig both = new Rig(Map.of("wh", url, "duck", duck));
        Compared result = both.compare("wh:a", "duck:a", "{strategy: " + strategy + "}");
        assertThat(counts(result)).startsWith("MATCH");
        assertThat(result.neededTheDiff()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "portable", "streamed"})
    void countsMoreDifferencesAcrossEnginesThanFitInMemory(String strategy) {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        String rows =
                "CREATE TABLE a AS SELECT CAST(n AS int) AS id, repeat('%s', 200) AS v FROM generate_series(%d, %d) AS numbers (n)";
        sql(rows.formatted("a", 1, 40_000));
        Databases.execute(duck, rows.formatted("b", 3, 40_005));
        Compared result = new Rig(Map.of("wh", url, "duck", duck))
                .compare("wh:a", "duck:a", "{key: id, strategy: " + strategy + "}");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~39998 +5 -2");
    }
}

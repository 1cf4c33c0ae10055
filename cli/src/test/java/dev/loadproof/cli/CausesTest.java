package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Cause;
import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.testkit.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants each cause in the nycflights13 tables, a table for each, and sweeps them all at once. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CausesTest {

    /** A column as the source has it, and as the target does. */
    private record Planted(String name, String table, String source, String target, String finding) {}

    private static final Map<String, String> KEYS =
            Map.of("airports", "faa", "planes", "tailnum", "weather", "origin || time_hour");
    private static final String NOISE = "CAST(hash(id) % 1000 AS INTEGER)";

    private static final List<Planted> EXCUSABLE = List.of(
            new Planted("emptied", "airports", "tzone", "coalesce(v, '')", "NULL_VS_EMPTY: NULL became ''"),
            new Planted("padded", "planes", "model", "rpad(v, 20, ' ')", "WHITESPACE: trailing whitespace added"),
            new Planted("spaced", "airports", "name", "replace(v, ' ', '  ')", "WHITESPACE: only whitespace differs"),
            new Planted("shouted", "airports", "name", "upper(v)", "LETTER_CASE: turned to upper case"),
            new Planted("cut", "airports", "name", "left(v, 17)", "TRUNCATED: cut at 17 characters"),
            new Planted("unpadded", "airports", "faa", "ltrim(v, '0')", "LEADING_ZEROS: leading zeros dropped"),
            new Planted("rounded", "weather", "temp", "round(v, 1)", "ROUNDED: rounded to 1 place"),
            new Planted(
                    "narrowed",
                    "airports",
                    "lat",
                    "CAST(CAST(v AS FLOAT) AS DOUBLE)",
                    "ROUNDED: rounded to a 4-byte float"),
            new Planted("cents", "weather", "humid", "v * 100", "SCALED: 100 times the source"),
            new Planted("thousands", "airports", "alt", "v * 1000", "SCALED: 1000 times the source"),
            new Planted("metres", "weather", "visib", "v * 1609.344", "SCALED: 1609.34 times the source"),
            new Planted("india", "weather", "time_hour", "v + INTERVAL 330 MINUTE", "TIME_SHIFT: shifted by +05:30"),
            new Planted(
                    "yesterday", "weather", "make_date(year, month, day)", "v - 1", "TIME_SHIFT: shifted by -1 day"),
            new Planted(
                    "seconds",
                    "weather",
                    "time_hour + to_microseconds(CAST(temp * 9973 AS BIGINT))",
                    "date_trunc('second', v)",
                    "TIME_PRECISION: cut to whole seconds"),
            new Planted("renamed", "planes", "manufacturer", "replace(v, 'AIRBUS INDUSTRIE', 'EADS')", "null: null"));

    private static final List<Planted> OTHERS = List.of(
            new Planted("nulled", "planes", "seats", "CASE WHEN v < 300 THEN v END", "BECAME_NULL: became NULL"),
            new Planted(
                    "garbled",
                    "airports",
                    "replace(name, 'Regional', 'Régional')",
                    "replace(v, 'é', 'Ã©')",
                    "ENCODING: UTF-8 read as Latin-1"),
            new Planted(
                    "swapped",
                    "weather",
                    "make_date(year, month, day)",
                    "CASE WHEN day(v) <= 12 THEN make_date(year(v), day(v), month(v)) ELSE v END",
                    "DAY_MONTH_SWAPPED: day and month swapped"),
            new Planted(
                    "local",
                    "weather",
                    "timezone('UTC', time_hour)",
                    "timezone('America/New_York', timezone('UTC', v))",
                    "TIME_SHIFT: shifted by -05:00 or -04:00, following daylight saving time"),
            new Planted("random_text", "airports", "name", "md5(v)", "null: null"),
            new Planted(
                    "random_letter",
                    "planes",
                    "model",
                    "left(v, length(v) - 1) || chr(97 + " + NOISE + " % 26)",
                    "null: null"),
            new Planted("random_integer", "planes", "seats", "v + 1 + " + NOISE + " % 9", "null: null"),
            new Planted("random_float", "weather", "temp", "v + " + NOISE + " / 1e5", "null: null"),
            new Planted("random_factor", "weather", "temp", "v * pow(10, 1 + " + NOISE + " % 3)", "null: null"),
            new Planted("random_hours", "weather", "time_hour", "v + to_hours(1 + " + NOISE + " % 2)", "null: null"),
            new Planted(
                    "half_and_half",
                    "airports",
                    "name",
                    "CASE WHEN " + NOISE + " < 500 THEN upper(v) ELSE v || ' ' END",
                    "null: null"));

    private Workspace work;
    private Run sweep;

    @BeforeAll
    void plant(@TempDir Path folder) {
        Path data = Needs.sharedData().resolve("nycflights13");
        work = new Workspace(folder);
        List<String> statements =
                new ArrayList<>(List.of("SET TimeZone = 'UTC'", "CREATE SCHEMA a", "CREATE SCHEMA b"));
        KEYS.keySet()
                .forEach(table ->
                        statements.add("CREATE TABLE %s AS FROM read_csv('%s', sample_size = -1, nullstr = 'NA')"
                                .formatted(table, data.resolve(table + ".csv"))));
        planted()
                .forEach(damage -> statements.add("""
                CREATE TABLE a.%1$s AS SELECT %2$s AS id, %3$s AS v FROM %4$s%6$s;
                CREATE TABLE b.%1$s AS SELECT id, %5$s AS v FROM a.%1$s""".formatted(
                                damage.name,
                                KEYS.get(damage.table),
                                damage.source,
                                damage.table,
                                damage.target,
                                damage.table.equals("weather") ? " WHERE origin = 'JFK' AND hour % 3 = 0" : "")));
        work.sql(statements.toArray(String[]::new));
        sweep = work.json("compare", "wh:a.*", "wh:b.*", "--key", "id", "--max-differences", "5")
                .run();
    }

    private static Stream<Planted> planted() {
        return Stream.concat(EXCUSABLE.stream(), OTHERS.stream());
    }

    private Result resultOf(Planted damage) {
        return sweep.listedResults().stream()
                .filter(result -> result.target().equals("wh:b." + damage.name))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @MethodSource("planted")
    void namesTheCauseWithItsMeasureAndNoneForRandomDamage(Planted damage) {
        assertThat(resultOf(damage).columns())
                .extracting(column -> column.cause() + ": " + column.detail())
                .containsExactly(damage.finding);
    }

    @Test
    void groupsARunsMismatchesByCause() {
        assertThat(sweep.causes())
                .extracting(CauseGroup::cause)
                .containsAll(Stream.of(Cause.values()).map(Cause::name).toList());
        assertThat(sweep.causes())
                .filteredOn(group -> group.cause().equals("TIME_SHIFT"))
                .singleElement()
                .satisfies(group -> assertThat(group.members())
                        .extracting(CauseGroup.Member::target)
                        .containsExactly("wh:b.india", "wh:b.local", "wh:b.yesterday"));
    }

    @Test
    void pastingASuggestedRuleExcusesTheMismatch() {
        String tables = EXCUSABLE.stream()
                .map(damage -> (damage.name + ":\n"
                                + String.join("\n", resultOf(damage).suggestedRules())
                                        .indent(2))
                        .indent(6))
                .collect(joining());
        String config = work.file(
                "rules.yml", """
                pairs:
                  p:
                    source: "wh:a.*"
                    target: "wh:b.*"
                    key: [id]
                    exclude-tables: %s
                    tables:
                %s""".formatted(OTHERS.stream().map(Planted::name).toList(), tables));

        assertThat(work.json("compare", "--pair", "p", "--config", config).run().results())
                .hasSameSizeAs(EXCUSABLE)
                .allSatisfy(result -> assertThat(result.verdict())
                        .as("%s%n%s", result, tables)
                        .isEqualTo("MATCH"));
        assertThat(OTHERS)
                .allSatisfy(
                        damage -> assertThat(resultOf(damage).suggestedRules()).isEmpty());
    }

    @Test
    void theSqlToPasteShowsBothSidesOfEveryChangedRow() {
        planted()
                .map(this::resultOf)
                .forEach(result -> assertThat(work.query(result.sql().get(0)))
                        .as(result.target())
                        .hasSize((int) (2 * result.rows().changed())));
    }

    @Test
    void acrossConnectionsTheSqlNamesTheListedRowsOnEachSide() {
        String other = "jdbc:duckdb:" + work.folder().resolve("other.duckdb");
        work.sql("CREATE TABLE people AS FROM (VALUES ('O''Hare', 1), (NULL, 2), ('same', 3)) t(\"the name\", n)");
        Workspace.execute(
                other,
                "CREATE TABLE people AS FROM (VALUES ('O''Hare', 7), (NULL, 8), ('same', 3)) t(\"the name\", n)");

        List<String> sql = work.json(
                        "compare", "wh:people", "other:people", "--key", "the name", "--connection", "other=" + other)
                .only()
                .sql();

        assertThat(sql).hasSize(2);
        assertThat(sql.get(1)).startsWith("-- On other");
        assertThat(work.query(sql.get(0))).containsExactlyInAnyOrder("O'Hare", null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT * FROM weather WHERE CAST(timezone('UTC', time_hour) AS DATE) <> '2013-03-01' | all 72 missing rows have time_hour on 2013-03-01
            SELECT * FROM weather WHERE NOT (origin = 'LGA' AND hash(time_hour) % 9 = 0)         | missing rows have origin 'LGA'
            FROM weather UNION ALL FROM weather WHERE month = 2                                  | all 2,010 duplicate rows have month 2
            FROM weather UNION ALL FROM weather                                                  | every row of wh:main.weather is there twice
            SELECT * FROM weather WHERE hash(origin, time_hour) % 50 <> 0                        |
            """)
    void saysWhereWholeRowsConcentrateAndNothingOfWhatAllRowsShare(String target, String expected) {
        work.sql("CREATE OR REPLACE TABLE damaged AS " + target);

        List<String> patterns = work.json(
                        "compare", "wh:weather", "wh:damaged", "--key", "origin,time_hour", "--max-differences", "1")
                .only()
                .patterns();

        if (expected == null) {
            assertThat(patterns).isEmpty();
        } else {
            assertThat(patterns.get(0)).endsWith(expected);
        }
        assertThat(patterns).noneMatch(pattern -> pattern.contains("year"));
    }

    @Test
    void namesTheFileThatIsThereTwiceOrMissing() {
        for (int part = 6; part <= 8; part++) {
            work.file("parts/orders_" + part + ".csv", "id,item\n1%1$d,tea\n2%1$d,jam\n3%1$d,oil\n".formatted(part));
        }
        work.sql("CREATE TABLE orders AS FROM read_csv(['%1$s/orders_6.csv', '%1$s/orders_7.csv', '%1$s/orders_7.csv'])"
                .formatted(work.folder().resolve("parts")));

        assertThat(work.json("compare", work.folder().resolve("parts").toString(), "wh:orders")
                        .only()
                        .patterns())
                .containsExactly("every row of orders_8.csv is missing", "every row of orders_7.csv is there twice");
    }

    @Test
    void namesAMissingRangeOfKeys() {
        work.sql(
                "CREATE TABLE whole AS SELECT n AS id FROM range(100) r(n)",
                "CREATE TABLE holed AS FROM whole WHERE id NOT BETWEEN 41 AND 52");

        assertThat(work.json("compare", "wh:whole", "wh:holed", "--key", "id")
                        .only()
                        .patterns())
                .containsExactly("all 12 missing rows have id from 41 to 52");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask: [email, team]", "max-differences: 0"})
    void hiddenValuesAreInNoPatternRuleOrSql(String option) {
        work.sql(
                "CREATE OR REPLACE TABLE staff AS SELECT 'secret' || n AS email, 'secret' || n // 10 AS team FROM range(100) r(n)");
        String csv = work.folder().resolve("staff.csv").toString();
        work.sql(
                "COPY (SELECT email, replace(team, 'secret7', 'secret-new') AS team FROM staff WHERE team <> 'secret3') TO '"
                        + csv + "'");
        String config = work.file(
                "hidden.yml",
                "pairs: {p: {source: 'wh:staff', target: '%s', key: [email], %s}}".formatted(csv, option));

        Outcome outcome = work.json("compare", "--pair", "p", "--config", config);

        assertThat(outcome.only().rows())
                .extracting(Result.Rows::changed, Result.Rows::removed)
                .containsExactly(10L, 10L);
        assertThat(outcome.out()).doesNotContain("secret");
    }
}

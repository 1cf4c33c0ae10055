package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Counts;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.Needs;
import dev.loadproof.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the diff says of whole rows: where they concentrate, and the SQL that shows them. */
class RowPatternsTest {
    @TempDir
    Path folder;

    private String url;
    private Rig rig;

    @BeforeEach
    void startEmpty() {
        url = TestDatabase.DUCKDB.newDatabase(folder);
        rig = new Rig(Map.of("wh", url));
    }

    @Test
    void acrossConnectionsTheSqlNamesTheListedRowsOnEachSide() {
        String other = "jdbc:duckdb:" + folder.resolve("other.duckdb");
        Databases.execute(
                url, "CREATE TABLE people AS FROM (VALUES ('O''Hare', 1), (NULL, 2), ('same', 3)) t(\"the name\", n)");
        Databases.execute(
                other,
                "CREATE TABLE people AS FROM (VALUES ('O''Hare', 7), (NULL, 8), ('same', 3)) t(\"the name\", n)");

        List<String> sql = new Rig(Map.of("wh", url, "other", other))
                .compare("wh:people", "other:people", "{key: the name}")
                .values()
                .sql();

        assertThat(sql).hasSize(2);
        assertThat(sql.get(1)).startsWith("-- On other");
        assertThat(Databases.query(url, sql.get(0))).containsExactlyInAnyOrder("O'Hare", null);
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
        Databases.execute(
                url,
                "SET TimeZone = 'UTC'",
                "CREATE TABLE weather AS FROM read_csv('%s', sample_size = -1, nullstr = 'NA')"
                        .formatted(Needs.sharedData().resolve("nycflights13/weather.csv")),
                "CREATE TABLE damaged AS " + target);

        List<String> patterns = rig.compare(
                        "wh:weather", "wh:damaged", "{key: [origin, time_hour], max-differences: 1}")
                .values()
                .patterns();

        if (expected == null) {
            assertThat(patterns).isEmpty();
        } else {
            assertThat(patterns.get(0)).endsWith(expected);
        }
        assertThat(patterns).noneMatch(pattern -> pattern.contains("year"));
    }

    @Test
    void namesTheFileThatIsThereTwiceOrMissing() throws IOException {
        Files.createDirectory(folder.resolve("parts"));
        for (int part = 6; part <= 8; part++) {
            Files.writeString(
                    folder.resolve("parts/orders_" + part + ".csv"),
                    "id,item\n1%1$d,tea\n2%1$d,jam\n3%1$d,oil\n".formatted(part));
        }
        Databases.execute(
                url,
                "CREATE TABLE orders AS FROM read_csv(['%1$s/orders_6.csv', '%1$s/orders_7.csv', '%1$s/orders_7.csv'])"
                        .formatted(folder.resolve("parts")));

        assertThat(rig.compare(folder.resolve("parts").toString(), "wh:orders", "")
                        .values()
                        .patterns())
                .containsExactly("every row of orders_8.csv is missing", "every row of orders_7.csv is there twice");
    }

    @Test
    void namesAMissingRangeOfKeys() {
        Databases.execute(
                url,
                "CREATE TABLE whole AS SELECT n AS id FROM range(100) r(n)",
                "CREATE TABLE holed AS FROM whole WHERE id NOT BETWEEN 41 AND 52");

        assertThat(rig.compare("wh:whole", "wh:holed", "{key: id}").values().patterns())
                .containsExactly("all 12 missing rows have id from 41 to 52");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask: [email, team]", "max-differences: 0"})
    void hiddenValuesAreInNoPatternRuleOrSql(String option) {
        Databases.execute(
                url,
                "CREATE OR REPLACE TABLE staff AS SELECT 'secret' || n AS email, 'secret' || n // 10 AS team FROM range(100) r(n)");
        String csv = folder.resolve("staff.csv").toString();
        Databases.execute(
                url,
                "COPY (SELECT email, replace(team, 'secret7', 'secret-new') AS team FROM staff WHERE team <> 'secret3') TO '"
                        + csv + "'");
        Compared result = rig.compare("wh:staff", csv, "{key: email, " + option + "}");
        assertThat(result.rows()).extracting(Counts::changed, Counts::removed).containsExactly(10L, 10L);
        assertThat(result.toString()).doesNotContain("secret");
    }
}

package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Whatever is suggested is pasted and run: it must end the differences, and make none. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SuggestionsTest {
    private static final String HOUR = " + INTERVAL '1 hour'";

    /** The target's select list, the options, the patterns, and the verdict once the suggestions are pasted, if there are any. */
    private record Damage(String name, String select, String options, String pattern, String pasted) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final List<Damage> DAMAGES = List.of(
            new Damage(
                    "late",
                    "id, CASE WHEN id >= 900 THEN seen" + HOUR + " ELSE seen END AS seen, region, name, n",
                    "key: id",
                    "column seen: shifted by +01:00 only in rows from 2025-02-07 on (seen from 2025-02-07 12:00:00 on)",
                    "none"),
            new Damage(
                    "regional",
                    "id, seen, region, name, CASE WHEN region = 'r1' THEN n * 100 ELSE n END AS n",
                    "key: id",
                    "",
                    "none"),
            new Damage("scaled", "id, seen, region, name, n * 100 AS n", "key: id", "", "MATCH"),
            new Damage(
                    "shouted",
                    "id, seen, region, CASE WHEN region = 'r2' THEN upper(name) ELSE name END AS name, n",
                    "key: id",
                    "column name: turned to upper case only in rows that have region 'r2'",
                    "MATCH"),
            new Damage(
                    "cut",
                    "id, seen, region, CASE WHEN id BETWEEN 100 AND 199 THEN left(name, 6) ELSE name END AS name, n",
                    "{key: id, exclude: seen}",
                    "column name: cut at 6 characters only in rows with id from 100 to 199",
                    "MATCH"),
            new Damage("thin", "id, seen, region, name || chr(8201) AS name, n", "key: id", "", "none"),
            new Damage(
                    "ruled",
                    "id, seen, region, upper(name) || ' ' AS name, n",
                    "{key: id, normalize: [{column: name, sql: 'trim({})'}]}",
                    "",
                    "none"),
            new Damage(
                    "renamed",
                    "id, seen, name AS title, region AS area, n",
                    "key: id",
                    "column region seems to be renamed: the target's area holds the same values; column name seems to be renamed: the target's title holds the same values",
                    "MATCH"),
            new Damage(
                    "rekeyed",
                    "id AS pk, seen, region, name, n",
                    "key: []",
                    "column id seems to be renamed: the target's pk holds the same values",
                    "MATCH"),
            new Damage("replaced", "id, seen, region, 'x' AS other, n", "key: id", "", "none"),
            new Damage(
                    "keyed",
                    "id, seen" + HOUR + " AS seen, region, name, n",
                    "key: seen",
                    "column seen is shifted by +01:00, so rows miss their partners (TIME_SHIFT)",
                    "MATCH"),
            new Damage(
                    "apart",
                    "id, seen" + HOUR + " AS seen, region, name, n",
                    "key: [id, seen]",
                    "column seen is shifted by +01:00, so rows miss their partners (TIME_SHIFT)",
                    "MATCH"));

    private Rig rig;

    @BeforeAll
    void damage(@TempDir Path folder) {
        Map<String, String> urls =
                Map.of("duck", TestDatabase.DUCKDB.newDatabase(folder), "pg", TestPostgres.newDatabase());
        for (String url : urls.values()) {
            Databases.execute(url, """
        CREATE TABLE a AS SELECT i AS id, TIMESTAMP '2025-01-01 00:00:00' + i * INTERVAL '1 hour' AS seen, 'r' || i % 4 AS region,
          'name ' || i AS name, nullif(i % 7, 6) AS n FROM generate_series(0, 999) g(i)""");
            DAMAGES.forEach(damage ->
                    Databases.execute(url, "CREATE TABLE " + damage.name + " AS SELECT " + damage.select + " FROM a"));
        }
        rig = new Rig(urls);
    }

    /** Small tables in one warehouse are explained from their rows; show-sql has the warehouses asked. */
    static Stream<Arguments> cases() {
        return DAMAGES.stream()
                .flatMap(damage -> Stream.of(Arguments.of(damage, "duck", false), Arguments.of(damage, "pg", true)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aSuggestionDoesNoHarm(Damage damage, String source, boolean inWarehouse) {
        Map<String, Object> options = new Yaml().load(damage.options);
        options.put("show-sql", inWarehouse);
        Function<String, Compared> compare =
                more -> rig.compare(source + ":a", "duck:" + damage.name, new Yaml().dumpAsMap(options) + more);
        Compared result = compare.apply("");
        assertThat(String.join("; ", result.values().patterns())).isEqualTo(damage.pattern);
        List<String> rules = result.values().suggestedRules();
        assertThat(
                        rules.isEmpty()
                                ? "none"
                                : compare.apply(String.join("\n", rules)).verdict())
                .as("%s", rules)
                .isEqualTo(damage.pasted);
    }

    @Test
    void aShiftedKeyIsTheCauseInEveryOtherColumn() {
        assertThat(rig.compare("duck:a", "duck:keyed", "key: seen").columns())
                .hasSize(4)
                .extracting(ChangedColumn::cause)
                .containsOnly(Cause.TIME_SHIFT);
    }
}

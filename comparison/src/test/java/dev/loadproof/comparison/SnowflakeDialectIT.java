package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnowflakeDialectIT extends DialectContract {
    @Override
    TestDatabase engine() {
        return new TestSnowflake();
    }

    @Override
    TestDatabase other() {
        return TestDatabase.DUCKDB;
    }
    /** Snowflake has no portable form of floats, which some cases have. */
    @Override
    String[] strategies(String first) {
        return new String[] {first, "streamed"};
    }

    @Test
    void comparesItsOwnTypesWithAnotherEngine() {
        String duck = TestDatabase.DUCKDB.newDatabase(folder);
        Rig both = new Rig(Map.of("wh", url, "duck", duck));
        sql(
                "CREATE TABLE a (id int, ntz timestamp_ntz, ltz timestamp_ltz, tz timestamp_tz, n number(38,0), f float, v variant, g geography, raw_bytes binary)",
                "INSERT INTO a SELECT 1, '2026-03-01 06:00:00.000000001', '2026-03-01 06:00:00.000000001+00:00', '2026-03-01 11:30:00+05:30', 99999999999999999999999999999999999999, '0.30000000000000004', parse_json('{\"b\": 1, \"a\": [null]}'), to_geography('POINT(1 2)'), to_binary('00ff', 'HEX')");
        Databases.execute(
                duck,
                "CREATE TABLE b AS SELECT 1 AS id, TIMESTAMP_NS '2026-03-01 06:00:00.000000001' AS ntz, ntz AS ltz, TIMESTAMPTZ '2026-03-01 06:00:00+00' AS tz, CAST(repeat('9', 38) AS DECIMAL(38,0)) AS n, CAST('0.30000000000000004' AS DOUBLE) AS f, JSON '{\"a\":[null],\"b\":1.0}' AS v, 'POINT(1 2)' AS g, unhex('00ff') AS raw_bytes");
        for (String options : List.of(
                "{key: id, schema: lenient}", "{key: id, schema: lenient, exclude: [f, v], strategy: portable}")) {
            Compared result = both.compare("wh:a", "duck:b", options);
            assertThat(counts(result)).as("%s", result).startsWith("MATCH");
            assertThat(result.neededTheDiff()).isFalse();
        }
        Databases.execute(duck, "UPDATE b SET ntz = '2026-03-01 06:00:00.000000002', f = 0.3");
        assertThat(both.compare("wh:a", "duck:b", "{key: id}").columns())
                .extracting(ChangedColumn::name)
                .containsExactly("NTZ", "F");
    }

    @Test
    void comparesVectorsAndDecimalFloatsByValue() {
        sql(
                "CREATE TABLE a (id int, v vector(int, 2), d decfloat)",
                "CREATE TABLE b (id int, v vector(int, 2), d number(38,9))");
        List<String> numbers =
                List.of("1.5|1.50", "-1.5e-7|-0.00000015", "1.23e25|12300000000000000000000000", "0|0", "100|100");
        for (int side = 0; side < 2; side++) {
            int part = side;
            sql(IntStream.range(0, numbers.size())
                    .mapToObj(i -> "SELECT %d, CAST(CAST(parse_json('[1,2]') AS array) AS vector(int, 2)), '%s'"
                            .formatted(i, numbers.get(i).split("[|]", -1)[part]))
                    .collect(joining(" UNION ALL ", "INSERT INTO " + (side == 0 ? "a " : "b "), "")));
        }
        Compared same = compare("{key: id, schema: lenient}");
        assertThat(counts(same)).as("%s", same).startsWith("MATCH");
        assertThat(same.neededTheDiff()).isFalse();
        sql("UPDATE b SET v = CAST(CAST(parse_json('[2,1]') AS array) AS vector(int, 2)), d = 1.51 WHERE id = 0");
        assertThat(compare("{key: id, schema: lenient}").columns())
                .extracting(ChangedColumn::name)
                .containsExactly("V", "D");
    }

    @Test
    void sumsTheWidestNumbersExactly() {
        String rows = "('%1$s', '%2$s.99'), ('%1$s', '%2$s.99'), ('-5', '-0.25'), ('0', '0'), "
                .formatted("9".repeat(38), "9".repeat(36));
        tables(
                "n number(38,0), m number(38,2)",
                rows + "('1', '0.01'), ('4', '0.04')",
                rows + "('2', '0.02'), ('3', '0.03')");
        assertThat(counts(compare("{levels: metrics}"))).startsWith("UNPROVEN");
        sql("UPDATE b SET m = 0.05 WHERE n = 3");
        assertThat(counts(compare("{levels: metrics}"))).startsWith("MISMATCH");
    }

    @Test
    void aCollationHidesNothing() {
        tables("id int, v varchar collate 'en-ci'", "(1,'Oslo')", "(1,'OSLO')");
        assertThat(counts(compare("{key: id}"))).isEqualTo("MISMATCH ok0 ~1 +0 -0");
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestMySql;
import dev.loadproof.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** MySQL's own server and driver, which describe and decode columns otherwise than MariaDB's. */
class MySqlLawsTest extends DamageLaw {
    @Override
    TestDatabase engine() {
        return new TestMySql();
    }

    @Test
    void whatPgloaderMakesOfATableMatchesIt() {
        String postgres = TestPostgres.newDatabase();
        sql(
                List.of(
                        "CREATE TABLE t (id int, d datetime(6), z timestamp(3), c time(6), e time(3), b bit(8), one bit(1))",
                        "INSERT INTO t VALUES (1, '2026-01-01 00:00:00.000001', from_unixtime(1.5), '01:00:00.000001', '25:30:00', b'101', 1), (2, NULL, NULL, '24:00:00', '-01:00:00.5', 0, 0)"));
        Databases.execute(
                postgres,
                "CREATE TABLE t (id int, d timestamp, z timestamptz(3), c time, e interval, b bit(8), one bit(1))",
                "INSERT INTO t VALUES (1, '2026-01-01 00:00:00.000001', to_timestamp(1.5), '01:00:00.000001', '25:30:00', '00000101', '1'), (2, NULL, NULL, '24:00:00', '-01:00:00.5', '00000000', '0')");
        Rig both = new Rig(Map.of("my", url, "pg", postgres));

        assertThat(List.of(both.compare("my:t", "pg:t", ""), both.compare("pg:t", "my:t", "")))
                .allSatisfy(
                        result -> assertThat(result.verdict()).as("%s", result).isEqualTo("MATCH"));
    }

    @Test
    void noLimitOrEncodingOfTheConnectionHidesADifference() {
        sql(List.of(
                "CREATE TABLE a.t AS SELECT 1 AS id, 'a' AS v UNION ALL SELECT 2, 'ж'",
                "CREATE TABLE b.t AS SELECT 1 AS id, 'a' AS v UNION ALL SELECT 2, 'я'"));

        assertThat(List.of(
                        "sessionVariables=sql_select_limit=1",
                        "maxRows=1",
                        "characterEncoding=latin1&characterSetResults=latin1"))
                .allSatisfy(setting -> assertThat(new Rig(Map.of("wh", url + "&" + setting))
                                .compare("wh:a.t", "wh:b.t", "")
                                .verdict())
                        .isEqualTo("MISMATCH"));
    }
}

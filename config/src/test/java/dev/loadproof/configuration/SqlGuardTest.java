package dev.loadproof.configuration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlGuardTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "status <> 'draft; select' AND (total >= 1.5e3 OR \"from\" IS NULL)",
                "load_day < date '2025-03-02'",
                "extract(year FROM day) IN (2025, 2026) AND a IS NOT DISTINCT FROM b",
                "upper(name) LIKE 'O''%' AND amount::decimal(10, 2) > -.5",
                "'{}' = a",
                "regexp_replace({}, '\\s+', ' ', 'g')",
                "substring(sku FROM 2 FOR 3) = 'a' AND position('x' IN sku) > 0",
                "CAST(seen AS timestamp with time zone) AT TIME ZONE 'UTC'",
                "count(DISTINCT sku) FILTER (WHERE total > 0)",
                "percentile_cont(0.5) WITHIN GROUP (ORDER BY total DESC)",
                "payload->'customer'->>'id'",
                "json_extract_string(payload, '$.items[0].sku')",
                "customer.address.city || tags[1] || attributes['colour']",
                "$1:items[0].sku::varchar",
                "`order` = 1 AND date_format(day, '%Y') <> '2025'"
            })
    void letsOrdinaryExpressionsThrough(String sql) {
        assertThatCode(() -> SqlGuard.checkExpression("where", sql)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true; DROP TABLE t",
                "a IN (SELECT 1)",
                "a IN (FROM 'other.csv')",
                "a IN (TABLE t)",
                "a IN (DESC t)",
                "a IN other_table",
                "a IN (WITH t AS (VALUES (1)) TABLE t)",
                "trim((FROM 'other.csv')) = ''",
                "read_text('other.csv') IS NULL",
                "\"read_text\"('other.csv') IS NULL",
                "`load_file`('other.csv') IS NULL",
                "mine.upper(a) = ''",
                "('other.csv').pg_read_file IS NULL",
                "paths[1].pg_read_file IS NULL",
                "paths[1:2][1].pg_read_file IS NULL",
                "{}('other.csv')",
                "CAST(ssn AS regclass) IS NOT NULL",
                "ssn::pg_catalog.\"regrole\" IS NULL",
                "a = 1 -- more",
                "a = 1 /* more */",
                "a = 1 # more",
                "a = 1 // more",
                "a = E'\\'' ",
                "a = q'[x']'",
                "a = $$x$$",
                "a['x]'] = 1",
                "a = @@datadir",
                "a = {fn user()}",
                "a = ?",
                "upper$1(a) = 1",
                "a = ids.nextval",
                "a = NEXT VALUE FOR ids",
                "system$wait(1) = ''"
            })
    void refusesExpressionsThatCouldReadOrWriteMore(String sql) {
        assertThatThrownBy(() -> SqlGuard.checkExpression("where", sql)).hasMessageContaining("is not allowed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            id, upper(name) AS name                                                     | []
            SELECT * EXCLUDE (note) FROM {} WHERE id > 0                                | []
            SELECT o.id, c.name FROM s.o o LEFT JOIN "S"."c d" AS c USING (id), third   | [[s, o], [S, c d], [third]]
            SELECT a, sum(b) FROM db.s.t GROUP BY a, c ORDER BY a DESC, c               | [[db, s, t]]
            SELECT (SELECT max(x) FROM b), y FROM (SELECT y FROM a) q, c                | [[b], [a], [c]]
            SELECT x, y FROM a UNION ALL SELECT x, y FROM b                             | [[a], [b]]
            WITH p AS (SELECT * FROM a), q AS (SELECT * FROM p) SELECT * FROM q, p      | [[a]]
            WITH hidden AS (SELECT * FROM hidden) SELECT * FROM hidden                  | [[hidden]]
            WITH "Hidden" AS (SELECT 1) SELECT * FROM hidden                            | [[hidden]]
            SELECT * FROM (WITH hidden AS (SELECT 1) SELECT 1) q, hidden                | [[hidden]]
            SELECT DISTINCT FROM hidden                                                 | [[hidden]]
            SELECT q.is DISTINCT FROM hidden, q                                         | [[hidden], [q]]
            SELECT * FROM a qualify, hidden                                             | [[a], [hidden]]
            SELECT * FROM a JOIN b ON a.where = b.select, hidden                        | [[a], [b], [hidden]]
            SELECT trim((SELECT x FROM hidden))                                         | [[hidden]]
            """)
    void findsEveryTableThatAQueryReads(String sql, String tables) {
        assertThat(SqlGuard.checkQuery("select", sql)).hasToString(tables);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM 'other.csv'",
                "SELECT * FROM \"other.csv\"",
                "SELECT * FROM other.csv",
                "SELECT * FROM a, \"/data/other\".parquet",
                "SELECT * FROM a JOIN read_csv('other') ON true",
                "SELECT * FROM upper('other') t",
                "SELECT * FROM t: 'other.csv'",
                "SELECT * FROM ONLY hidden",
                "SELECT * FROM (hidden CROSS JOIN a)",
                "SELECT * FROM a STRAIGHT_JOIN hidden",
                "SELECT * FROM a, LATERAL hidden",
                "SELECT * FROM @stage",
                "SELECT * FROM identifier('hidden')",
                "SELECT * FROM pg_hba_file_rules",
                "SELECT * FROM mysql.user",
                "SELECT * FROM _loadproof.loads",
                "SELECT * INTO OUTFILE 'other' FROM a",
                "SELECT * FROM a FOR SHARE",
                "SELECT 1; SELECT 2",
                "FROM 'other.csv'",
                "WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone",
                "WITH RECURSIVE r AS (SELECT 1) SELECT * FROM r"
            })
    void refusesQueriesThatCouldReadOrWriteMore(String sql) {
        assertThatThrownBy(() -> SqlGuard.checkQuery("select", sql)).hasMessageContaining("is not allowed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            total >                 | has nothing after >. Add a value
            (total >=) OR a         | has nothing after >=
            a = 1 AND               | has nothing after AND
            WHERE a = 1             | begins with WHERE
            a = 'paid               | has a quote at character 5 that is never closed
            a = 'O'Neil'            | has a quote at character 12 that is never closed
            "a = 1                  | has a quote at character 1 that is never closed
            a = ‘paid’              | has a curly quote at character 5
            (a = 1                  | has a ( that is never closed
            true) OR (true          | has a ) that closes nothing
            a[1) = 1                | has a ) that closes nothing
            SELECT 1) q, (SELECT 2  | has a ) that closes nothing
            """)
    void namesASlipOfTheHand(String sql, String advice) {
        assertThatThrownBy(() -> SqlGuard.checkQuery("where", sql)).hasMessageStartingWith("\"where\" " + advice);
        assertThat(SqlGuard.isPlainExpression(sql)).isFalse();
    }

    @Test
    void readsALiteralAsLongAsABody() {
        assertThat(SqlGuard.checkQuery("select", "SELECT '" + "a\\n''".repeat(50_000) + "' FROM t"))
                .hasSize(1);
    }
}

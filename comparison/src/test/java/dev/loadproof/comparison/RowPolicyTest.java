package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestPostgres;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL's row-level security shows a role the one row in which two tables agree. */
class RowPolicyTest {
    private static Rig rig;

    @BeforeAll
    static void hideTheDifferences() {
        String url = TestPostgres.newDatabase();
        Databases.execute(url, """
                CREATE ROLE tenant LOGIN PASSWORD 'secret';
                CREATE TABLE seen AS SELECT 1 AS id, 1 AS v;
                CREATE TABLE hiding AS SELECT * FROM (VALUES (1, 1), (2, 2)) AS rows (id, v);
                CREATE TABLE parted (LIKE seen) PARTITION BY LIST (id);
                CREATE TABLE part PARTITION OF parted DEFAULT;
                CREATE TABLE parent (LIKE seen);
                CREATE TABLE child () INHERITS (parent);
                INSERT INTO parted TABLE hiding;
                INSERT INTO child TABLE hiding;
                ALTER TABLE hiding ENABLE ROW LEVEL SECURITY;
                ALTER TABLE parted ENABLE ROW LEVEL SECURITY;
                ALTER TABLE child ENABLE ROW LEVEL SECURITY;
                CREATE POLICY one ON hiding USING (id = 1);
                CREATE POLICY one ON parted USING (id = 1);
                CREATE POLICY one ON child USING (id = 1);
                CREATE VIEW of_owner AS TABLE hiding;
                CREATE VIEW of_invoker WITH (security_invoker) AS TABLE hiding;
                CREATE VIEW nested AS TABLE of_invoker;
                CREATE VIEW harmless AS TABLE seen;
                CREATE FUNCTION rows_of() RETURNS SETOF hiding LANGUAGE plpgsql AS 'BEGIN RETURN QUERY TABLE hiding; END';
                CREATE VIEW of_function AS SELECT * FROM rows_of();
                GRANT SELECT ON ALL TABLES IN SCHEMA public TO tenant;
                CREATE TABLE partly AS TABLE seen;
                GRANT SELECT (id) ON partly TO tenant""");
        rig = new Rig(Map.of("admin", url, "wh", url.replaceFirst("[?].*", "?user=tenant&password=secret")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wh:hiding      | {}                                                | UNPROVEN
            wh:hiding      | {visible-rows-only: true}                         | MATCH
            wh:hiding      | {select: 'id, v'}                                 | UNPROVEN
            admin:hiding   | {}                                                | MISMATCH
            wh:parted      | {}                                                | UNPROVEN
            wh:part        | {}                                                | MISMATCH
            wh:child       | {}                                                | UNPROVEN
            wh:parent      | {}                                                | MISMATCH
            wh:of_owner    | {}                                                | MISMATCH
            wh:of_invoker  | {}                                                | UNPROVEN
            wh:nested      | {}                                                | UNPROVEN
            wh:of_function | {}                                                | UNPROVEN
            wh:harmless    | {where: id > 0}                                   | MATCH
            wh:harmless    | {where: id IN (SELECT id FROM hiding)}            | UNPROVEN
            wh:harmless    | {select: {target: SELECT * FROM hiding}}          | UNPROVEN
            wh:harmless    | {normalize: {column: v, sql: '(SELECT max({} * id) FROM hiding)'}} | UNPROVEN
            wh:partly      | {}                                                | ERROR
            wh:partly      | {exclude: v}                                      | MATCH
            """)
    void rowsThatAPolicyHidesAreNoProof(String target, String options, String verdict) {
        Compared result = rig.compare("wh:seen", target, options);

        assertThat(result.verdict()).as("%s", result).isEqualTo(verdict);
    }

    @Test
    void aMismatchSaysThatRowsMayBeHidden() {
        assertThat(rig.compare("admin:hiding", "wh:hiding", "").details().warnings())
                .singleElement()
                .asString()
                .contains("row policy on \"hiding\"");
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** Whatever a pair names is applied or reported, and a mask that misses hides more, not less. */
class UnappliedSettingsTest {
    @TempDir
    static Path folder;

    private static Rig rig;

    @BeforeAll
    static void createTables() {
        String url = TestDatabase.DUCKDB.newDatabase(folder);
        Databases.execute(
                url,
                "CREATE SCHEMA a; CREATE SCHEMA b",
                "CREATE TABLE a.customer AS SELECT 1 AS id, 'canary-1' AS email; CREATE TABLE b.customer AS SELECT 1 AS id, 'canary-2' AS email",
                "CREATE TABLE a.orders AS SELECT 1 AS id, 5 AS total; CREATE TABLE b.orders AS FROM a.orders");
        rig = new Rig(Map.of("wh", url));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {tables: {customers: {mask: email}}}        | entry "customers".*nearest is "customer" | false
            {tables: {customers: {max-differences: 0}}} | entry "customers"                        | false
            {tables: {order: {key: id}}}                | entry "order".*nearest is "orders"       | true
            {mask: emial}                               | mask names "emial".*nearest is "email"   | false
            {exclude: totl}                             | exclude names "totl"                     | true
            {accept: {column-pattern: _x$, within: 1}}  | accept names "/_x\\$/"                   | true
            {rename: {orders: order_s}}                 | rename names "order_s"                   | true
            {exclude-tables: tmp_*}                     | exclude-tables has "tmp_\\*"             | true
            {exclude: total, mask: email, tables: {ORDERS: {key: id}}} |                           | false
            {select: 'id AS n', mask: n}                |                                          | false
            """)
    void aSettingThatNamesNothingIsReportedOnce(String options, String warning, boolean showsValues) {
        Map<String, Object> pair = new Yaml().load(options);
        pair.putAll(Map.of("source", "wh:a.*", "target", "wh:b.*"));

        List<Result> results = rig.run(pair);

        assertThat(results).extracting(Result::error).containsOnlyNulls();
        assertThat(results.stream().flatMap(result -> result.warnings().stream()))
                .hasSize(warning == null ? 0 : 1)
                .allSatisfy(text -> assertThat(text).containsPattern(warning));
        assertThat(results.toString().contains("canary")).isEqualTo(showsValues);
    }

    @Test
    void aPartitionNeedsNoCounterpartWhileItsParentIsSwept() {
        String url = TestPostgres.newDatabase();
        Databases.execute(
                url,
                "CREATE SCHEMA flat; CREATE TABLE flat.t AS SELECT 1 AS id; CREATE TABLE t (id int) PARTITION BY LIST (id)",
                "CREATE TABLE t_1 PARTITION OF t DEFAULT PARTITION BY LIST (id); CREATE TABLE t_1_1 PARTITION OF t_1 DEFAULT; INSERT INTO t VALUES (1)");
        Rig postgres = new Rig(Map.of("pg", url));

        assertThat(postgres.run(Map.of("source", "pg:public.*", "target", "pg:flat.*")))
                .extracting(Result::verdict)
                .containsExactly("MATCH");
        assertThat(postgres.run(Map.of("source", "pg:flat.*", "target", "pg:public.*")))
                .extracting(Result::verdict)
                .containsExactly("MATCH");
        assertThat(postgres.run(Map.of("source", "pg:public.*", "target", "pg:flat.*", "exclude-tables", "t")))
                .extracting(Result::kinds)
                .containsExactly(List.of("MISSING_TABLE"));
    }
}

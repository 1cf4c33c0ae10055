package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every dialect with a hash of its own has to do. */
abstract class DialectContract {
    @TempDir
    static Path folder;

    static String url;
    static Rig rig;

    abstract TestDatabase engine();

    @BeforeAll
    static void forgetTheLastEngine() {
        url = null;
    }

    @BeforeEach
    void startEmpty() {
        if (url == null) {
            url = engine().newDatabase(folder);
            rig = new Rig(Map.of("wh", url));
        }
        sql("DROP TABLE IF EXISTS a", "DROP TABLE IF EXISTS b");
    }

    void sql(String... statements) {
        engine().execute(url, statements);
    }

    void tables(String columns, String source, String target) {
        sql(
                "CREATE TABLE a (" + columns + ")",
                "CREATE TABLE b (" + columns + ")",
                "INSERT INTO a VALUES " + source,
                "INSERT INTO b VALUES " + target);
    }

    Compared compare(String options) {
        return rig.compare("wh:a", "wh:b", options);
    }

    void manyRows(int count, String targetValue) {
        String digits = "(SELECT 0 AS d"
                + IntStream.range(1, 10)
                        .mapToObj(digit -> " UNION ALL SELECT " + digit)
                        .collect(joining()) + ")";
        sql(
                "CREATE TABLE a (id int, v int)",
                "CREATE TABLE b (id int, v int)",
                "INSERT INTO a SELECT id, id FROM (SELECT p.d + 10 * q.d + 100 * r.d + 1000 * s.d + 10000 * u.d AS id FROM %1$s p, %1$s q, %1$s r, %1$s s, %1$s u) n WHERE id < %2$d"
                        .formatted(digits, count),
                "INSERT INTO b SELECT id, " + targetValue + " FROM a");
    }

    @TestFactory
    Stream<DynamicNode> casesInOneDatabase() {
        return Cases.in(engine(), engine(), true, folder, strategies("native"));
    }

    @TestFactory
    Stream<DynamicNode> casesInTwoDatabases() {
        return Cases.in(engine(), engine(), false, folder, strategies("native"));
    }

    @TestFactory
    Stream<DynamicNode> casesFromTheOtherEngine() {
        return Cases.in(other(), engine(), false, folder, strategies("auto"));
    }

    TestDatabase other() {
        return engine().equals(TestDatabase.POSTGRES) ? TestDatabase.DUCKDB : TestDatabase.POSTGRES;
    }

    String[] strategies(String first) {
        return new String[] {first, "portable", "streamed"};
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "portable", "streamed"})
    void findsAFewChangesAmongManyRows(String strategy) {
        manyRows(30_000, "CASE WHEN mod(id, 5000) = 7 THEN -1 ELSE v END");
        Compared result = compare("{strategy: " + strategy + "}");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~6 +0 -0");
        assertThat(result.keyOrigin()).isEqualTo(UsedKey.Origin.INFERRED);
        assertThat(result.differences().get(1).key().values()).containsExactly("5007");
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "streamed"})
    void countsExactlyWhenEveryRowDiffers(String strategy) {
        manyRows(50_000, "v + 1");
        Compared result = compare("{strategy: " + strategy + ", max-differences: 5}");
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~50000 +0 -0");
        assertThat(result.differences()).hasSize(5);
        assertThat(result.mismatch().listIsCut()).isTrue();
    }

    @Test
    void stopsEarlyOrRefusesALongList() {
        manyRows(9000, "v + 1");
        assertThat(counts(compare("{stop-after: 10}"))).isEqualTo("MISMATCH ok0 ~10 +0 -0 at least");
        Compared refused = compare("{on-too-many: fail}");
        assertThat(refused.error()).contains("9000 rows differ", "max-differences");
        assertThat(refused.differences()).isEmpty();
    }

    @Test
    void normalizedRowsAreAcceptedAndTheRuleIsCredited() {
        tables("id int, sku text", "(1,'ab'),(2,'CD'),(3,'ef')", "(1,'AB'),(2,'CD'),(3,'XX')");
        for (String key : List.of("[id]", "[sku]", "[]")) {
            Compared result =
                    compare("{key: " + key + ", normalize: [{column: sku, source: 'upper({})', target: '{}'}]}");
            assertThat(counts(result))
                    .isEqualTo(key.equals("[id]") ? "MISMATCH ok1 ~1 +0 -0" : "MISMATCH ok1 ~0 +1 -1");
            assertThat(result.details().rules().values()).containsExactly(1L);
        }
    }

    @Test
    void aValueThatWasNotConvertedIsAChangeThoughItIsTheSame() {
        tables("id int, amount int", "(1,5),(2,7)", "(1,500),(2,7)");
        assertThat(counts(compare("{key: id, normalize: [{column: amount, source: '{} * 100'}]}")))
                .isEqualTo("MISMATCH ok1 ~1 +0 -0");
    }

    @Test
    void acceptRulesClearAProvisionalMismatch() {
        tables(
                "id int, x decimal(9,3), seen timestamp, a_note text",
                "(1,1.000,'2025-01-01 10:00:00',null),(2,100,null,'n')",
                "(1,1.001,'2025-01-01 10:00:02',''),(2,101,null,'n')");
        String rules =
                "{column: x, within: 0.001}, {type: timestamp, within: 2s}, {column-pattern: _note$, source: null, target: ''}";
        assertThat(counts(compare("{key: id, accept: [" + rules + "]}"))).isEqualTo("MISMATCH ok1 ~1 +0 -0");
        Compared cleared = compare("{key: id, accept: [" + rules + ", {type: number, within-relative: 0.01}]}");
        assertThat(counts(cleared)).isEqualTo("MATCH ok2 ~0 +0 -0");
        assertThat(cleared.suspicion().provisional()).isTrue();
        assertThat(cleared.details().rules().values()).containsExactly(1L, 1L, 1L, 1L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{exclude: nope}",
                "{include: nope}",
                "{mask: nope}",
                "{rename: {nope: v}}",
                "{partition-by: nope}",
                "{accept: [{column: nope, within: 1}]}",
                "{normalize: [{column: nope, sql: '{}'}]}"
            })
    void aRuleForAColumnThatIsNotThereIsAnError(String options) {
        tables("id int, v int", "(1,1)", "(1,1)");
        assertThat(compare(options).error()).contains("\"nope\"");
    }

    @Test
    void renamesSelectsAndFiltersEachSide() {
        sql(
                "CREATE TABLE a (id int, cust_no int, junk text)",
                "CREATE TABLE b (id int, customer_id int, gone boolean)",
                "INSERT INTO a VALUES (1,5,'x'),(2,6,'y')",
                "INSERT INTO b VALUES (1,5,false),(2,6,false),(3,7,true)");
        assertThat(counts(
                        compare("{key: id, rename: {cust_no: customer_id}, include: cust_no, target-where: not gone}")))
                .isEqualTo("MATCH ok0 ~0 +0 -0");
        assertThat(
                        counts(
                                compare(
                                        "{where: {target: not gone}, select: {source: 'id, cust_no + 0 AS c', target: 'SELECT id, customer_id + 0 AS c FROM {table} x'}}")))
                .isEqualTo("MATCH ok0 ~0 +0 -0");
        assertThat(compare("{select: SELECT id FROM a}").error()).contains("does not read that table");
    }

    @Test
    void aStrictKeyIsAuditedEvenWhereTheSidesAgree() {
        tables("id int, v int", "(1,1),(1,2),(null,3)", "(1,1),(1,2),(null,3)");
        assertThat(compare("{key: id}").verdict()).isEqualTo("MATCH");
        assertThat(compare("{key: id, strict-key: true}").error()).contains("NULL in 1", "duplicates for 1");
    }

    @Test
    void metricsShowWhichDayDiffers() {
        tables(
                "id int, at_time timestamp, amount decimal(9,2), ratio double precision, memo text",
                "(1,'2025-03-01 10:00:00',1.5,0.1,'a'),(2,'2025-03-02 10:00:00',2.5,0.2,'b'),(3,null,1,0.3,'c'),(4,'2025-03-04 00:00:00',1,0,'d')",
                "(1,'2025-03-01 10:00:00',1.5,0.1000001,'a'),(2,'2025-03-02 10:00:00',2.51,0.2,'b'),(3,null,1,0.3,'c')");
        Compared result = compare("{levels: [schema, metrics], partition-by: at_time}");
        assertThat(result.kinds()).containsExactly(MismatchKind.METRICS);
        assertThat(counts(result)).isEqualTo("MISMATCH ok0 ~0 +0 -1 at least");
        assertThat(result.values().partitions())
                .containsExactly(
                        new CellValues.Partition("2025-03-02", CellValues.Status.DIFFERENT, 1, 1),
                        new CellValues.Partition("2025-03-04", CellValues.Status.SOURCE_ONLY, 1, 0));
        assertThat(result.values().metrics())
                .filteredOn(metric -> !metric.ofPartition() && "amount".equalsIgnoreCase(metric.column()))
                .extracting(CellValues.Metric::name)
                .containsExactly("nulls", "distinct", "min", "max", "sum", "mean", "variance", "stddev");
        assertThat(result.values().metrics())
                .filteredOn(metric -> !metric.ofPartition()
                        && metric.name().equals("sum")
                        && "amount".equalsIgnoreCase(metric.column()))
                .extracting(CellValues.Metric::source, CellValues.Metric::target)
                .containsExactly(tuple("6.00", "5.01"));
        assertThat(compare("{levels: metrics, where: id < 4, tolerance: 0.05}").verdict())
                .isEqualTo("UNPROVEN");
        assertThat(compare("{key: id, partition-by: at_time}").values().partitions())
                .extracting(CellValues.Partition::value)
                .containsExactly("2025-03-01", "2025-03-02", "2025-03-04");
    }

    @Test
    void lessThanEveryRowIsNeverAMatch() {
        tables("id int, part int, v text", "(1,1,'a'),(2,1,'b'),(3,2,'c')", "(1,1,'b'),(2,1,'a'),(3,2,'c')");
        for (String options :
                List.of("{levels: schema}", "{levels: metrics}", "{partition-by: part, sample-partitions: 1}")) {
            assertThat(compare(options).verdict()).as(options).isEqualTo("UNPROVEN");
        }
        assertThat(counts(compare("{key: id, partition-by: part, sample-partitions: [1]}")))
                .isEqualTo("MISMATCH ok0 ~2 +0 -0 at least");
        assertThat(compare(
                                "{levels: metrics, metrics: [{name: weighted, sql: \"sum(CASE WHEN v = 'a' THEN id END)\"}]}")
                        .kinds())
                .containsExactly(MismatchKind.METRICS);
    }

    @Test
    void aMaskKeepsValuesOutOfWhatEitherStageGives() {
        tables("id int, email text", "(1,'secret1'),(2,'secret2'),(3,'secret2')", "(1,'SECRET1')");
        for (String options :
                List.of("{key: id, mask: email, partition-by: email}", "{max-differences: 0, partition-by: email}")) {
            Compared result = compare(options);
            assertThat(result.verdict()).isEqualTo("MISMATCH");
            assertThat(result.toString()).doesNotContainIgnoringCase("secret");
        }
    }

    @Test
    void readsAZonelessTimeInTheGivenZone() {
        sql(
                "CREATE TABLE a (id int, seen timestamp)",
                "CREATE TABLE b (id int, seen timestamptz)",
                "INSERT INTO a VALUES (1,'2025-07-01 12:00:00.25'),(2,'2025-01-01 12:00:00')",
                "INSERT INTO b VALUES (1,'2025-07-01 10:00:00.25+00'),(2,'2025-01-01 11:00:00+00')");
        assertThat(counts(compare("{timezone: Europe/Oslo}"))).isEqualTo("MATCH ok0 ~0 +0 -0");
        assertThat(counts(compare("{timezone: '+01:00'}"))).isEqualTo("MISMATCH ok0 ~1 +0 -0");
    }

    @Test
    void aLenientSchemaOnlyWarns() {
        sql("CREATE TABLE a (id int, v decimal(12,2))", "CREATE TABLE b (id int, v decimal(6,2))");
        assertThat(compare("").kinds()).containsExactly(MismatchKind.SCHEMA);
        assertThat(compare("{schema: lenient}").verdict()).isEqualTo("MATCH");
    }

    @Test
    void theShownStatementsRunAgain() {
        tables("id int, v text", "(1,'a')", "(1,'b')");
        Compared result = compare("{key: id, show-sql: true}");
        assertThat(result.details().statements()).hasSizeGreaterThan(2);
        assertThat(result.values().sql()).hasSize(1);
        assertThatCode(() -> engine().execute(
                                url,
                                Stream.concat(result.details().statements().stream(), result.values().sql().stream())
                                        .toArray(String[]::new)))
                .doesNotThrowAnyException();
    }

    @Test
    void comparesAThousandColumns() {
        Function<IntFunction<String>, String> each =
                part -> IntStream.range(1, 1000).mapToObj(part).collect(joining(", "));
        tables(
                "id int, " + each.apply(i -> "c" + i + (i % 50 == 0 ? " text" : " int")),
                "(1, " + each.apply(i -> "'1'") + "), (2, " + each.apply(i -> "null") + ")",
                "(1, " + each.apply(i -> i == 999 ? "'2'" : "'1'") + "), (2, " + each.apply(i -> "null") + ")");
        for (String strategy : strategies("native")) {
            assertThat(compare("{key: id, strategy: " + strategy + "}").columns())
                    .extracting(column -> Names.fold(column.name()))
                    .containsExactly("c999");
        }
    }
}

package dev.loadproof.fingerprint.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.EstimateQueue;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.model.run.EstimateAnswer;
import dev.loadproof.model.run.Origin;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.TestPostgres;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EstimatorTest {

    private static final String TABLES = """
            CREATE SCHEMA a; CREATE SCHEMA b;
            CREATE TABLE a.t AS SELECT n AS id, 'row ' || n AS v FROM generate_series(1, 20000) AS r(n);
            CREATE TABLE b.t AS SELECT * FROM a.t WHERE id <= 5000;
            CREATE TABLE a.alone (n INT);
            CREATE VIEW unreadable AS SELECT id, CAST(CAST(v AS INT) AS VARCHAR) AS v FROM a.t; ANALYZE""";

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path folder;

    private static EstimateAnswer estimate(String url, String source, String target, Map<String, Object> options) {
        Config config = new Config(Setting.of("", "", null), List.of(new Database("db", url, null, null)));
        try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
            return new Estimator(config, warehouses, RequestLimits.NONE)
                    .estimate(new Origin.Asked(null, source, target, options, null));
        }
    }

    private String filled(String engine) {
        String url = engine.equals("duckdb") ? TestDatabase.DUCKDB.newDatabase(folder) : TestPostgres.newDatabase();
        Databases.execute(url, TABLES);
        return url;
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgresql"})
    void sizesASoundRequestWithoutReadingARowAndRefusesAFaultyOne(String engine) {
        String url = filled(engine);

        Estimate sweep = estimate(url, "db:a.*", "db:b.*", Map.of()).orThrow();
        assertThat(sweep.largest())
                .extracting(Estimate.Part::target, Estimate.Part::sourceRows, Estimate.Part::targetRows)
                .containsExactly(tuple("db:b.t", 20_000L, 5_000L), tuple("db:b.alone", 0L, 0L));
        assertThat(sweep.bytes()).isBetween(300_000L, 3_000_000L);
        assertThat(sweep.warnings()).singleElement().asString().contains("db:b.alone does not exist");
        assertThat(estimate(url, "db:a.t", "db:b.t", Map.of("where", "id < 100"))
                        .orThrow()
                        .rows())
                .isLessThan(10_000);
        assertThat(estimate(url, "db:unreadable", "db:a.t", Map.of()).orThrow().rows())
                .isEqualTo(40_000);

        assertThat(estimate(url, "db:a.t", "db:b.missing", Map.of()).refusal()).contains("missing");
        assertThat(estimate(url, "db:a.t", "db:b.t", Map.of("key", "ib")).refusal())
                .contains("\"ib\"");
        assertThat(estimate(url, "db:a.t", "db:b.t", Map.of("where", "nothing > 1"))
                        .refusal())
                .contains("db:a.t has no such column");
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgresql"})
    void theStateOfATableChangesWithItsRows(String engine) {
        String url = filled(engine);
        Supplier<String> state =
                () -> estimate(url, "db:a.t", "db:b.t", Map.of()).state();
        await().atMost(PATIENCE).until(() -> state.get().equals(state.get()));

        for (String change : List.of(
                "INSERT INTO b.t VALUES (0, 'new')",
                "UPDATE b.t SET v = 'z' WHERE id = 0",
                "DELETE FROM b.t WHERE id = 7",
                "ALTER TABLE b.t ADD c INT")) {
            String before = state.get();
            Databases.execute(url, change);
            await(change).atMost(PATIENCE).until(() -> !state.get().equals(before));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgresql"})
    void saysWhatToCorrectInAFilter(String engine) {
        String url = filled(engine);
        Databases.execute(
                url, "CREATE TABLE o AS SELECT id, id AS total, DATE '2026-03-01' AS order_date, '7' AS code FROM a.t");
        Function<String, String> refusalOf =
                where -> estimate(url, "db:o", "db:o", Map.of("where", where)).refusal();

        assertThat(refusalOf.apply("totl > 3"))
                .startsWith("\"where\" names \"totl\"")
                .contains("The nearest is \"total\"");
        assertThat(refusalOf.apply("code = \"paid\"")).contains("names \"paid\"", "single quotes");
        assertThat(refusalOf.apply("total BETWEEN 1"))
                .startsWith("\"where\" cannot be applied")
                .doesNotContain("\")\"");
        assertThat(List.of(
                        "order_date >= '2026-02-30'",
                        "id > 3 AND order_date IN ('2026-02-01', '2026-02-30')",
                        "id = 1 OR order_date < DATE '2026-02-30'"))
                .allSatisfy(where -> assertThat(refusalOf.apply(where))
                        .startsWith("\"where\" cannot be applied")
                        .contains("2026-02-30")
                        .doesNotContain("withheld"));
        assertThat(refusalOf.apply("total > 'many'")).contains("many");
        assertThat(refusalOf.apply("order_date >= '2026-02-28' AND CAST(coalesce(code, '') AS INT) > 0"))
                .isEmpty();
        assertThat(estimate(url, "db:o", "db:o", Map.of("target-where", "totl > 3"))
                        .refusal())
                .startsWith("\"target-where\" names");
    }

    @Test
    void anEstimateThatWaitsForALockHoldsUpNoOther() throws SQLException {
        String url = filled("postgresql");
        Config config = new Config(Setting.of("", "", null), List.of(new Database("db", url, null, null)));
        List<String> answered = new CopyOnWriteArrayList<>();
        try (Warehouses warehouses = Warehouses.forReading(config.connections());
                EstimateQueue queue = new EstimateQueue(
                        new Estimator(config, warehouses, RequestLimits.NONE),
                        made -> answered.add(made.getEstimateId()));
                Connection locker = DriverManager.getConnection(url)) {
            Session.execute(locker, "BEGIN", "LOCK TABLE a.alone");
            Stream.of("a.alone", "b.t")
                    .forEach(table -> queue.add(new EstimateRequested(
                            table, Instant.now().plus(PATIENCE), null, "db:" + table, "db:" + table, "{}")));
            await().atMost(PATIENCE).until(() -> answered.equals(List.of("b.t")));
            Session.execute(locker, "ROLLBACK");
            await().atMost(PATIENCE).until(() -> answered.contains("a.alone"));
        }
    }

    @Test
    void sizesFiles() {
        Path csv = folder.resolve("t.csv");
        Path parquet = folder.resolve("t.parquet");
        Stream.of(csv, parquet)
                .forEach(file ->
                        Databases.execute("jdbc:duckdb:", "COPY (FROM range(100000, 150000)) TO '" + file + "'"));

        Estimate.Part files = estimate(
                        TestDatabase.DUCKDB.newDatabase(folder), csv.toString(), parquet.toString(), Map.of())
                .orThrow()
                .largest()
                .get(0);

        assertThat(files.sourceRows()).isBetween(49_000L, 51_000L);
        assertThat(files.targetRows()).isEqualTo(50_000);
        assertThat(files.bytes())
                .isEqualTo(csv.toFile().length() + parquet.toFile().length());
    }
}

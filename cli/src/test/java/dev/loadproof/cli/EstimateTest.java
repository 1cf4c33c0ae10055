package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.estimate.Estimator;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.model.run.Origin;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.testkit.TestPostgres;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates in the command's own process. WebIT has those of a server. */
class EstimateTest {

    private static final String TABLES = """
            CREATE SCHEMA a; CREATE SCHEMA b;
            CREATE TABLE a.t AS SELECT n AS id, 'row ' || n AS v FROM generate_series(1, 20000) AS r(n);
            CREATE TABLE b.t AS SELECT * FROM a.t WHERE id <= 5000;
            CREATE TABLE a.alone (n INT);
            CREATE VIEW unreadable AS SELECT id, CAST(CAST(v AS INT) AS VARCHAR) AS v FROM a.t; ANALYZE""";

    private Workspace work;

    @BeforeEach
    void create(@TempDir Path folder) {
        work = new Workspace(folder);
    }

    private Outcome estimate(String url, String... request) {
        return Outcome.of(Stream.concat(
                        Stream.of("compare", "--estimate", "--format", "json", "--connection", "db=" + url),
                        Stream.of(request))
                .toList());
    }

    private static Estimate in(Outcome outcome) {
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return Documents.JSON.treeToValue(outcome.json(), Prepared.class).estimate();
    }

    private String filled(String engine) {
        String url = engine.equals("duckdb") ? work.url() : TestPostgres.newDatabase();
        Workspace.execute(url, TABLES);
        return url;
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgresql"})
    void sizesASoundRequestWithoutReadingARowAndRefusesAFaultyOne(String engine) {
        String url = filled(engine);

        Estimate sweep = in(estimate(url, "db:a.*", "db:b.*"));
        assertThat(sweep.largest())
                .extracting(Estimate.Part::target, Estimate.Part::sourceRows, Estimate.Part::targetRows)
                .containsExactly(tuple("db:b.t", 20_000L, 5_000L), tuple("db:b.alone", 0L, 0L));
        assertThat(sweep.bytes()).isBetween(300_000L, 3_000_000L);
        assertThat(sweep.warnings()).singleElement().asString().contains("db:b.alone does not exist");
        assertThat(in(estimate(url, "db:a.t", "db:b.t", "--where", "id < 100")).rows())
                .isLessThan(10_000);
        assertThat(in(estimate(url, "db:unreadable", "db:a.t")).rows()).isEqualTo(40_000);

        estimate(url, "db:a.t", "db:b.missing").assertRefused("missing");
        estimate(url, "db:a.t", "db:b.t", "--key", "ib").assertRefused("\"ib\"");
        estimate(url, "db:a.t", "db:b.t", "--where", "nothing > 1").assertRefused("db:b.t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckdb", "postgresql"})
    void theStateOfATableChangesWithItsRows(String engine) {
        String url = filled(engine);
        Config config = new Config(
                Setting.of("The test", "the test", Map.of("connections", Map.of("db", Map.of("url", url)))), List.of());
        Supplier<String> state = () -> {
            try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
                return new Estimator(config, warehouses, RequestLimits.NONE)
                        .estimate(new Origin.Asked(null, "db:a.t", "db:b.t", Map.of(), null))
                        .state();
            }
        };
        await().atMost(Launched.PATIENCE).until(() -> state.get().equals(state.get()));

        for (String change : List.of(
                "INSERT INTO b.t VALUES (0, 'new')",
                "UPDATE b.t SET v = 'z' WHERE id = 0",
                "DELETE FROM b.t WHERE id = 7",
                "ALTER TABLE b.t ADD c INT")) {
            String before = state.get();
            Workspace.execute(url, change);
            await(change).atMost(Launched.PATIENCE).until(() -> !state.get().equals(before));
        }
    }

    @Test
    void sizesFiles() {
        Path csv = work.folder().resolve("t.csv");
        Path parquet = work.folder().resolve("t.parquet");
        Stream.of(csv, parquet).forEach(file -> work.sql("COPY (FROM range(100000, 150000)) TO '" + file + "'"));

        Estimate.Part files = in(work.json("compare", csv.toString(), parquet.toString(), "--estimate"))
                .largest()
                .get(0);

        assertThat(files.sourceRows()).isBetween(49_000L, 51_000L);
        assertThat(files.targetRows()).isEqualTo(50_000);
        assertThat(files.bytes())
                .isEqualTo(csv.toFile().length() + parquet.toFile().length());
        assertThat(work.run("compare", csv.toString(), parquet.toString(), "--estimate")
                        .out())
                .contains("Nothing has been compared.");
    }

    @Test
    void aConfirmationTakesNoOtherRequest() {
        work.run("compare", "wh:a.t", "wh:b.t", "--confirm", "abc").assertRefused("fixed to the request");
    }
}

package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.Driver;

/** Follows docs/dbt.md with the real dbt on PostgreSQL, in the page's order and on one server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DbtIT {
    private DbtProject project;
    private String warehouse;
    private UpServer server;

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        project = DbtProject.copiedTo(folder);
        String url = TestPostgres.newDatabase();
        Properties address = Driver.parseURL(url, null);
        project.environment()
                .putAll(Map.of(
                        "PGHOST", address.getProperty("PGHOST"),
                        "PGPORT", address.getProperty("PGPORT"),
                        "PGUSER", address.getProperty("user"),
                        "PGPASSWORD", address.getProperty("password", "unused")));
        warehouse = url.replaceFirst("/\\w+\\?", "/shop?");
        project.run(DbtProject.commandsUnder("The data"));
        server = UpServer.onceReady(project.start("exec "
                + DbtProject.commandsUnder("The services").replace("&", "--port 0 --kafka-port 0 --format json")));
        project.environment().put("LOADPROOF_SERVER", server.http().url());
    }

    @AfterAll
    void stop() {
        Stream.ofNullable(server).forEach(UpServer::close);
    }

    private CommandResult remote(String... arguments) {
        return CommandResult.of(Stream.concat(
                        Stream.of(arguments),
                        Stream.of("--server", server.http().url(), "--format", "json"))
                .toList());
    }

    private CommandResult gate(String targetPath) {
        return remote("dbt", "loaded", "--on", "wh", "--wait", "--target-path", project.path(targetPath));
    }

    private static List<String> verdictsIn(CommandResult result) {
        return result.run().results().stream()
                .map(one -> one.target() + " " + one.verdict())
                .toList();
    }

    /** Runs dbt-ol, and returns what the commands printed. */
    private String reporting(String commands) throws Exception {
        return project.run(
                commands.replace("http://127.0.0.1:8080", server.http().url()));
    }

    private void awaitVerdictsOfLastInvocation(String... expected) throws IOException {
        String invocation = Documents.JSON
                .readTree(project.folder().resolve("target/run_results.json"))
                .at("/metadata/invocation_id")
                .asString();
        server.http().awaitResults("loadId=" + invocation, expected.length);
        server.awaitIdle();
        assertThat(server.http().results("loadId=" + invocation))
                .extracting(result -> result.target() + " " + result.verdict())
                .containsExactlyInAnyOrder(expected);
    }

    @Test
    @Order(1)
    void dbtOlGivesEachModelOneVerdict() throws Exception {
        reporting(DbtProject.commandsUnder("A verdict on each model"));

        awaitVerdictsOfLastInvocation(
                "wh:analytics.customers MATCH", "wh:analytics.orders MATCH", "wh:analytics_finance.revenue MATCH");
        assertThat(CommandResult.of(List.of("lineage", "--server", server.http().url()))
                        .out()
                        .lines())
                .hasSize(3)
                .anyMatch(line -> line.endsWith("shop.analytics.orders is checked as wh:analytics.orders."));
        assertThat(gate("target").status()).isZero();
        assertThat(server.http().results(""))
                .as("the gate finds the same loads")
                .hasSize(3);
    }

    @Test
    @Order(2)
    void withStructuredLogsAFailedModelIsCheckedAndTestsAndSkippedModelsAreNot() throws Exception {
        Databases.execute(warehouse, "ALTER TABLE raw.orders RENAME cents TO gone");
        try {
            reporting("! OPENLINEAGE_URL=http://127.0.0.1:8080 dbt-ol build --consume-structured-logs");
        } finally {
            Databases.execute(warehouse, "ALTER TABLE raw.orders RENAME gone TO cents");
        }

        awaitVerdictsOfLastInvocation("wh:analytics.customers MATCH", "wh:analytics.orders MATCH");
        assertThat(server.get("/lineage/outputs").path("outputs")).hasSize(3);
    }

    @Test
    @Order(10)
    void theGateGivesEachModelOneVerdict() throws Exception {
        assertThat(project.run(DbtProject.commandsUnder("A gate after dbt"))).contains("3 of 3 tables match");

        CommandResult again = gate("target");
        assertThat(verdictsIn(again))
                .containsExactly(
                        "wh:analytics.customers MATCH",
                        "wh:analytics.orders MATCH",
                        "wh:analytics_finance.revenue MATCH");
        assertThat(again.status()).isZero();
        assertThat(server.http()
                        .results("loadId=" + again.run().results().get(0).loadId()))
                .hasSize(3);
    }

    @Test
    @Order(11)
    void onlyCoveredModelsDecideTheGate() throws Exception {
        edited("uncovered", text -> text.replace("analytics_finance", "scratch"));
        CommandResult uncovered = gate("uncovered");
        assertThat(verdictsIn(uncovered)).containsExactly("wh:analytics.customers MATCH", "wh:analytics.orders MATCH");
        assertThat(uncovered.json().path("uncovered")).hasToString("[\"wh:shop.scratch.revenue\"]");
        assertThat(uncovered.status()).isZero();

        edited("failed", text -> text.replace("\"success\"", "\"error\""));
        CommandResult failed = gate("failed");
        assertThat(failed.run().results()).isEmpty();
        assertThat(failed.json().path("notBuilt")).hasSize(3);
        assertThat(failed.status()).isEqualTo(2);
    }

    /** The last invocation's artifacts, as those of another. */
    private void edited(String name, UnaryOperator<String> edit) throws IOException {
        for (String file : List.of("manifest.json", "run_results.json")) {
            String text = Files.readString(project.folder().resolve("target").resolve(file));
            new Workspace(project.folder())
                    .file(
                            name + "/" + file,
                            edit.apply(text).replace("\"invocation_id\": \"", "\"invocation_id\": \"" + name));
        }
    }

    @Test
    @Order(12)
    void loadedTakesSeveralTablesAndPatterns() {
        CommandResult several = remote(
                "loaded",
                "wh:analytics.*",
                "wh:analytics.orders",
                "wh:legacy_finance.revenue",
                "--batch",
                "7",
                "--wait");
        assertThat(verdictsIn(several))
                .containsExactly(
                        "wh:analytics.customers MATCH",
                        "wh:analytics.orders MATCH",
                        "wh:analytics_finance.revenue MATCH");
        assertThat(several.run().results()).extracting(Result::batchId).containsOnly("7");
        assertThat(several.status()).isZero();

        CommandResult unproved = remote("loaded", "wh:raw.ord*", "wh:analytics.typo", "--wait");
        assertThat(verdictsIn(unproved)).containsExactly("wh:analytics.typo ERROR", "wh:raw.orders UNPROVEN");
        assertThat(unproved.status()).isEqualTo(2);

        remote("loaded", "wh:analytics.orders", "wh:analytics.x*").assertRefused("wh:analytics.x* matches no table");
        remote("loaded", "wh:analytics.*", "--file", "orders.csv").assertRefused("--file");
    }

    @Test
    @Order(30)
    void aPullRequestGetsItsDiff() throws Exception {
        project.run(DbtProject.commandsUnder("A pull request's diff"));
        assertThat(project.folder().resolve("diff.md"))
                .content()
                .contains(
                        "**MISMATCH** | `wh:analytics.orders` | `wh:pr.orders`",
                        "`wh:analytics_finance.revenue` | `wh:pr_finance.revenue`",
                        "Column total: 150 rows changed",
                        "ROUNDED",
                        "Key: order_id")
                .doesNotContain("customers");

        CommandResult strict = CommandResult.of(List.of(
                "dbt",
                "diff",
                "--on",
                "wh",
                "--connection",
                "wh=" + warehouse,
                "--state",
                project.path("production"),
                "--target-path",
                project.path("target")));
        assertThat(strict.status()).as(strict.err()).isEqualTo(1);

        CommandResult gate = gate("target");
        assertThat(gate.status()).isEqualTo(2);
        assertThat(gate.err()).contains("no model that a pair covers");
    }
}

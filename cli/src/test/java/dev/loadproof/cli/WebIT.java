package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loadproof.cli.client.Api;
import dev.loadproof.cli.client.RemoteClient;
import dev.loadproof.config.Json;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.testkit.Databases;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** The web report in a real browser, and the routes behind it, on one server with tokens. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebIT {

    private static final String SCRIPT = "<script>window.ran=1</script>";
    private static final String TABLE = "<script>ran=1</script>";

    private Path folder;
    private Workspace work;
    private Launched server;
    private String url;
    private Http http;
    private Browser browser;
    private Run sweep;

    @BeforeAll
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        work = new Workspace(folder);
        work.sql(
                "CREATE SCHEMA a; CREATE SCHEMA b; CREATE SCHEMA spare",
                "CREATE TABLE a.orders AS SELECT n AS id, n // 10 AS day, CAST(n + 0.98 AS DECIMAL(9, 2)) AS total FROM range(30) r(n)",
                "CREATE TABLE b.orders AS SELECT id, day, CASE WHEN day = 1 THEN CAST(round(total) AS DECIMAL(9, 2)) ELSE total END AS total FROM a.orders",
                "CREATE TABLE a.same AS FROM a.orders; CREATE TABLE b.same AS FROM a.orders",
                "CREATE TABLE a.\"%s\" AS FROM (VALUES (1, '%s'), (2, NULL), (3, 'a b'), (4, 'NULL')) t(id, \"%2$s\")"
                        .formatted(TABLE, SCRIPT),
                "CREATE TABLE b.\"%s\" AS FROM (VALUES (1, '<img src=x>'), (2, ''), (3, 'a\u00a0b '), (4, NULL)) t(id, \"%s\")"
                        .formatted(TABLE, SCRIPT),
                "CREATE TABLE spare.texts (id INT, v TEXT)",
                "CREATE VIEW spare.huge AS FROM range(100000000000)",
                "CREATE VIEW spare.slow AS SELECT n, sleep_ms(20 + n % 2) IS NULL AS slept FROM range(1000) r(n)",
                "CREATE VIEW spare.slow_too AS FROM spare.slow",
                PageUse.TABLES);
        work.file("loadproof.yml", """
                connections:
                  wh: {url: "jdbc:duckdb:wh.duckdb"}
                pairs:
                  twins: {source: "wh:a.*", target: "wh:b.*", key: [id], tables: {orders: {partition-by: day}}}
                load: {roots: [.]}
                snapshots: 3
                estimates: {max-running: 2}
                http:
                  tokens:
                    - {name: ada, token: ada-token}
                    - {name: bo, token: bo-token}
                    - {name: cy, token: cy-token}
                    - {name: reader, token: reader-token, role: read}
                    - {name: viewer, token: viewer-token, role: rows}
                    - {name: outsider, token: outsider-token, tables: ["wh:other.*"]}
                """);
        server = Launched.loadproof(
                folder, "up", "--port", "0", "--kafka-port", "0", "--data-dir", "data", "--format", "json");
        url = server.awaitReady().path("url").asString();
        http = as("ada");
        sweep = http.awaitRun(
                http.post("/api/v1/runs", Map.of("pair", "twins")).path("runId").asString());
    }

    @AfterAll
    void stop() {
        try (Launched running = server;
                Browser open = browser) {
            if (open != null) {
                assertThat(open.errors()).isEmpty();
            }
        }
    }

    private Http as(String name) {
        return new Http(url, Map.of("Authorization", "Bearer " + name + "-token"));
    }

    private Browser browser() {
        if (browser == null) {
            browser = new Browser(url, folder.resolve("profile"));
            browser.open("/");
            browser.type("#token", "wrong", Keys.ENTER);
            browser.find(".notice", "does not know that token");
            browser.type("#token", "ada-token", Keys.ENTER);
            browser.find("h2", "Pairs of tables");
        }
        return browser;
    }

    private Result swept(String target) {
        return sweep.listedResults().stream()
                .filter(result -> result.target().contains(target))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode expect(int status, HttpResponse<String> response, String... phrases) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        Stream.of(phrases).forEach(phrase -> assertThat(response.body()).contains(phrase));
        return Documents.JSON.readTree(response.body());
    }

    private static HttpResponse<String> prepare(Http caller, String source, String target) {
        return caller.send("/api/v1/runs/prepare", Json.write(Map.of("source", source, "target", target)));
    }

    private static HttpResponse<String> execute(Http caller, JsonNode prepared) {
        return caller.send(
                "/api/v1/runs/execute",
                Json.write(Map.of("confirmation", prepared.path("confirmation").asString())));
    }

    private String store() {
        return "jdbc:sqlite:" + folder.resolve("data/report.db") + "?busy_timeout=30000";
    }

    @Nested
    class InUse extends PageUse {
        InUse() {
            super(browser(), http, sweep, store());
        }
    }

    @Test
    void writesARepairForThoseWhoMaySeeRows() {
        String ofPair = Json.write(Map.of("pair", "twins", "table", List.of("orders")));
        expect(403, as("reader").send("/api/v1/repairs", ofPair), "role rows");
        expect(403, as("outsider").send("/api/v1/repairs", ofPair), "is limited to");
        expect(
                403,
                as("viewer").send("/api/v1/repairs", Json.write(Map.of("pair", "twins", "where", "id > 1"))),
                "role run");
        String repair = "/api/v1/repairs/"
                + expect(202, as("viewer").send("/api/v1/repairs", ofPair))
                        .path("repairId")
                        .asString();
        expect(403, as("reader").send(repair, null));
        expect(403, as("outsider").send(repair, null));
        UpServer.eventually(
                () -> assertThat(as("viewer").get(repair).path("script").asString())
                        .contains("It touches 10 rows")
                        .endsWith("COMMIT;\n"));

        RemoteClient client = new RemoteClient(new Api(url, "ada-token"), new Api(url, "ada-token"), Launched.PATIENCE);
        String file = work.file(
                "many.csv",
                IntStream.range(0, 5000).mapToObj(id -> id + ",1,0.5\n").collect(joining("", "id,day,total\n", "")));
        List<String> parts = new ArrayList<>();
        client.repair(Map.of("source", file, "target", "wh:b.orders"), parts::add);
        assertThat(parts).hasSizeGreaterThan(1);
        assertThat(String.join("", parts).lines().filter(line -> line.matches("  \\[\"(insert|update)\".*")))
                .hasSize(5000);
        parts.clear();
        client.repair(
                Map.of("source", work.file("wide.csv", "id,v\n1," + "漢".repeat(400_000)), "target", "wh:spare.texts"),
                parts::add);
        assertThat(String.join("", parts)).contains("漢".repeat(400_000));
        assertThatThrownBy(() ->
                        client.repair(Map.of("source", file, "target", "wh:b.orders", "mask", "total"), parts::add))
                .hasMessageContaining("is masked");

        browser().open("/results/" + swept("orders").comparisonId());
        browser.click("button", "Write a repair script");
        browser.find(".repair pre", "It touches 10 rows (0 to add, 10 to change, 0 to remove), in 1 of 1 table");
        browser.click("button", "Download the script");
        UpServer.eventually(
                () -> assertThat(folder.resolve("profile/downloads")).isDirectoryContaining("glob:**/repair-*.sql"));
    }

    @Test
    void walksFromTheOverviewToAChangedCellByKeyboard() {
        browser().open("/");
        browser.find(".chart .plot .bad", "");
        assertThat(browser.texts("tbody .badge").get(0)).isEqualTo("Mismatch");

        browser.press("/");
        browser.press("b.orders rounded");
        browser.find("[role=status]", "1 of");
        browser.press(Keys.TAB);
        browser.press(Keys.ENTER);

        browser.find("h1", "wh:b.orders");
        browser.find(".bars li", "rounded to whole numbers");
        browser.find(".snippet", "within: 0.5");
        browser.find(".snippet", "SELECT");
        browser.find(".partitions", "sum");
        assertThat(browser.texts(".before.changed")).hasSize(10).startsWith("10.98");
        assertThat(browser.texts(".after.changed")).startsWith("11.00");
    }

    @Test
    void showsMarkupAsTextAndTellsBlanksApart() {
        browser().open("/runs/" + sweep.runId());
        browser.click(".cause", SCRIPT);
        browser.find("[role=status]", "1 of 3");
        browser.click("tbody a", TABLE);

        browser.find("h1", TABLE);
        browser.find(".bars li", SCRIPT);
        assertThat(browser.texts(".before.changed")).containsExactly(SCRIPT, "NULL", "a␣b", "NULL");
        assertThat(browser.texts(".after.changed")).containsExactly("<img␣src=x>", "''", "aNBSPb␣", "NULL");
        assertThat(browser.texts(".before .null")).hasSize(1);
        browser.click("a", "History");
        browser.find(".notice", "has not healed");
        assertThat(browser.evaluate("window.ran ?? document.querySelector('main script, main img')"))
                .isNull();
    }

    @Test
    void preparesAndExecutesAndThenSuggestsTheKey() {
        browser().open("/new");
        browser.type("#source", "wh:a.same");
        browser.type("#target", "wh:b.sane", Keys.ENTER);
        browser.find("[role=alert]", "sane");

        browser.type("#target", "wh:b.same");
        browser.type("#key", "id, day", Keys.ENTER);
        browser.find(".figures", "60");
        browser.click("button", "Run the comparison");
        browser.find(".heading .badge", "Completed");
        browser.find("tbody .badge", "Match");

        browser.open("/new?target=wh:b.same");
        browser.find("#key-hint", "id, day");
        assertThat(as("bo").get("/api/v1/keys?table=wh:b.same").path("key")).isEmpty();
    }

    @Test
    void limitsWhatRunsAtOnceAndControlsARunFromItsPage() {
        JsonNode second = expect(200, prepare(http, "wh:a.same", "wh:b.same"));
        JsonNode third = expect(200, prepare(as("cy"), "wh:a.same", "wh:b.same"));
        JsonNode slow = expect(200, prepare(http, "wh:spare.slow", "wh:spare.slow_too"));
        JsonNode slowToo = expect(200, prepare(as("bo"), "wh:spare.slow_too", "wh:spare.slow"));
        browser();
        String run = expect(202, execute(http, slow)).path("runId").asString();
        browser.open("/runs/" + run);
        browser.click("button", "Pause");
        browser.find(".heading .badge", "Paused");
        expect(429, execute(http, second), run, "estimates.max-running-per-token");
        String other = expect(202, execute(as("bo"), slowToo)).path("runId").asString();
        expect(429, execute(as("cy"), third), "estimates.max-running.");

        as("bo").post("/api/v1/runs/" + other + "/cancel", Map.of());
        browser.click("button", "Cancel");
        browser.awaitNo(".heading button", "Pause");
        browser.find(".heading .badge", "Cancelled");
        http.awaitRun(expect(202, execute(http, second)).path("runId").asString());

        String busy = expect(202, execute(http, expect(200, prepare(http, "wh:spare.slow", "wh:spare.slow_too"))))
                .path("runId")
                .asString();
        browser.click("button", "Retry");
        browser.click("[role=alert] a", busy);
        browser.click("button", "Cancel");
        browser.find(".heading .badge", "Cancelled");
        browser.click("button", "Retry");
        browser.find("button", "Pause");
        expect(429, execute(http, expect(200, prepare(http, "wh:a.same", "wh:b.same"))), busy);
        browser.click("button", "Cancel");
        browser.find(".heading .badge", "Cancelled");
    }

    @Test
    void aConfirmationIsFixedToItsRequestItsTokenAndItsData() {
        expect(422, prepare(http, "wh:spare.huge", "wh:a.same"), "the limit is 10 GB", "Add a filter");
        expect(403, prepare(as("reader"), "wh:a.same", "wh:b.same"));
        expect(403, prepare(as("outsider"), "wh:a.same", "wh:b.same"));
        String file = work.file("few.csv", "id\n1\n");
        JsonNode stale = expect(200, prepare(as("cy"), file, "wh:b.same"));
        work.file("few.csv", "id\n1\n2\n");
        expect(409, execute(as("cy"), stale), "has changed", "Prepare the comparison again");

        JsonNode prepared = expect(200, prepare(as("cy"), file, "wh:b.same"));
        expect(404, execute(as("bo"), prepared));
        expect(
                400,
                as("cy").send(
                                "/api/v1/runs/execute",
                                Json.write(Map.of(
                                        "confirmation",
                                        prepared.path("confirmation").asString(),
                                        "target",
                                        "wh:a.orders"))));
        JsonNode started = expect(202, execute(as("cy"), prepared));
        assertThat(http.awaitRun(started.path("runId").asString()).results())
                .extracting(Result::source)
                .containsExactly("few.csv");
        assertThat(expect(202, execute(as("cy"), prepared))).isEqualTo(started);
    }

    @Test
    void aConfirmationExpiresWithTimeAndWithTheLimits() {
        Map.of("expires_at = 0", 410, "limits = 'earlier ones'", 409).forEach((change, status) -> {
            JsonNode prepared = expect(200, prepare(as("cy"), "wh:a.same", "wh:b.same"));
            Databases.execute(
                    store(),
                    "UPDATE confirmation SET %s WHERE run_id = '%s'"
                            .formatted(change, prepared.path("confirmation").asString()));
            expect(status, execute(as("cy"), prepared), "Prepare the comparison again");
        });
    }

    @Test
    void showsTheLoadAtWhichATableBeganToDifferAndTheOneAtWhichItHealed() {
        for (String step : List.of("a.stock 1 first", "b.stock 2 breaks", "b.stock 1 heals")) {
            String[] parts = step.split(" ", -1);
            http.post(
                    "/api/v1/loads",
                    Map.of(
                            "table",
                            "wh:" + parts[0],
                            "loadId",
                            parts[2],
                            "fullRefresh",
                            true,
                            "files",
                            List.of(work.file(parts[2] + ".csv", "id,n\n1," + parts[1] + "\n"))));
            await().atMost(Launched.PATIENCE)
                    .until(() -> http.results("loadId=" + parts[2]).stream()
                            .anyMatch(result -> result.pair() != null && !result.is(Verdict.WAITING)));
        }

        JsonNode episode = http.get("/api/v1/history?table=wh:b.stock")
                .path("pairs")
                .valueStream()
                .filter(pair -> pair.path("source").isString())
                .findFirst()
                .orElseThrow()
                .path("episodes")
                .path(0);
        assertThat(episode.path("healed").path("loadId").asString()).isEqualTo("heals");
        browser().open("/tables/wh:b.stock");
        browser.find(".notice", "healed at load heals");

        browser.click("tbody a", "What this load changed");
        browser.click("#source-point option[value='@after:breaks']", "");
        browser.click("button", "Estimate");
        browser.click("button", "Run the comparison");
        browser.find("h1", "wh:b.stock@after:breaks against wh:b.stock@after:heals");
        browser.find("tbody .tag", "Not tracked");
    }

    @Test
    void everyRouteHonoursATokensRoleAndTables() {
        String result = "/api/v1/results/" + swept("orders").comparisonId();
        String run = "/api/v1/runs/" + sweep.runId();
        assertThat(Stream.of(result, run + "?format=html"))
                .allSatisfy(path -> assertThat(http.send(path, null).body()).contains("10.98"));

        for (String path : List.of(
                result,
                run + "/summary",
                run + "?format=html",
                run + "?format=csv",
                "/api/v1/history?table=wh:b.orders")) {
            assertThat(as("reader").send(path, null).body())
                    .as(path)
                    .contains("wh:b.orders")
                    .doesNotContain("10.98");
            assertThat(as("outsider").send(path, null).body()).as(path).doesNotContain("wh:a.orders");
            expect(401, new Http(url).send(path, null));
        }
        assertThat(as("outsider").send("/api/v1/trend", null).body()).doesNotContain("match");
        assertThat(as("outsider").get("/api/v1/choices").path("pairs")).isEmpty();
    }

    @Test
    void saysSoWhereThereIsNothing() {
        browser().open("/results/nothing");
        browser.find("[role=alert]", "There is no result nothing");
        browser.open("/tables/wh:no.such");
        browser.find(".empty", "No history");
        browser.open("/runs");
        browser.find("tbody a", "twins");
    }
}

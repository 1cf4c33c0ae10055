package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.testkit.Databases;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What people do with the pages on an ordinary morning. {@link WebIT} runs these on its server and in its browser. */
abstract class PageUse {
    static final String LONG_NAME = "long_" + "name".repeat(40);

    /** A pair of 60 columns whose rare differences come last by key, and a small one that tests may mute. */
    static final String TABLES = """
            CREATE SCHEMA m;
            CREATE TABLE m.wide AS SELECT n AS id, n // 2 AS day, 1234567890123.25 + n AS total, n AS rare, %s FROM range(1000, 2200) r(n);
            CREATE TABLE m.%s AS SELECT * REPLACE (round(total) AS total, rare + (id = 2198)::INT AS rare) FROM m.wide WHERE id <> 2199;
            CREATE TABLE m.few AS SELECT n AS id, n // 2 AS day, n AS total FROM range(9) r(n);
            CREATE TABLE m.few_off AS SELECT * REPLACE (total + (id = 3)::INT AS total) FROM m.few;
            CREATE TABLE m.noisy AS FROM m.few_off""".formatted(
            IntStream.range(4, 60).mapToObj(i -> "'text' AS c" + i).collect(Collectors.joining(", ")), LONG_NAME);

    private final Browser browser;
    private final Http http;
    private final Run sweep;
    private final String store;

    PageUse(Browser browser, Http http, Run sweep, String store) {
        this.browser = browser;
        this.http = http;
        this.sweep = sweep;
        this.store = store;
    }

    @AfterEach
    void returnToTheUsualTokenAndScreen() {
        use("ada");
        browser.setWidth(1280);
    }

    private void use(String name) {
        browser.evaluate("sessionStorage.setItem('loadproof.token', '" + name + "-token')");
    }

    private Result compare(Map<String, ?> request) {
        return http.awaitRun(http.post("/api/v1/runs", request).path("runId").asString())
                .listedResults()
                .get(0);
    }

    private void assertNothingIsOffToTheSide() {
        assertThat(
                        browser.evaluate(
                                "[document.documentElement, ...document.querySelectorAll('.scroll')].filter(one => one.scrollWidth > one.clientWidth).length"))
                .isEqualTo(0L);
    }

    @Test
    void findsASweepBehindANightOfLoadsAndComesBackToThePlace() {
        Databases.execute(store, """
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120)
                INSERT INTO run (run_id, title, started_at) SELECT 'night' || i, 'load of wh:night.t' || i, unixepoch() * 1000000 - 3600000000 - i FROM n""");
        browser.open("/runs?kind=load&q=night");
        browser.click("a", "Older runs");
        browser.click("tbody a", "night.t100");
        browser.find("h1", "night.t100");
        browser.back();
        browser.find("a:focus", "night.t100");
        assertThat((Number) browser.evaluate("scrollY"))
                .extracting(Number::intValue)
                .matches(top -> top > 500);

        browser.click(".chip", "All");
        browser.type("[type=search]", "twins");
        browser.click("tbody a", "twins");
        browser.find("h1", "twins");
        browser.type("[type=search]", "Numbers rounded");
        browser.find("[role=status]", "1 of 3");
        browser.type("[type=search]", " ");
        browser.click(".cause", "Numbers rounded");
        browser.find(".chip", "All 1");
        browser.find("tbody a:focus, .chip:focus", "");
        browser.click("button", "CSV");
        browser.find("button:focus:not([aria-disabled])", "CSV");
    }

    @Test
    void aWideTableWithALongNameCanBeReadOnAnyScreen() {
        Result result = compare(Map.of("source", "wh:m.wide", "target", "wh:m." + LONG_NAME, "key", "id"));
        browser.open("/results/" + result.comparisonId());
        assertThat(browser.find(".snippet", "SELECT").getLocation().getY()).isLessThan(1200);
        browser.click(".snippet button", "Copy");
        browser.click("#column option", "rare");
        browser.find(".after.changed", "2199");
        browser.click(".chip", "Removed");
        browser.click("a", "History");
        browser.find("h2", "Loads and checks");
        assertNothingIsOffToTheSide();
        browser.back();
        assertThat(browser.find(".rows tbody tr", "Removed").getSize().getHeight())
                .isLessThan(200);
        browser.click("button", "55 more columns");
        browser.find(".whole dt", "c59");

        browser.setWidth(390);
        assertNothingIsOffToTheSide();
        browser.click(".chip", "All");
        browser.click("button", "Show more");
        browser.find(".rows tr:focus", "1025");
        assertNothingIsOffToTheSide();
        assertThat(browser.find(".after.changed .value", "1234567891123")
                        .getSize()
                        .getHeight())
                .isLessThan(30);
        browser.awaitNo(".snippet button", "Copied");
        for (String page : List.of("/", "/runs", "/runs/" + result.runId())) {
            browser.open(page);
            browser.find("tbody a", "");
            assertNothingIsOffToTheSide();
        }
    }

    @Test
    void aCountThatStoppedEarlyIsALowerBound() {
        Result result = compare(Map.of(
                "source", "wh:m.wide", "target", "wh:m." + LONG_NAME, "key", "id", "stopAfter", 5, "track", false));
        browser.open("/runs/" + result.runId());
        browser.find("tbody", "at least 5 changed");
        browser.click("tbody a", "");
        browser.find(".figures div", "Changedat least 5");
        browser.find(".figures div", "Unchangednot all rows were compared");
        browser.find(".notice", "is not tracked");
    }

    @Test
    void theFormNamesTheFieldAtFaultAndOutlivesAVisitElsewhere() {
        browser.open("/new?source=wh:m.few&target=wh:m.few_off");
        Map.of("total >", "The filter has nothing after >", "totl > 3", "The nearest is \"total\"")
                .forEach((filter, advice) -> {
                    browser.type("#where", filter, Keys.ENTER);
                    browser.find("#where-fault", advice);
                });
        browser.type("#where", "total >= 0");
        browser.type("#key", "day");
        browser.click("nav a", "Runs");
        browser.find("h1", "Runs");
        browser.back();
        browser.click("button", "Estimate");
        browser.find("button", "Run the comparison");
        Databases.execute(store, "UPDATE confirmation SET expires_at = 0 WHERE request LIKE '%total >= 0%'");
        browser.click("button", "Run the comparison");
        browser.click("button", "Estimate again");
        browser.click("button", "Run the comparison");
        browser.click("tbody a", "few_off");
        browser.find(".notice", "The key (day) is not unique");
        browser.find(".facts", "total >= 0");

        browser.open(
                "/new?source=wh:m.few&target=wh:m.few_off&column=total&within=1&reason=ticket+12&until=2999-01-01");
        browser.click("#untracked", "");
        browser.click("button", "Estimate");
        browser.click("button", "Run the comparison");
        browser.click("tbody a", "few_off");
        browser.find(".heading .badge", "Match");
        browser.find(".facts", "2999-01-01; ticket 12");
        browser.find(".notice", "is not tracked");
        assertThat(http.get("/api/v1/keys?table=wh:m.few_off").path("key"))
                .as("neither a repeated nor an inferred key")
                .isEmpty();
    }

    @Test
    void offersEachTokenWhatItMayDoAndAsksAgainForOneThatIsRevoked() {
        use("reader");
        browser.open("/runs/" + sweep.runId());
        browser.find("h2", "Results");
        assertThat(browser.texts("a, button"))
                .noneMatch(text -> text.contains("Retry") || text.contains("New comparison"));
        use("revoked");
        browser.find(".notice", "revoked");
        browser.type("#token", "  ", Keys.ENTER);
        browser.find(".notice", "Enter a token");
        browser.type("#token", "outsider-token", Keys.ENTER);
        browser.find("h2", "Not for this token");
        browser.open("/tables/wh:b.orders");
        browser.find(".empty", "limited to wh:other.*");
    }

    @Test
    void showsWhatIsNewAndAnothersRetryAndThenMutesAndForgets() {
        Result first = compare(Map.of("source", "wh:m.few", "target", "wh:m.noisy"));
        browser.open("/runs/" + first.runId());
        browser.find("tbody", "1 changed");
        http.post("/api/v1/runs/" + first.runId() + "/retry", Map.of());
        browser.find("tbody .tag", "Attempt 2");
        browser.click("tbody a", "noisy");
        browser.click(".notice a", "attempt 1");
        browser.find(".notice", "has been retried since");

        browser.open("/");
        browser.click("#news-new a", "wh:m.noisy");
        browser.click("a", "History");
        browser.click("button", "Mute");
        browser.type("#reason", "ticket 12", Keys.ENTER);
        browser.find(".list", "ticket 12");
        browser.click("button", "Unmute");
        browser.awaitNo(".list", "ticket 12");
        browser.click("button", "Forget…");
        browser.click("button", "Forget this table");
        browser.find(".notice", "was forgotten");
        assertThat(http.get("/api/v1/tables").toString()).doesNotContain("noisy");
    }

    @Test
    void anErrorIsNoProofThatNothingDiffers() {
        compare(Map.of("source", "wh:m.few", "target", "wh:m.wide", "key", "nothing"));
        browser.open("/tables/wh:m.wide");
        browser.find("p", "No check has reached a proof");
    }
}

package dev.loadproof.cli;

import static dev.loadproof.cli.UpServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The ledger is in DuckDB and the report store in the data folder, whose topics also hold unread events. */
class SqliteUpgradeIT extends UpgradeContract {
    private Map<String, JsonNode> dueResults;

    @Override
    String newWarehouse(Path folder) {
        return "jdbc:duckdb:" + folder.resolve("wh.duckdb");
    }

    @Override
    String newStore() {
        return "";
    }

    @Override
    String slowQuery() {
        return "SELECT 1 AS id FROM range(6000) WHERE sleep_ms(100 + range % 2) IS NULL";
    }

    @Override
    void betweenVersions(Path folder, String warehouse) throws Exception {
        dueResults = UnreadEvents.leaveIn(folder, warehouse, release);
    }

    @Test
    void unreadEventsGetTheResultsThatTheReleaseGives() {
        dueResults.forEach((table, due) -> eventually(() -> assertThat(JsonMembers.lost(
                        table, due, server.get("/results?table=" + table).path("results")))
                .isEmpty()));
    }

    @Test
    void anUnreadLoadRequestIsLoadedWithItsOptions() {
        JsonNode load = server.awaitLoad(UnreadEvents.QUEUED_LOAD, "COMPLETED");
        assertThat(load.path("rowsInserted").asInt()).as("one row for each key").isEqualTo(5);
        assertThat(server.verdictsOf(load.path("runId").asString())).containsExactly("MATCH");
    }
}

package dev.loadproof.report.operations;

import dev.loadproof.configuration.LineageSettings;
import dev.loadproof.configuration.RetentionSettings;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.store.Feed;
import dev.loadproof.report.store.RepairScripts;
import dev.loadproof.report.store.Sql;
import dev.loadproof.report.store.States;
import dev.loadproof.report.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.node.ObjectNode;

/** Removes old results, and sooner their differing rows. What tells a configured pair's present state stays. */
final class Retention {
    private static final String EXPIRED =
            "Its differing rows are no longer kept (retention.differences). Compare again to see them.";
    /** Small transactions, so that results keep arriving meanwhile. */
    private static final int BATCH = 200;

    private final Store store;
    private final RetentionSettings settings;
    private Instant nextSweep = Instant.EPOCH;

    Retention(Store store, RetentionSettings settings) {
        this.store = store;
        this.settings = settings;
    }

    void sweepIfDue(Instant now) {
        if (now.isAfter(nextSweep)) {
            sweep(now);
            nextSweep = now.plus(interval());
        }
    }

    /** Often enough that nothing outstays its time by more than a tenth. */
    private Duration interval() {
        long shortest =
                Math.min(settings.results().toMillis(), settings.differences().toMillis());
        return Duration.ofMillis(
                Math.max(1000, Math.min(shortest / 10, Duration.ofMinutes(10).toMillis())));
    }

    void sweep(Instant now) {
        Instant resultsFrom = now.minus(settings.results());
        Instant rowsFrom = Collections.max(List.of(resultsFrom, now.minus(settings.differences())));
        States states = new States(store);
        Set<String> kept = states.runsToKeep(resultsFrom);
        inBatches("""
                SELECT run_id FROM run r WHERE started_at < :time
                AND NOT EXISTS (SELECT 1 FROM outcome o WHERE o.run_id = r.run_id AND o.read_at >= :time)
                AND NOT EXISTS (SELECT 1 FROM current_outcome c WHERE c.run_id = r.run_id AND c.pair IS NOT NULL)""", resultsFrom, (sql, runId) -> {
            if (!kept.contains(runId)) {
                removeRun(sql, runId);
            }
        });
        states.prune(resultsFrom);
        new RepairScripts(store).prune(rowsFrom, now);
        inBatches(
                "SELECT comparison_id FROM outcome WHERE read_at < :time AND difference_chunks > 0",
                rowsFrom,
                Retention::markExpired);
        store.write(sql -> {
            sql.update("DELETE FROM difference_chunk WHERE read_at < ?", rowsFrom);

            sql.update("DELETE FROM served WHERE read_at < ?", rowsFrom);
            sql.update(
                    "DELETE FROM outbox_alert WHERE message_id IN (SELECT message_id FROM outbox_message WHERE set_aside_at < ?)",
                    resultsFrom);
            sql.update("DELETE FROM outbox_message WHERE set_aside_at < ?", resultsFrom);
            // There is one for every verdict, so a receiver that stays away would fill the store.
            String unsentEvents = "FROM outbox_alert WHERE receiver = ? AND raised_at < ?";
            sql.update(
                    "DELETE FROM outbox_message WHERE message_id IN (SELECT message_id " + unsentEvents + ")",
                    LineageSettings.ReportTo.ID,
                    resultsFrom);
            sql.update("DELETE " + unsentEvents, LineageSettings.ReportTo.ID, resultsFrom);
        });
    }

    private void inBatches(String query, Instant time, BiConsumer<Sql, String> remove) {
        List<String> ids = store.read(sql -> sql.client()
                .sql(query)
                .param("time", Store.micros(time))
                .query((row, number) -> row.getString(1))
                .list());
        for (int from = 0; from < ids.size(); from += BATCH) {
            List<String> batch = ids.subList(from, Math.min(from + BATCH, ids.size()));
            store.write(sql -> {
                Feed.takeTurn(sql);
                batch.forEach(id -> remove.accept(sql, id));
            });
        }
    }

    private static void removeRun(Sql sql, String runId) {
        for (String table : List.of("outcome", "planned", "plan_chunk", "run_control", "run")) {
            sql.update("DELETE FROM " + table + " WHERE run_id = ?", runId);
        }
    }

    /** The result says that its list is cut, so that an empty one does not read as "no rows differ". */
    private static void markExpired(Sql sql, String comparisonId) {
        sql.find(
                        String.class,
                        "SELECT document FROM outcome WHERE comparison_id = ? AND difference_chunks > 0",
                        comparisonId)
                .ifPresent(stored -> {
                    ObjectNode result = (ObjectNode) Documents.JSON.readTree(stored);
                    result.put("differencesTruncated", true)
                            .withArrayProperty("warnings")
                            .add(EXPIRED);
                    sql.update(
                            "UPDATE outcome SET difference_chunks = 0, document = ? WHERE comparison_id = ? AND document = ?",
                            result.toString(),
                            comparisonId,
                            stored);
                });
    }
}

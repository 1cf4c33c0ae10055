package dev.loadproof.report.store;

import dev.loadproof.model.run.PlanRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What has been asked of runs, and what a retry would repeat. */
public record Controls(Store store) {
    /** A comparison of a run.
     *
     * @param verdict null while its latest attempt has no final outcome
     * @param stale whether that outcome is, and a new check could say more: the proof of a load speaks of its own time */
    public record Planned(
            String comparisonId,
            PlanRequest.Repeat sides,
            int attempt,
            @Nullable String verdict,
            boolean stale) {}

    public List<Planned> plannedIn(String runId) {
        return store.read(sql -> sql.list(
                (row, number) -> new Planned(
                        row.getString(1),
                        new PlanRequest.Repeat(row.getString(2), row.getString(3), row.getString(4)),
                        row.getInt(5),
                        row.getString(6),
                        row.getBoolean(7)),
                """
 SELECT p.comparison_id, coalesce(p.pair, o.pair), coalesce(p.source, o.source), coalesce(p.target, o.target, ''), p.attempt, o.verdict,
                    (o.pair IS NOT NULL OR o.load_id IS NULL) AND %s
 FROM planned p LEFT JOIN outcome o ON o.comparison_id = p.comparison_id AND o.attempt >= p.attempt AND o.verdict <> 'WAITING'
 WHERE p.run_id = ? AND p.attempt > 0""".formatted(ResultRows.IS_STALE),
                Store.indexable(runId)));
    }

    public Optional<String> originOf(String runId) {
        return store.read(
                sql -> sql.find(String.class, "SELECT origin FROM run WHERE run_id = ?", Store.indexable(runId)));
    }
    /** A cancel stands until a retry. The comparison id is empty for the whole run. */
    public void note(String runId, String comparisonId, String action, Instant at) {
        store.write(sql -> sql.update("""
 INSERT INTO run_control AS known (run_id, comparison_id, action, given_at) VALUES (?, ?, ?, ?)
 ON CONFLICT (run_id, comparison_id) DO UPDATE SET action = excluded.action, given_at = excluded.given_at
 WHERE known.action <> 'CANCEL' OR excluded.action = 'RETRY'""", Store.indexable(runId), comparisonId, action, at));
    }
    /** From now on the run waits for this attempt of these comparisons. */
    public void expect(String runId, List<String> comparisonIds, int attempt) {
        store.write(sql -> {
            Feed.takeTurn(sql);
            store.batch(
                    "UPDATE planned SET attempt = ? WHERE run_id = ? AND comparison_id = ? AND attempt BETWEEN 1 AND ?",
                    comparisonIds,
                    id -> List.of(attempt, Store.indexable(runId), id, attempt));
        });
    }
}

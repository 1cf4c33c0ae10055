package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Results;
import dev.loadproof.report.state.Sides;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Folds events into the store. Neither a repeat nor another order of arrival changes what it ends up holding. */
public record Recorder(Store store) {
    private record Ended(Result result, int attempt, int chunks) {}

    public void record(List<? extends SpecificRecord> events) {
        List<Ended> outcomes = new ArrayList<>();
        List<DifferencesFound> chunks = new ArrayList<>();
        List<RunPlanned> plans = new ArrayList<>();
        store.write(sql -> {
            Feed.takeTurn(sql);
            for (SpecificRecord event : events) {
                if (event instanceof RunRequested request) {
                    recordRun(
                            sql,
                            request.getRunId(),
                            RequestEvents.in(request).origin().title(),
                            request.getRequestedAt());
                } else if (event instanceof RunPlanned plan) {
                    if (!isStray(sql, plan)) {
                        recordPlan(sql, plan);
                        plans.add(plan);
                    }
                } else if (event instanceof DifferencesFound chunk) {
                    chunks.add(chunk);
                } else if (event instanceof ComparisonNoted note) {
                    recordNote(sql, note, outcomes);
                } else {
                    outcomeOf(event).ifPresent(outcomes::add);
                }
            }
            store.batch(
                    "INSERT INTO difference_chunk (comparison_id, read_at, chunk, differences) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    chunks,
                    chunk -> List.of(
                            Store.indexable(chunk.getComparisonId()),
                            Store.micros(chunk.getReadAt()),
                            chunk.getChunk(),
                            Documents.JSON.writeValueAsString(Evidence.in(chunk))));
            recordOutcomes(
                    outcomes.stream().filter(outcome -> !isStray(sql, outcome)).toList());
            new Tracker(store, sql).catchUp();
            recordDepartures(sql, plans);
        });
    }

    private static boolean isStray(Sql sql, RunPlanned plan) {
        return plan.getAttempt() == 1
                && plan.getSides().size() == 1
                && plan.getSides().entrySet().stream()
                        .allMatch(only -> only.getValue().getSource() == null
                                && wasPlannedWithout(sql, plan.getRunId(), only.getKey()));
    }

    /**
     * A request that is read again after a crash may no longer be plannable, as when its pair has left the configuration.
     * That result, which has no source, is not to join a run that was planned the first time.
     */
    private static boolean isStray(Sql sql, Ended outcome) {
        Result result = outcome.result;
        return outcome.attempt == 1
                && result.source() == null
                && wasPlannedWithout(sql, result.runId(), result.comparisonId());
    }

    private static boolean wasPlannedWithout(Sql sql, String runId, String comparisonId) {
        return sql.find(
                        Boolean.class,
                        """
                        SELECT EXISTS (SELECT 1 FROM plan_chunk WHERE run_id = ? GROUP BY plan_id HAVING count(*) >= max(chunks))
                          AND NOT EXISTS (SELECT 1 FROM planned WHERE run_id = ? AND comparison_id = ?)""",
                        Store.row(runId, runId, comparisonId).toArray())
                .orElseThrow();
    }

    private static Optional<Ended> outcomeOf(SpecificRecord event) {
        return OutcomeReader.outcomeIn(event)
                .map(outcome -> new Ended(Results.of(outcome), outcome.ref().attempt(), OutcomeReader.chunksOf(event)));
    }

    private static void recordRun(Sql sql, String runId, String title, Instant startedAt) {
        sql.update("""
 INSERT INTO run AS known (run_id, title, started_at) VALUES (?, ?, ?)
 ON CONFLICT (run_id) DO UPDATE SET title = excluded.title, started_at = excluded.started_at
 WHERE excluded.started_at < known.started_at""", Store.indexable(runId), Store.indexable(title), startedAt);
    }

    private void recordPlan(Sql sql, RunPlanned plan) {
        String runId = Store.indexable(plan.getRunId());
        recordRun(sql, plan.getRunId(), plan.getTitle(), plan.getPlannedAt());
        if (plan.getOrigin() != null) {
            sql.update(
                    "UPDATE run SET origin = ?, loaded_table = coalesce(loaded_table, ?) WHERE run_id = ?",
                    plan.getOrigin(),
                    loadedTableOf(plan),
                    runId);
        }
        store.batch("""
  INSERT INTO planned AS known (run_id, comparison_id, pair, source, target, attempt) VALUES (?, ?, ?, ?, ?, ?)
  ON CONFLICT (run_id, comparison_id) DO UPDATE SET attempt = excluded.attempt WHERE known.attempt BETWEEN 1 AND excluded.attempt - 1""", plan.getComparisonIds(), id -> {
            var sides = plan.getSides().getOrDefault(id, new dev.loadproof.schemas.events.internal.Sides());
            return Store.row(runId, id, sides.getPair(), sides.getSource(), sides.getTarget(), plan.getAttempt());
        });
        store.batch(
                "UPDATE planned SET attempt = 0 WHERE run_id = ? AND comparison_id = ?",
                plan.getRetired(),
                id -> Store.row(runId, id));
        sql.update(
                "INSERT INTO plan_chunk (run_id, plan_id, chunk, chunks, provenance) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                runId,
                Store.indexable(plan.getPlanId()),
                plan.getChunk(),
                plan.getChunks(),
                plan.getProvenance());
    }

    /** As results spell it, which the load's own event need not. */
    private static @Nullable String loadedTableOf(RunPlanned plan) {
        if (!(PlanEvents.originIn(plan.getOrigin()) instanceof LoadEvent load)) {
            return null;
        }
        return Sides.tableIn(load.table())
                .flatMap(named -> plan.getSides().values().stream()
                        .flatMap(sides -> Stream.of(sides.getTarget(), sides.getSource()))
                        .flatMap(side -> Sides.tableIn(side).stream())
                        .filter(named::mayName)
                        .findFirst())
                .map(table -> Store.indexable(Names.fold(table.toString())))
                .orElse(null);
    }

    private void recordDepartures(Sql sql, List<RunPlanned> chunks) {
        Departures departures = new Departures(store, sql);
        chunks.forEach(departures::removeRetired);
        Set<String> seen = new HashSet<>();
        for (RunPlanned plan : chunks) {
            String runId = Store.indexable(plan.getRunId());
            if (plan.getAttempt() == 1 && seen.add(runId)) {
                sql.find(
                                String.class,
                                "SELECT origin FROM run r WHERE run_id = ? AND loaded_table IS NULL AND ? <= (SELECT count(*) FROM plan_chunk c WHERE c.run_id = r.run_id AND c.plan_id = ?)",
                                runId,
                                plan.getChunks(),
                                Store.indexable(plan.getPlanId()))
                        .map(PlanEvents::originIn)
                        .filter(Origin.Asked.class::isInstance)
                        .map(Origin.Asked.class::cast)
                        .ifPresent(asked -> {
                            departures.removeUnswept(runId, asked, plan.getPlannedAt());
                            departures.removeNamedInVain(runId, asked, plan.getPlannedAt());
                        });
            }
        }
    }

    private static void recordNote(Sql sql, ComparisonNoted note, List<Ended> outcomes) {
        Optional.ofNullable(note.getWaiting()).flatMap(Recorder::outcomeOf).ifPresent(outcomes::add);
        if (note.getScanId() != null) {
            sql.update(
                    "INSERT INTO served (comparison_id, read_at, scan_id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                    Store.row(note.getComparisonId(), note.getReadAt(), note.getScanId())
                            .toArray());
        }
    }
    /**
     * The first final outcome of an attempt stands, so that work repeated after a crash cannot change a verdict. The latest
     * attempt has the comparison's id, and each earlier one an id of its own.
     */
    private void recordOutcomes(List<Ended> arrived) {
        List<Ended> outcomes = arrived.stream()
                .sorted(Comparator.comparingInt(Ended::attempt).reversed())
                .toList();
        store.batch(
                "UPDATE outcome SET comparison_id = attempt_id WHERE comparison_id = ? AND attempt < ?",
                outcomes.stream().filter(outcome -> outcome.attempt > 1).toList(),
                outcome -> Store.row(outcome.result.comparisonId(), outcome.attempt));
        store.batch("""
                INSERT INTO outcome AS known (comparison_id, planned_id, attempt_id, run_id, subject_id, pair, source, target,
                    source_folded, target_folded, load_id, batch_id, verdict, attempt, read_at, difference_chunks, document, untracked)
                VALUES (CASE WHEN EXISTS (SELECT 1 FROM outcome WHERE comparison_id = ? AND attempt > ?) THEN ? ELSE ? END,
                    ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'NEW')
                ON CONFLICT (attempt_id) DO UPDATE SET pair = excluded.pair, verdict = excluded.verdict, read_at = excluded.read_at,
                    difference_chunks = excluded.difference_chunks, document = excluded.document, feed_position = NULL, untracked = 'NEW'
                WHERE known.verdict = 'WAITING' AND excluded.verdict <> 'WAITING'\s""", outcomes, outcome -> {
            Result result = outcome.result.asAttempt(outcome.result.comparisonId(), outcome.attempt, List.of(), false);
            String attemptId = Result.attemptId(result.comparisonId(), outcome.attempt);
            List<@Nullable Object> values = Store.row(
                    result.comparisonId(),
                    outcome.attempt,
                    attemptId,
                    result.comparisonId(),
                    result.comparisonId(),
                    attemptId,
                    result.runId(),
                    CheckLog.subjectOf(result),
                    result.pair(),
                    result.source(),
                    result.target(),
                    result.source() == null ? null : Names.fold(result.source()),
                    Names.fold(result.target()),
                    result.loadId(),
                    result.batchId(),
                    result.verdict(),
                    outcome.attempt,
                    result.readAt(),
                    outcome.chunks);
            values.add(Documents.JSON.writeValueAsString(result));
            return values;
        });
    }
}

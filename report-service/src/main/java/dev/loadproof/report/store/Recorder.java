package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Results;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.schemas.events.internal.Sides;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Folds events into the store. Neither a repeat nor another order of arrival changes what it ends up holding. */
public record Recorder(Store store) {
    private record Ended(Result result, int attempt, int chunks) {}

    public void record(List<? extends SpecificRecord> events) {
        List<Ended> outcomes = new ArrayList<>();
        List<DifferencesFound> chunks = new ArrayList<>();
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
                    recordPlan(sql, plan);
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
            recordOutcomes(sql, outcomes);
        });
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
            sql.update("UPDATE run SET origin = ? WHERE run_id = ?", plan.getOrigin(), runId);
        }
        store.batch("""
  INSERT INTO planned AS known (run_id, comparison_id, pair, source, target, attempt) VALUES (?, ?, ?, ?, ?, ?)
  ON CONFLICT (run_id, comparison_id) DO UPDATE SET attempt = excluded.attempt WHERE known.attempt BETWEEN 1 AND excluded.attempt - 1""", plan.getComparisonIds(), id -> {
            Sides sides = plan.getSides().getOrDefault(id, new Sides());
            return Store.row(runId, id, sides.getPair(), sides.getSource(), sides.getTarget(), plan.getAttempt());
        });
        store.batch(
                "UPDATE planned SET attempt = 0 WHERE run_id = ? AND comparison_id = ?",
                plan.getRetired(),
                id -> Store.row(runId, id));
        sql.update(
                "INSERT INTO plan_chunk (run_id, plan_id, chunk, chunks) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                runId,
                Store.indexable(plan.getPlanId()),
                plan.getChunk(),
                plan.getChunks());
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
    /** The first final outcome of an attempt stands, so that work repeated after a crash cannot change a verdict. */
    private void recordOutcomes(Sql sql, List<Ended> outcomes) {
        int[] stored = store.batch("""
 INSERT INTO outcome AS known (comparison_id, run_id, subject_id, pair, source, target, source_folded, target_folded,
   load_id, batch_id, verdict, attempt, read_at, difference_chunks, is_open, document)
 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
 ON CONFLICT (comparison_id) DO UPDATE SET verdict = excluded.verdict, attempt = excluded.attempt, read_at = excluded.read_at,
   difference_chunks = excluded.difference_chunks, is_open = excluded.is_open, document = excluded.document, feed_position = NULL
 WHERE excluded.attempt > known.attempt
   OR (excluded.attempt = known.attempt AND known.verdict = 'WAITING' AND excluded.verdict <> 'WAITING')""", outcomes, outcome -> {
            Result result = outcome.result;
            List<@Nullable Object> values = Store.row(
                    result.comparisonId(),
                    result.runId(),
                    CurrentStates.subjectOf(result),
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
                    outcome.chunks,
                    result.is(Verdict.MISMATCH) ? 1 : 0);
            values.add(Documents.JSON.writeValueAsString(result));
            return values;
        });
        CurrentStates.update(
                store,
                sql,
                IntStream.range(0, stored.length)
                        .filter(i -> stored[i] != 0)
                        .mapToObj(i -> outcomes.get(i).result)
                        .toList());
    }
}

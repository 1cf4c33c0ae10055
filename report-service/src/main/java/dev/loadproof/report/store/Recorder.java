package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Outcomes;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Folds events into the store. Neither a repeat nor another order of arrival changes what it ends up holding. */
public final class Recorder {
    private final Store store;

    public Recorder(Store store) {
        this.store = store;
    }

    public void record(List<? extends SpecificRecord> events) {
        store.write(sql -> {
            for (SpecificRecord event : events) {
                if (event instanceof RunRequested request) {
                    String title = request.getPair() != null
                            ? request.getPair()
                            : request.getSource() + " against " + request.getTarget();
                    recordRun(sql, request.getRunId(), title, request.getRequestedAt());
                } else if (event instanceof RunPlanned plan) {
                    recordPlan(sql, plan);
                } else if (event instanceof DifferencesFound chunk) {
                    recordChunk(sql, chunk);
                } else {
                    int chunks = Outcomes.chunksOf(event);
                    Outcomes.resultOf(event)
                            .ifPresent(result -> recordResult(
                                    sql,
                                    result,
                                    Subject.of((GenericRecord) event).attempt(),
                                    chunks));
                }
            }
        });
    }

    private static void recordRun(JdbcClient sql, String runId, String title, Instant startedAt) {
        sql.sql("""
                INSERT INTO run AS known (run_id, title, started_at) VALUES (?, ?, ?)
                ON CONFLICT (run_id) DO UPDATE SET title = excluded.title, started_at = excluded.started_at
                WHERE excluded.started_at < known.started_at""")
                .params(Store.indexable(runId), Store.indexable(title), Store.micros(startedAt))
                .update();
    }

    private static void recordPlan(JdbcClient sql, RunPlanned plan) {
        String runId = Store.indexable(plan.getRunId());
        recordRun(sql, plan.getRunId(), plan.getTitle(), plan.getPlannedAt());
        for (String comparisonId : plan.getComparisonIds()) {
            sql.sql("INSERT INTO planned (run_id, comparison_id) VALUES (?, ?) ON CONFLICT DO NOTHING")
                    .params(runId, Store.indexable(comparisonId))
                    .update();
        }
        sql.sql("INSERT INTO plan_chunk (run_id, plan_id, chunk, chunks) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(runId, Store.indexable(plan.getPlanId()), plan.getChunk(), plan.getChunks())
                .update();
    }

    private static void recordChunk(JdbcClient sql, DifferencesFound chunk) {
        sql.sql(
                        "INSERT INTO difference_chunk (comparison_id, read_at, chunk, differences) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
                .params(
                        Store.indexable(chunk.getComparisonId()),
                        Store.micros(chunk.getReadAt()),
                        chunk.getChunk(),
                        Documents.JSON.writeValueAsString(Evidence.in(chunk)))
                .update();
    }

    /** The first outcome of an attempt stands, so that work repeated after a crash cannot change a verdict. */
    private static void recordResult(JdbcClient sql, Result result, int attempt, int chunks) {

        String subjectId = Ids.derivedFrom(String.valueOf(result.source()), result.target());
        sql.sql("""
                INSERT INTO outcome AS known (comparison_id, run_id, subject_id, pair, source, target, source_folded, target_folded,
                                              load_id, batch_id, verdict, attempt, read_at, difference_chunks, document)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (comparison_id) DO UPDATE SET verdict = excluded.verdict, attempt = excluded.attempt, read_at = excluded.read_at,
                    difference_chunks = excluded.difference_chunks, document = excluded.document
                WHERE excluded.attempt > known.attempt""")
                .params(Stream.of(
                                result.comparisonId(),
                                result.runId(),
                                subjectId,
                                result.pair(),
                                result.source(),
                                result.target(),
                                result.source() == null ? null : Names.fold(result.source()),
                                Names.fold(result.target()),
                                result.loadId(),
                                result.batchId(),
                                result.verdict())
                        .map(text -> text == null ? null : Store.indexable(text))
                        .toList())
                .params(attempt, Store.micros(result.readAt()), chunks, Documents.JSON.writeValueAsString(result))
                .update();
    }
}

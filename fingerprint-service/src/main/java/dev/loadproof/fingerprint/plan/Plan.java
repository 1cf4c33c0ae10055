package dev.loadproof.fingerprint.plan;

import dev.loadproof.comparison.Role;
import dev.loadproof.comparison.Task;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.TableOptions;
import dev.loadproof.config.TableReference;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Plans;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** The comparisons of one run, each as the event that starts it or already ends it. */
final class Plan {
    private final String runId;
    private final @Nullable String loadId;
    private final @Nullable String batchId;
    private final Map<String, SpecificRecord> events = new LinkedHashMap<>();

    Plan(String runId, @Nullable String loadId, @Nullable String batchId) {
        this.runId = runId;
        this.loadId = loadId;
        this.batchId = batchId;
    }

    Subject subject(@Nullable String pair, @Nullable Object source, Object target) {
        String sourceName = Objects.toString(source, null);
        String id = Ids.derivedFrom(runId, String.valueOf(pair), String.valueOf(sourceName), target.toString());
        return subjectWithId(id, pair, sourceName, target.toString());
    }

    Subject subjectWithId(String comparisonId, @Nullable String pair, @Nullable String source, String target) {
        return new Subject(comparisonId, runId, pair, source, target, loadId, batchId, 1);
    }

    void compare(Subject subject, Task task, long estimatedRows) {
        ComparisonRequested requested = subject.newEvent(ComparisonRequested::new);
        requested.setTask(task.toJson());
        requested.setEstimatedRows(estimatedRows);
        events.put(subject.comparisonId(), requested);
    }

    void reportAbsent(@Nullable String pair, TableReference source, TableReference target, Role absent) {
        Subject subject = subject(pair, source, target);
        TableMismatched mismatched = subject.newOutcome(TableMismatched::new, Instant.now());
        mismatched.setTask(
                Task.of(source, target, TableOptions.NONE).without(absent).toJson());
        events.put(subject.comparisonId(), mismatched);
    }

    void end(Subject subject, Verdict verdict, String reason) {
        events.put(subject.comparisonId(), subject.failed(verdict, reason));
    }

    /** Runs a step of planning. If it fails, that is the subject's result, and the rest of the plan stands. */
    void attempt(Subject subject, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            LoadproofException failure = LoadproofException.from(e);
            events.put(subject.comparisonId(), subject.brokenOff(false, failure.message(), failure.isOutage()));
        }
    }

    boolean isEmpty() {
        return events.isEmpty();
    }

    /** The ids go last: a crash must not leave a planned id that nothing was started for. */
    void send(String title, EventSink sink) {
        sink.send(List.copyOf(events.values()));
        sink.send(Plans.of(runId, title, List.copyOf(events.keySet())));
    }
}

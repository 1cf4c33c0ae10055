package dev.loadproof.fingerprint.plan;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Plans;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.RunPlanned;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** The comparisons of one run, each as the event that starts it or already ends it. */
public final class Plan {
    private static final int LONGEST_ORIGIN = 200_000;
    private @Nullable TableReference loadedTable;
    private final String runId;
    private final String title;
    private final Origin origin;
    private final int attempt;
    private final Map<String, SpecificRecordBase> events = new LinkedHashMap<>();
    private final Map<String, ComparisonSpec> specs = new HashMap<>();
    private final List<String> retired = new ArrayList<>();

    Plan(String runId, String title, Origin origin, int attempt) {
        this.runId = runId;
        this.title = title;
        this.origin = origin;
        this.attempt = attempt;
    }

    ComparisonRef subject(@Nullable String pair, @Nullable Object source, Object target) {
        String sourceName = Objects.toString(source, null);
        return subjectWithId(
                Ids.derivedFrom(runId, String.valueOf(pair), String.valueOf(sourceName), target.toString()),
                pair,
                sourceName,
                target.toString());
    }

    ComparisonRef subjectWithId(String comparisonId, @Nullable String pair, @Nullable String source, String target) {
        TableLoaded load = origin.load();
        return new ComparisonRef(
                comparisonId,
                runId,
                pair,
                source,
                target,
                load == null ? null : load.getLoadId(),
                load == null ? null : load.getBatchId(),
                attempt);
    }

    void compare(ComparisonRef subject, ComparisonSpec spec, long estimatedRows) {
        ComparisonRequested requested = subject.newEvent(ComparisonRequested::new);
        requested.setTask(spec.toJson());
        requested.setEstimatedRows(estimatedRows);
        events.put(subject.comparisonId(), requested);
        specs.put(subject.comparisonId(), spec);
    }

    void end(ComparisonRef subject, Verdict verdict, String reason) {
        events.put(subject.comparisonId(), subject.failed(verdict, reason));
    }
    /** Runs a step of planning. If it fails, that is the subject's result, and the rest of the plan stands. */
    void attempt(ComparisonRef subject, Runnable step) {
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

    void keepOnly(Predicate<ComparisonSpec> wanted) {
        specs.forEach((id, spec) -> {
            if (!wanted.test(spec)) {
                events.remove(id);
            }
        });
    }
    /** Leaves only what a retry repeats. */
    void narrowTo(PlanRequested retry) {
        if (!retry.getRepeatsAll()) {
            events.keySet().retainAll(retry.getRepeats().keySet());
        }
        retry.getRepeats().forEach((id, sides) -> {
            if (!events.containsKey(id) && retry.getRepeatsAll()) {
                retired.add(id);
            } else if (!events.containsKey(id)) {
                end(
                        subjectWithId(id, sides.getPair(), sides.getSource(), sides.getTarget()),
                        Verdict.ERROR,
                        sides.getTarget()
                                + " is no longer part of what this run compares, or cannot be reached. Check the configuration, and start a new run.");
            }
        });
    }

    public boolean metAnOutage() {
        return events.values().stream()
                .anyMatch(event -> event instanceof ValidationFailed failed && failed.getOutage());
    }

    public String runId() {
        return runId;
    }

    public int attempt() {
        return attempt;
    }

    public Origin origin() {
        return origin;
    }

    public List<SpecificRecord> events() {
        return List.copyOf(events.values());
    }

    public ComparisonSpec specOf(ComparisonRequested request) {
        return requireNonNull(specs.get(request.getComparisonId()));
    }
    /** To be sent after the events: a crash must not leave a planned id that nothing was started for. */
    public List<RunPlanned> announcement() {
        String written = origin.toJson();
        List<RunPlanned> chunks = Plans.of(
                runId,
                title,
                attempt,
                written.length() > LONGEST_ORIGIN ? null : written,
                events.values().stream().map(ComparisonRef::of).toList());
        chunks.get(0).setRetired(retired);
        return chunks;
    }

    void send(EventSink sink) {
        sink.send(events());
        sink.send(announcement());
    }

    void noteLoaded(TableReference table) {
        loadedTable = table;
    }
    /** As the catalog spells it. */
    public TableReference loadedTable() {
        return requireNonNull(loadedTable);
    }
}

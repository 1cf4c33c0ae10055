package dev.loadproof.report.result;

import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RunPlanned;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** Folds the events of one run in memory, for a command that has no store. */
public final class RunCollector {
    private final Instant startedAt = Instant.now();
    private final Map<String, List<Evidence>> differences = new HashMap<>();
    private final List<Result> results = new ArrayList<>();
    private String runId = "";
    private String title = "";
    private long planned;

    public synchronized void accept(SpecificRecord event) {
        if (event instanceof RunPlanned plan) {
            runId = plan.getRunId();
            title = plan.getTitle();
            planned += plan.getComparisonIds().size();
        } else if (event instanceof DifferencesFound chunk) {
            differences
                    .computeIfAbsent(chunk.getComparisonId(), id -> new ArrayList<>())
                    .add(Evidence.in(chunk));
        } else {
            Outcomes.resultOf(event)
                    .ifPresent(result -> results.add(
                            result.with(Evidence.joined(differences.getOrDefault(result.comparisonId(), List.of())))));
        }
    }

    public synchronized long planned() {
        return planned;
    }

    public synchronized long finished() {
        return results.size();
    }

    public synchronized Run run() {
        if (results.size() != planned) {
            throw new IllegalStateException(results.size() + " results for " + planned + " planned comparisons");
        }
        return Run.of(runId, title, startedAt, results);
    }
}

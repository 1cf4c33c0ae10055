package dev.loadproof.load.lineage;

import dev.loadproof.configuration.DatasetNames.Dataset;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.map.LRUMap;

/** The recent runs, each as the sum of its notes. Every instance learns them from the topic, at each start anew. */
public final class LineageRuns {
    /** An output, and the last run that wrote it. */
    public record Written(RunNote.Output output, RunNote run) {}

    private final Map<String, RunNote> unfinished = new LRUMap<>(50_000);

    /** Apart from the others, so that a flood of short runs does not push out a long one. */
    private final Map<String, RunNote> finished = new LRUMap<>(20_000);

    private final Map<Dataset, Written> outputs = new LRUMap<>(20_000);

    /** Returns all that is known of the note's run. */
    public synchronized RunNote add(RunNote note) {
        RunNote known = finished.getOrDefault(note.runId(), unfinished.remove(note.runId()));
        RunNote run = (known == null ? note : known).plus(note);
        (run.isFinished() ? finished : unfinished).put(run.runId(), run);
        run.written().forEach(output -> outputs.put(output.dataset(), new Written(output, run)));
        return run;
    }

    public synchronized List<Written> outputs() {
        return List.copyOf(outputs.values());
    }

    /** Those that have named an output. */
    public synchronized long countUnfinished() {
        return unfinished.values().stream()
                .filter(run -> !run.outputs().isEmpty())
                .count();
    }
}

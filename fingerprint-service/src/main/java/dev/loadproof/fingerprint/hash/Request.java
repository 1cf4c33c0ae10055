package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Task;
import dev.loadproof.schemas.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;

/** A task, and all who asked for it. One scan serves them. */
record Request(List<Subject> askers, Task task, long estimatedRows) {
    Subject subject() {
        return askers.get(0);
    }

    Request with(Task changed) {
        return new Request(askers, changed, estimatedRows);
    }

    boolean isStopped(Predicate<Subject> stopped) {
        return askers.stream().allMatch(stopped);
    }
    /** The events that end the first asker's comparison, for each of them. */
    List<SpecificRecord> toAll(List<? extends SpecificRecord> events) {
        List<SpecificRecord> all = new ArrayList<>(events);
        askers.stream().skip(1).forEach(asker -> events.forEach(event -> all.add(asker.adopt(event))));
        return all;
    }
}

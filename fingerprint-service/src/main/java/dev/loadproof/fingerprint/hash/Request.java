package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.schemas.ComparisonRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;

/** A task, and all who asked for it. One scan serves them. */
record Request(List<ComparisonRef> askers, ComparisonSpec spec, long estimatedRows) {
    ComparisonRef subject() {
        return askers.get(0);
    }

    Request with(ComparisonSpec changed) {
        return new Request(askers, changed, estimatedRows);
    }

    boolean isStopped(Predicate<ComparisonRef> stopped) {
        return askers.stream().allMatch(stopped);
    }
    /** The events that end the first asker's comparison, for each of them. */
    List<SpecificRecord> toAll(List<? extends SpecificRecord> events) {
        List<SpecificRecord> all = new ArrayList<>(events);
        askers.stream().skip(1).forEach(asker -> events.forEach(event -> all.add(asker.adopt(event))));
        return all;
    }
}

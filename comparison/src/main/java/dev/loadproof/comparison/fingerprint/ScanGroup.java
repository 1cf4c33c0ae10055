package dev.loadproof.comparison.fingerprint;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.outcome.StageResult;
import java.util.List;
import java.util.function.Predicate;

/** A spec, and all who asked for it. One scan serves them. */
record ScanGroup(List<ComparisonRef> askers, ComparisonSpec spec, long estimatedRows) {
    ComparisonRef ref() {
        return askers.get(0);
    }

    ScanGroup with(ComparisonSpec changed) {
        return new ScanGroup(askers, changed, estimatedRows);
    }

    boolean isStopped(Predicate<ComparisonRef> stopped) {
        return askers.stream().allMatch(stopped);
    }

    List<StageResult> toAll(StageResult result) {
        return askers.stream().map(result::about).toList();
    }
}

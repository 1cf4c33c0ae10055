package dev.loadproof.comparison.diff;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A suspected mismatch, and all who asked about its spec. One diff serves them. */
record MismatchGroup(SuspectedMismatch mismatch, List<ComparisonRef> askers) {
    static List<MismatchGroup> of(List<SuspectedMismatch> mismatches) {
        return mismatches.stream()
                .collect(Collectors.groupingBy(SuspectedMismatch::spec, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> new MismatchGroup(
                        same.get(0), same.stream().map(SuspectedMismatch::ref).toList()))
                .toList();
    }

    ComparisonSpec spec() {
        return mismatch.spec();
    }

    boolean isStopped(Predicate<ComparisonRef> stopped) {
        return askers.stream().allMatch(stopped);
    }

    List<StageResult> toAll(Outcome outcome) {
        return askers.stream().<StageResult>map(outcome::about).toList();
    }
}

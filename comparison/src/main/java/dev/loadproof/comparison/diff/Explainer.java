package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Workers;
import dev.loadproof.comparison.failure.Failures;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stage that gives every suspected mismatch its outcome: explained, or cleared if the alarm was false.
 *
 * @param everyDifference gets each differing row, uncut, however many there are
 */
public record Explainer(
        Warehouses warehouses, int atOnce, @Nullable BiConsumer<ComparisonRef, CellValues.Row> everyDifference) {
    /** The sink is called from several threads. Mismatches with the same spec are explained once. */
    public void explain(
            List<SuspectedMismatch> mismatches, Predicate<ComparisonRef> stopped, Consumer<List<StageResult>> sink) {
        Map<ComparisonSpec, List<SuspectedMismatch>> bySpec = mismatches.stream()
                .collect(Collectors.groupingBy(SuspectedMismatch::spec, LinkedHashMap::new, Collectors.toList()));
        Workers.forEach(List.copyOf(bySpec.values()), atOnce, same -> {
            List<ComparisonRef> askers =
                    same.stream().map(SuspectedMismatch::ref).toList();
            Outcome outcome = outcomeOf(
                    same.get(0), same.get(0).spec(), () -> askers.stream().allMatch(stopped));
            sink.accept(askers.stream().<StageResult>map(outcome::about).toList());
        });
    }

    private Outcome outcomeOf(SuspectedMismatch mismatch, ComparisonSpec spec, BooleanSupplier stopped) {
        ComparisonRef ref = mismatch.ref();
        if (spec.absent() != null) {
            return Verdicts.absent(ref, mismatch.readAt(), spec.absent())
                    .within(Scope.unread(List.of(), spec.options().tracking()));
        }
        try {
            QueryContext context = new QueryContext(ref.runId(), spec.options().get(TableOption.TIME_LIMIT), stopped);
            context.check();
            try (PreparedComparison comparison = PreparedComparison.prepare(spec, warehouses)) {
                return new Investigation(
                                mismatch,
                                comparison,
                                context,
                                warehouses,
                                everyDifference == null ? null : row -> everyDifference.accept(ref, row))
                        .outcome();
            }
        } catch (RuntimeException e) {
            LoadproofException failure = LoadproofException.from(e);
            Failures failures = new Failures(warehouses);
            if (stopped.getAsBoolean()) {
                return Outcome.cancelled(ref);
            }
            return failures.lostThePins(spec, failure)
                    ? outcomeOf(mismatch, spec.withLooserPins(), stopped)
                    : failures.outcomeOf(ref, spec, failure);
        }
    }
}

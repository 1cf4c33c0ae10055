package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Workers;
import dev.loadproof.comparison.batch.Paces;
import dev.loadproof.comparison.failure.Failures;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The stage that gives every suspected mismatch its outcome: explained, or cleared if the alarm was false.
 *
 * @param everyDifference gets each differing row, uncut, however many there are
 */
public record Explainer(
        Warehouses warehouses,
        FingerprintSettings settings,
        @Nullable BiConsumer<ComparisonRef, CellValues.Row> everyDifference) {

    /** Whether it is worth explaining together with others, since they can share a statement. */
    public static boolean isSmall(SuspectedMismatch mismatch) {
        return SmallDiffs.mayTake(mismatch);
    }

    /** The sink is called from several threads. Mismatches with the same spec are explained once. */
    public void explain(
            List<SuspectedMismatch> mismatches, Predicate<ComparisonRef> stopped, Consumer<List<StageResult>> sink) {
        List<MismatchGroup> small = new ArrayList<>();
        List<MismatchGroup> alone = Collections.synchronizedList(new ArrayList<>());
        MismatchGroup.of(mismatches).forEach(group -> (isSmall(group.mismatch()) ? small : alone).add(group));
        int atOnce = new Paces(warehouses, settings)
                .of(mismatches.stream().map(SuspectedMismatch::spec).toList())
                .atOnce();
        Workers.forEach(SmallDiffs.batchesOf(small, settings.pairsPerStatement()), atOnce, batch -> {
            Map<MismatchGroup, Outcome> outcomes = new SmallDiffs(this, stopped).outcomesOf(batch);
            List<StageResult> results = new ArrayList<>();
            for (MismatchGroup group : batch) {
                Outcome outcome = outcomes.get(group);
                if (outcome == null) {
                    alone.add(group);
                } else {
                    results.addAll(group.toAll(outcome));
                }
            }
            sink.accept(results);
        });
        Workers.forEach(
                alone,
                atOnce,
                group -> sink.accept(
                        group.toAll(outcomeOf(group.mismatch(), group.spec(), () -> group.isStopped(stopped)))));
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

package dev.loadproof.comparison.failure;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.metrics.Metrics;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.warehouse.Warehouses;
import java.util.List;

/** Words the failures of a stage that reads rows. */
public record Failures(Warehouses warehouses) {
    /** Whether the work failed because a pinned point is gone, so that it is worth doing on the present. */
    public boolean lostThePins(ComparisonSpec spec, LoadproofException failure) {
        return (spec.pins().source() != null || spec.pins().target() != null)
                && spec.tables().stream()
                        .flatMap(
                                table -> warehouses.get(table.connection(), spec.role()).engine().timeTravel().stream())
                        .anyMatch(travel -> travel.isOutOfReach(failure));
    }

    public Outcome.NoProof outcomeOf(ComparisonRef ref, ComparisonSpec spec, LoadproofException failure) {
        return worded(ref, spec, failure)
                .within(Scope.unread(List.of(), spec.options().tracking()));
    }

    /** Where an engine's text has to be withheld, the same SQL is tried on no rows: what it says then can quote no cell. */
    private Outcome.NoProof worded(ComparisonRef ref, ComparisonSpec spec, LoadproofException failure) {
        Outcome.NoProof guarded = Outcome.failed(ref, failure, Disclosure.of(spec.options()));
        if (guarded.reason().equals(failure.message())) {
            return guarded;
        }
        try (PreparedComparison comparison = PreparedComparison.prepare(spec, warehouses)) {
            Metrics.describe(comparison);
            return guarded;
        } catch (LoadproofException withoutRows) {
            return Outcome.failed(ref, withoutRows, Disclosure.EVERYTHING);
        }
    }
}

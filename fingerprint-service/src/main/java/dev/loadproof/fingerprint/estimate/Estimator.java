package dev.loadproof.fingerprint.estimate;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.Ids;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.model.run.EstimateAnswer;
import dev.loadproof.model.run.Origin;
import dev.loadproof.warehouse.Warehouses;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The stage that plans a request as a run would, and sizes each comparison instead of starting it. */
public final class Estimator {
    private static final int PAIRS_LISTED = 100;
    private static final int WARNINGS_LISTED = 20;

    private final Config config;
    private final RequestLimits limits;
    private final Warehouses warehouses;

    public Estimator(Config config, Warehouses warehouses, RequestLimits limits) {
        this.config = config;
        this.limits = limits;
        this.warehouses = warehouses;
    }

    /** Never throws: a fault is the answer's refusal. */
    public EstimateAnswer estimate(Origin.Asked request) {
        try {
            Sizing sizing = new Sizing(warehouses);
            Plan plan = new Planner(config.asItStands(), warehouses, limits).plan(Ids.random(), request);
            if (!plan.ended().isEmpty()) {
                return EstimateAnswer.refused(
                        plan.ended().get(0).reason(), plan.ended().get(0).isOutage());
            }
            plan.scans().forEach(scan -> sizing.add(scan.spec()));
            List<Estimate.Part> pairs = sizing.pairs();
            Estimate estimate = new Estimate(
                    pairs.size(),
                    total(pairs, pair -> pair.sourceRows() + pair.targetRows()),
                    total(pairs, Estimate.Part::bytes),
                    pairs.stream()
                            .sorted(Comparator.comparingLong(Estimate.Part::bytes)
                                    .reversed())
                            .limit(PAIRS_LISTED)
                            .toList(),
                    sizing.warnings().stream().limit(WARNINGS_LISTED).toList());
            return EstimateAnswer.of(estimate, sizing.state());
        } catch (RuntimeException e) {
            LoadproofException failure = LoadproofException.from(e);
            return EstimateAnswer.refused(Disclosure.EVERYTHING.reasonOf(failure), failure.isOutage());
        }
    }

    /** A plan's guess for a runaway join can be as large as a long, so the sum saturates. */
    private static long total(List<Estimate.Part> pairs, ToDoubleFunction<Estimate.Part> amount) {
        return (long) pairs.stream().mapToDouble(amount).sum();
    }
}

package dev.loadproof.fingerprint.estimate;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.schemas.events.internal.PairSize;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.avro.specific.SpecificRecord;

/** The stage that plans a request as a run would, and sizes each comparison instead of starting it. */
public final class Estimator {
    private static final int PAIRS_LISTED = 100;
    private static final int WARNINGS_LISTED = 20;

    private final Planner planner;
    private final Warehouses warehouses;

    public Estimator(Config config, Warehouses warehouses, RequestLimits limits) {
        this.planner = new Planner(config, warehouses, limits);
        this.warehouses = warehouses;
    }

    /** Never throws: a fault is the answer's refusal. */
    public EstimateMade estimate(EstimateRequested request) {
        EstimateMade.Builder answer = EstimateMade.newBuilder().setEstimateId(request.getEstimateId());
        try (Sizing sizing = new Sizing(warehouses)) {
            List<SpecificRecord> plan = planOf(request);
            plan.forEach(event -> add(event, sizing));
            List<PairSize> pairs = sizing.pairs();
            return answer.setComparisons(pairs.size())
                    .setRows(total(pairs, pair -> pair.getSourceRows() + pair.getTargetRows()))
                    .setBytes(total(pairs, PairSize::getBytes))
                    .setState(sizing.state())
                    .setLargest(pairs.stream()
                            .sorted(Comparator.comparingLong(PairSize::getBytes).reversed())
                            .limit(PAIRS_LISTED)
                            .toList())
                    .setWarnings(
                            sizing.warnings().stream().limit(WARNINGS_LISTED).toList())
                    .build();
        } catch (RuntimeException e) {
            LoadproofException failure = LoadproofException.from(e);
            return answer.setRefusal(failure.message())
                    .setOutage(failure.category() == LoadproofException.Category.UNAVAILABLE)
                    .build();
        }
    }

    private List<SpecificRecord> planOf(EstimateRequested request) {
        RunRequested run = RunRequested.newBuilder()
                .setRunId(request.getEstimateId())
                .setRequestedAt(Instant.now())
                .setPair(request.getPair())
                .setSource(request.getSource())
                .setTarget(request.getTarget())
                .setOptions(request.getOptions())
                .build();
        List<SpecificRecord> events = new ArrayList<>();
        planner.planRun(run, events::addAll);
        return events;
    }

    private static void add(SpecificRecord event, Sizing sizing) {
        if (event instanceof ValidationFailed failed) {
            throw LoadproofException.invalid(failed.getReason());
        } else if (event instanceof ComparisonRequested comparison) {
            ComparisonSpec spec = ComparisonSpec.fromJson(comparison.getTask());
            if (spec.absent() == null) {
                sizing.add(spec);
            } else {
                sizing.addAbsent(spec);
            }
        }
    }

    /** A plan's guess for a runaway join can be as large as a long, so the sum saturates. */
    private static long total(List<PairSize> pairs, ToDoubleFunction<PairSize> amount) {
        return (long) pairs.stream().mapToDouble(amount).sum();
    }
}

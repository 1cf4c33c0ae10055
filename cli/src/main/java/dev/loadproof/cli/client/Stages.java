package dev.loadproof.cli.client;

import dev.loadproof.comparison.diff.Explainer;
import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.report.result.Results;
import dev.loadproof.report.result.Run;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chains the services' own stages in memory. Ctrl-C stops their queries in the warehouse. */
final class Stages implements AutoCloseable {
    private final Config config;
    private final Warehouses warehouses;
    private final Thread onSignal;
    private final Instant startedAt = Instant.now();

    Stages(Config config, Warehouses warehouses) {
        this(config, warehouses, new Thread(warehouses::close, "loadproof-stop-queries"));
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    private Stages(Config config, Warehouses warehouses, Thread onSignal) {
        this.config = config;
        this.warehouses = warehouses;
        this.onSignal = onSignal;
    }

    /** On a server's connections. These stages are not to be closed. */
    static Stages borrowing(Config config, Warehouses warehouses) {
        return new Stages(config, warehouses, new Thread());
    }

    Warehouses warehouses() {
        return warehouses;
    }

    Planner planner() {
        return new Planner(config, warehouses, RequestLimits.NONE);
    }

    /** Takes a plan through the other stages. */
    Run check(
            Plan plan,
            Progress progress,
            @Nullable BiConsumer<ComparisonRef, CellValues.Row> everyDifference,
            Consumer<Outcome> afterwards) {
        RunPlan run = plan.announcement();
        List<Outcome> outcomes = Collections.synchronizedList(new ArrayList<>(plan.ended()));
        List<SuspectedMismatch> suspected = Collections.synchronizedList(new ArrayList<>());
        Consumer<List<StageResult>> sink = results -> {
            for (StageResult result : results) {
                if (result instanceof SuspectedMismatch mismatch) {
                    suspected.add(mismatch);
                } else {
                    outcomes.add((Outcome) result);
                }
            }
            progress.update(outcomes.size(), run.comparisons().size());
        };
        sink.accept(List.of());
        new Fingerprinter(warehouses, config.fingerprint()).fingerprint(plan.scans(), ref -> false, sink);
        new Explainer(warehouses, config.fingerprint(), everyDifference).explain(suspected, ref -> false, sink);
        if (outcomes.size() != run.comparisons().size()) {
            throw new IllegalStateException(
                    outcomes.size() + " results for " + run.comparisons().size() + " planned comparisons");
        }
        outcomes.forEach(afterwards);
        return Run.of(
                        run.runId(),
                        run.title(),
                        startedAt,
                        outcomes.stream().map(Results::of).toList())
                .with(run.provenance());
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException shuttingDown) {
            return;
        }
        warehouses.close();
    }
}

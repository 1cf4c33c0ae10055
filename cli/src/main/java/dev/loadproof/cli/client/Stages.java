package dev.loadproof.cli.client;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.diff.Explainer;
import dev.loadproof.fingerprint.hash.Fingerprinter;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.result.RunCollector;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Chains the services' own stages in memory. Ctrl-C stops their queries in the warehouse. */
final class Stages implements AutoCloseable {
    private final Config config;
    private final Warehouses warehouses;
    private final Thread onSignal;
    private final List<SpecificRecord> outcomes = Collections.synchronizedList(new ArrayList<>());

    Stages(Config config, Warehouses warehouses) {
        this.config = config;
        this.warehouses = warehouses;
        onSignal = new Thread(warehouses::close, "loadproof-stop-queries");
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    Warehouses warehouses() {
        return warehouses;
    }
    /** Takes what the planner sends through the other stages. */
    Run check(
            BiConsumer<Planner, EventSink> planning,
            Progress progress,
            @Nullable BiConsumer<ComparisonRef, RowDifference> everyDifference) {
        RunCollector collector = new RunCollector();
        List<SpecificRecord> unfinished = Collections.synchronizedList(new ArrayList<>());
        EventSink sink = events -> {
            for (SpecificRecord event : events) {
                if (event instanceof ComparisonRequested || event instanceof TableMismatched) {
                    unfinished.add(event);
                } else if (ComparisonRef.isCarriedBy(event)) {
                    outcomes.add(event);
                }
                collector.accept(event);
            }
            progress.update(collector.finished(), collector.planned());
        };
        planning.accept(new Planner(config, warehouses, RequestLimits.NONE), sink);
        new Fingerprinter(warehouses, config.fingerprint())
                .fingerprint(only(ComparisonRequested.class, unfinished), subject -> false, sink);
        new Explainer(warehouses, config.fingerprint().concurrentStatements(), everyDifference)
                .explain(only(TableMismatched.class, unfinished), subject -> false, sink);
        return collector.run();
    }

    static <T> List<T> only(Class<T> type, List<SpecificRecord> events) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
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

    List<SpecificRecord> outcomes() {
        return outcomes;
    }
}

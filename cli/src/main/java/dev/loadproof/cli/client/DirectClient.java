package dev.loadproof.cli.client;

import dev.loadproof.config.Config;
import dev.loadproof.config.FileRoots;
import dev.loadproof.config.RequestLimits;
import dev.loadproof.diff.Explainer;
import dev.loadproof.fingerprint.hash.Fingerprinter;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.load.LoadRequests;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.load.Loader;
import dev.loadproof.report.RunRequests;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.result.RunCollector;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.avro.specific.SpecificRecord;

/** Chains the services' own stages in this process, with no broker and no store. */
public final class DirectClient implements Client {
    private final Config config;

    public DirectClient(Config config) {
        this.config = config;
    }

    @Override
    public Run compare(String request, Progress progress) {
        RunRequested run = RunRequests.read(request, config, RequestLimits.NONE);
        try (Warehouses warehouses = Warehouses.forReading(config)) {
            return check(warehouses, progress, (planner, sink) -> planner.planRun(run, sink));
        }
    }

    @Override
    public ProvedLoad load(String request) {
        LoadRequested load = LoadRequests.read(request, config, FileRoots.ANYWHERE);
        try (Warehouses warehouses = Warehouses.forLoading(config)) {
            List<SpecificRecord> events = new ArrayList<>();
            new Loader(warehouses, FileRoots.ANYWHERE).load(load, events::addAll);
            LoadStatusChanged status = only(LoadStatusChanged.class, events).get(0);
            Run proof = check(warehouses, Progress.NONE, (planner, sink) -> {
                sink.send(events);
                only(TableLoaded.class, events).forEach(loaded -> planner.planProof(loaded, sink));
            });
            return new ProvedLoad(LoadSummary.of(status), proof);
        }
    }

    private Run check(Warehouses warehouses, Progress progress, BiConsumer<Planner, EventSink> planning) {
        RunCollector collector = new RunCollector();
        List<SpecificRecord> unfinished = Collections.synchronizedList(new ArrayList<>());
        EventSink sink = events -> {
            for (SpecificRecord event : events) {
                if (event instanceof ComparisonRequested || event instanceof TableMismatched) {
                    unfinished.add(event);
                }
                collector.accept(event);
            }
            progress.update(collector.finished(), collector.planned());
        };
        planning.accept(new Planner(config, warehouses, RequestLimits.NONE), sink);
        new Fingerprinter(warehouses, config.fingerprint())
                .fingerprint(only(ComparisonRequested.class, unfinished), sink);
        new Explainer(warehouses, config.fingerprint().concurrentStatements())
                .explain(only(TableMismatched.class, unfinished), sink);
        return collector.run();
    }

    private static <T> List<T> only(Class<T> type, List<SpecificRecord> events) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }
}

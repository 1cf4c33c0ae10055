package dev.loadproof.cli.client;

import dev.loadproof.config.Config;
import dev.loadproof.config.FileRoots;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.load.LoadRequests;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.load.Loader;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.avro.specific.SpecificRecord;

/** A load and its proof in this process. */
final class DirectLoad {
    /** Takes what a planner sends through the other stages. */
    @FunctionalInterface
    interface Stages {
        Run check(Warehouses warehouses, Progress progress, BiConsumer<Planner, EventSink> planning);
    }

    private DirectLoad() {}

    static Client.ProvedLoad run(String request, Config config, Progress progress, Stages stages) {
        LoadRequested load = LoadRequests.read(request, config, FileRoots.ANYWHERE);
        try (Warehouses warehouses = Warehouses.forLoading(config)) {
            List<SpecificRecord> events = new ArrayList<>();
            new Loader(warehouses, FileRoots.ANYWHERE).load(load, events::addAll);
            LoadStatusChanged status = only(LoadStatusChanged.class, events).get(0);
            Run proof = stages.check(warehouses, progress, (planner, sink) -> {
                sink.send(events);
                only(TableLoaded.class, events).forEach(loaded -> planner.planProof(loaded, sink));
            });
            return new Client.ProvedLoad(LoadSummary.of(status), proof);
        }
    }

    private static <T> List<T> only(Class<T> type, List<SpecificRecord> events) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }
}

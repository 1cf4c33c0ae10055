package dev.loadproof.fingerprint;

import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.platform.RecentEntries;
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Feeds the planner from its topics, giving each load an id and letting a repeated one pass unplanned. */
final class PlanIntake {
    /** After a restart a repeat is compared again, and the store keeps the first verdict. */
    private final Set<String> plannedRuns = Collections.newSetFromMap(new RecentEntries<>(100_000));

    private final Planner planner;
    private final EventSink sink;

    PlanIntake(Planner planner, EventSink sink) {
        this.planner = planner;
        this.sink = sink;
    }

    void accept(List<Received> batch) {
        Map<String, TableLoaded> loadsByRun = new LinkedHashMap<>();
        for (Received received : batch) {
            if (received.event() instanceof RunRequested run) {
                planner.planRun(run, sink);
            } else if (received.event() instanceof TableLoaded load) {
                if (load.getLoadId() == null || load.getLoadId().isBlank()) {
                    load.setLoadId(Ids.derivedFrom(received.origin()));
                }
                loadsByRun.putIfAbsent(Ids.runOfLoad(load.getLoadId(), load.getTable()), load);
            }
        }
        loadsByRun.keySet().removeIf(plannedRuns::contains);
        planner.planLoads(List.copyOf(loadsByRun.values()), sink);
        plannedRuns.addAll(loadsByRun.keySet());
    }
}

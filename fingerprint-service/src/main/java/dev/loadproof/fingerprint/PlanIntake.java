package dev.loadproof.fingerprint;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.plan.Origin;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.fingerprint.twin.PendingLoads;
import dev.loadproof.platform.RecentEntries;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Signals;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;

/** Feeds the planner from its topics, giving each load an id and letting a repeated one pass unplanned. */
final class PlanIntake {
    /** After a restart a repeat is planned again. Its lane knows it, and the store keeps the first verdict. */
    private final Set<String> plannedRuns = Collections.newSetFromMap(new RecentEntries<>(100_000));

    private final Config config;
    private final Planner planner;
    private final Outages outages;
    private final EventSink sink;

    PlanIntake(Config config, Planner planner, Outages outages, EventSink sink) {
        this.config = config;
        this.planner = planner;
        this.outages = outages;
        this.sink = sink;
    }

    void accept(List<Received> batch) {
        Set<String> fresh = new HashSet<>();
        List<PlanRequested> requests = new ArrayList<>();
        for (Received received : batch) {
            PlanRequested request = requestIn(received);
            if (received.event() instanceof PlanRequested
                    || (!plannedRuns.contains(request.getRunId()) && fresh.add(request.getRunId()))) {
                requests.add(request);
            }
        }
        List<Plan> plans = planner.plan(requests);
        List<SpecificRecord> events = new ArrayList<>();
        List<RunPlanned> announcements = new ArrayList<>();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        for (int i = 0; i < plans.size(); i++) {
            Plan plan = plans.get(i);
            Optional<Instant> nextTry =
                    plan.metAnOutage() ? outages.nextTry(plan.runId(), plan.attempt(), now) : Optional.empty();
            if (nextTry.isPresent()) {
                events.add(Signals.deferring(requests.get(i), nextTry.get()));
                continue;
            }
            // Distinct times keep the order of one batch's loads.
            Instant arrivedAt = now.plus(i, ChronoUnit.MICROS);
            plan.events()
                    .forEach(event -> events.add(
                            event instanceof ComparisonRequested request
                                            && Signals.isCoordinated(ComparisonRef.of(request))
                                    ? PendingLoads.of(request, plan, config, arrivedAt)
                                    : event));
            announcements.addAll(plan.announcement());
        }
        sink.send(events);
        sink.send(announcements);
        plannedRuns.addAll(fresh);
    }

    private static PlanRequested requestIn(Received received) {
        if (received.event() instanceof RunRequested run) {
            return Planner.first(run.getRunId(), Origin.of(run));
        }
        if (!(received.event() instanceof TableLoaded load)) {
            return (PlanRequested) received.event();
        }
        if (load.getLoadId() == null || load.getLoadId().isBlank()) {
            load.setLoadId(Ids.derivedFrom(received.origin()));
        }
        return Planner.first(Ids.runOfLoad(load.getLoadId(), load.getTable()), Origin.of(load));
    }
}

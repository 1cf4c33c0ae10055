package dev.loadproof.fingerprint;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.fingerprint.twin.PendingLoads;
import dev.loadproof.model.Ids;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.schemas.events.TableLoaded;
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
import org.apache.commons.collections4.map.LRUMap;

/** Feeds the planner from its topics, giving each load an id and letting a repeated one pass unplanned. */
final class PlanIntake {
    /** After a restart a repeat is planned again. Its pair's state knows it, and the store keeps the first verdict. */
    private final Set<String> plannedRuns = Collections.newSetFromMap(new LRUMap<>(100_000));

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
        List<PlanRequest> requests = new ArrayList<>();
        for (Received received : batch) {
            PlanRequest request = requestIn(received);
            if (received.event() instanceof PlanRequested
                    || (!plannedRuns.contains(request.runId()) && fresh.add(request.runId()))) {
                requests.add(request);
            }
        }
        List<Plan> plans = planner.plan(requests);
        List<SpecificRecord> events = new ArrayList<>();
        List<RunPlanned> announcements = new ArrayList<>();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        for (int i = 0; i < plans.size(); i++) {
            Plan plan = plans.get(i);
            PlanRequest request = plan.request();
            Optional<Instant> nextTry = plan.ended().stream().anyMatch(Outcome.NoProof::isOutage)
                    ? outages.nextTry(request.runId(), request.attempt(), now)
                    : Optional.empty();
            if (nextTry.isPresent()) {
                events.add(Signals.deferring(PlanEvents.of(request), nextTry.get()));
                continue;
            }
            // Distinct times keep the order of one batch's loads.
            Instant arrivedAt = now.plus(i, ChronoUnit.MICROS);
            plan.scans()
                    .forEach(scan -> events.add(
                            Signals.isCoordinated(scan.ref())
                                    ? PendingLoads.of(scan, plan, config, arrivedAt)
                                    : RequestEvents.of(scan)));
            plan.ended().forEach(outcome -> events.add(OutcomeWriter.eventOf(outcome)));
            announcements.addAll(PlanEvents.of(plan.announcement()));
        }
        sink.send(events);
        sink.send(announcements);
        plannedRuns.addAll(fresh);
    }

    private PlanRequest requestIn(Received received) {
        if (received.event() instanceof RunRequested run) {
            return PlanRequest.first(run.getRunId(), RequestEvents.in(run).origin());
        }
        if (received.event() instanceof TableLoaded event) {
            LoadEvent load = config.disclosed(RequestEvents.in(event, () -> Ids.derivedFrom(received.origin())));
            return PlanRequest.first(load.runId(), load);
        }
        return PlanEvents.in((PlanRequested) received.event());
    }
}

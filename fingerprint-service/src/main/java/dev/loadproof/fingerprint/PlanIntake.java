package dev.loadproof.fingerprint;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.fingerprint.poll.CheckNotes;
import dev.loadproof.fingerprint.twin.PendingLoads;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.platform.control.Outages;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import dev.loadproof.platform.work.WorkQueue;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.schemas.wire.TableLoadedJson;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.collections4.map.LRUMap;

/** Feeds the planner from its topics, giving each load an id and letting a repeated one pass unplanned. */
final class PlanIntake {
    private static final int LOADS_PER_BATCH = 5000;

    /** Long, since a table's loads keep their order only while one batch follows the other. */
    private static final Duration SLOW_LOADS = Duration.ofSeconds(20);

    private static final Duration SLOW_RUNS = Duration.ofSeconds(1);

    /** The connections whose catalogs a request needs, and how long it may wait for them. */
    private record Needs(String connections, Duration timeLimit) {}

    /** After a restart a repeat is planned again. Its pair's state knows it, and the store keeps the first verdict. */
    private final Set<String> plannedRuns = recent();

    /** The comparisons that have gone ahead while another of their run waits for its warehouse. */
    private final Set<String> sentEarly = recent();

    private final Config config;
    private final Warehouses warehouses;
    private final EventSink sink;

    PlanIntake(Config config, Warehouses warehouses, EventSink sink) {
        this.config = config;
        this.warehouses = warehouses;
        this.sink = sink;
    }

    private static Set<String> recent() {
        return Collections.synchronizedSet(Collections.newSetFromMap(new LRUMap<>(100_000)));
    }

    Placement placementOf(Received received) {
        Origin origin = requestIn(received).origin();
        Needs needs = needsOf(origin);
        WorkQueue queue = origin instanceof LoadEvent
                ? new WorkQueue(needs.connections + ": loads", 1, LOADS_PER_BATCH, SLOW_LOADS)
                : new WorkQueue(needs.connections + ": runs", 1, 1, SLOW_RUNS);
        return new Placement(queue, origin.title(), needs.timeLimit.toString(), 0, null);
    }

    private Needs needsOf(Origin origin) {
        try {
            if (origin instanceof LoadEvent load) {
                TableReference table = TableReference.parseOne(load.table());
                return needsOf(
                        Stream.concat(
                                Stream.of(table),
                                config.pairs().stream()
                                        .filter(pair -> pair.mayCover(table))
                                        .flatMap(pair -> Stream.of(pair.source(), pair.target()))),
                        config.optionsOf(table).stream());
            }
            Pair pair = config.pairFor((Origin.Asked) origin);
            return needsOf(
                    Stream.of(pair.source(), pair.target()),
                    Stream.of(pair.shared().then(pair.requested())));
        } catch (LoadproofException faulty) {
            // The planner meets the same fault, and makes it the result.
            return needsOf(Stream.empty(), Stream.of(config.topLevelOptions()));
        }
    }

    private static Needs needsOf(Stream<Reference> sides, Stream<TableOptions> options) {
        return new Needs(
                sides.flatMap(side -> side instanceof TableReference table
                                ? Stream.of(Names.fold(table.connection()))
                                : Stream.empty())
                        .distinct()
                        .sorted()
                        .collect(joining(", ")),
                options.map(some -> some.get(TableOption.TIME_LIMIT))
                        .max(Comparator.naturalOrder())
                        .orElseThrow());
    }

    void accept(List<Received> batch) {
        Set<String> fresh = new HashSet<>();
        List<Received> admitted = new ArrayList<>();
        List<PlanRequest> requests = new ArrayList<>();
        for (Received received : batch) {
            PlanRequest request = requestIn(received);
            requirePlausibleTime(request);
            if (received.event() instanceof PlanRequested
                    || (!plannedRuns.contains(request.runId()) && fresh.add(request.runId()))) {
                admitted.add(received);
                requests.add(request);
            }
        }
        if (requests.isEmpty()) {
            return;
        }
        Duration timeLimit = needsOf(requests.get(0).origin()).timeLimit;
        Config rules = config.asItStands();
        List<Plan> plans = new Planner(rules, warehouses.within(timeLimit, Outages.LOCK_WAIT), RequestLimits.of(config))
                .plan(requests);
        List<SpecificRecord> events = new ArrayList<>();
        List<ScanRequest> requested = new ArrayList<>();
        List<RunPlanned> announcements = new ArrayList<>();
        List<String> early = new ArrayList<>();
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        for (int i = 0; i < plans.size(); i++) {
            Plan plan = plans.get(i);
            Received received = admitted.get(i);
            boolean waits = plan.ended().stream()
                    .anyMatch(failed -> failed.isOutage()
                            && Outages.retry(
                                    received, failed, config.fingerprint().retryFor(), timeLimit));
            // Distinct times keep the order of one batch's loads.
            Instant arrivedAt = now.plus(i, ChronoUnit.MICROS);
            for (ScanRequest scan : plan.scans()) {
                String id = scan.ref().comparisonId() + "/" + scan.ref().attempt();
                if (!sentEarly.contains(id)) {
                    requested.add(scan);
                    events.add(
                            Signals.isCoordinated(scan.ref())
                                    ? PendingLoads.of(scan, plan, rules, arrivedAt)
                                    : RequestEvents.of(scan));
                }
                if (waits) {
                    early.add(id);
                }
            }
            if (waits) {
                fresh.remove(plan.request().runId());
            } else {
                plan.ended().forEach(outcome -> events.add(OutcomeWriter.eventOf(outcome)));
                announcements.addAll(PlanEvents.of(plan.announcement()));
            }
        }
        sink.send(PollConfiguration.eventsOf(new CheckNotes(warehouses).planned(requested, now)));
        sink.send(events);
        sink.send(announcements);
        sentEarly.addAll(early);
        plannedRuns.addAll(fresh);
    }

    /** Avro takes any number for a time. */
    private static void requirePlausibleTime(PlanRequest request) {
        if (request.origin() instanceof LoadEvent load
                && load.committedAt() != null
                && !TableLoadedJson.isPlausible(load.committedAt())) {
            throw LoadproofException.invalid("\"committedAt\" must be in milliseconds since 1970, and "
                    + load.committedAt().toEpochMilli()
                    + " is too large for that: it may be in microseconds or nanoseconds.");
        }
    }

    /** Gives a run that could not be planned its one result. */
    boolean end(Received received, LoadproofException failure) {
        PlanRequest request = requestIn(received);
        LoadEvent load = request.origin() instanceof LoadEvent event ? event : null;
        String title = request.origin().title();
        ComparisonRef ref = new ComparisonRef(
                Ids.derivedFrom(request.runId(), "unplanned"),
                request.runId(),
                null,
                null,
                load == null ? title : load.table(),
                load == null ? null : load.loadId(),
                load == null ? null : load.batchId(),
                request.attempt());
        sink.send(OutcomeWriter.eventOf(Outcome.failed(ref, failure, Disclosure.NO_VALUES)));
        sink.send(PlanEvents.of(new RunPlan(request.runId(), title, request.attempt(), null, List.of(ref), List.of())));
        return true;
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

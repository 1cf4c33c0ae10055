package dev.loadproof.fingerprint.twin;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.Lane;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.Scan;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stage with state: each pair's pending loads, work that is set aside, and the schedules of full checks. */
public final class TwinCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(TwinCoordinator.class);

    private final Config config;

    private final Predicate<ComparisonRef> isPaused;
    private final Predicate<ComparisonRef> isCancelled;
    private Set<String> schedules = Set.of();
    private @Nullable Instant scheduledFor;

    public TwinCoordinator(Config config, Predicate<ComparisonRef> isPaused, Predicate<ComparisonRef> isCancelled) {
        this.isPaused = isPaused;
        this.isCancelled = isCancelled;
        this.config = config;
    }

    /** The keys of the schedules that the configuration in force calls for. */
    public synchronized Set<String> schedules() {
        Instant readAt = config.readAt();
        if (!readAt.equals(scheduledFor)) {
            schedules = FullChecks.byKey(config, readAt).keySet();
            scheduledFor = readAt;
        }
        return schedules;
    }

    public List<Signal> seeds(Instant now) {
        return FullChecks.byKey(config, now).entrySet().stream()
                .map(schedule -> new Signal(schedule.getKey(), now, schedule.getValue()))
                .toList();
    }

    /** Changes the state, and returns the events to send. It depends on nothing else, so a signal that is applied again decides alike. */
    public static List<SpecificRecord> apply(CoordinatorState state, Signal signal) {
        if (signal.getBody() instanceof Deferral deferral) {
            state.setHeld(requireNonNullElse(state.getHeld(), deferral));
            return List.of();
        }
        if (state.getHeld() instanceof Deferral deferral) {
            return signal.getAt().isBefore(deferral.getNotBefore())
                    ? List.of()
                    : List.of(release(state, deferral, signal.getAt()));
        }
        if (state.getHeld() == null && !(signal.getBody() instanceof Arrival)) {
            return List.of();
        }
        try {
            PairState pair = state.getHeld() instanceof Lane lane ? CoordinatorEvents.pairIn(lane) : new PairState();
            List<SpecificRecord> events =
                    PairStateMachine.apply(pair, CoordinatorEvents.inputIn(signal), signal.getAt()).stream()
                            .flatMap(output -> CoordinatorEvents.eventsOf(output).stream())
                            .toList();
            state.setHeld(CoordinatorEvents.laneOf(pair));
            return events;
        } catch (RuntimeException e) {
            // It would fail again each time, and hold up every other pair.
            String reason = LoadproofException.from(e).message();
            LOG.warn("The coordinator passes over a signal that it cannot apply: {}", reason);
            return signal.getBody() instanceof Arrival arrival
                    ? List.of(OutcomeWriter.eventOf(
                            Outcome.noProof(Refs.of(arrival.getRequest()), Outcome.Why.ERROR, reason)))
                    : List.of();
        }
    }

    private static SpecificRecord release(CoordinatorState state, Deferral deferral, Instant now) {
        if (deferral.getEveryMillis() == null) {
            state.setHeld(null);
            return (SpecificRecord) deferral.getWork();
        }
        PlanRequested run = FullChecks.runOf(state.getKey(), deferral);
        deferral.setNotBefore(now.plusMillis(deferral.getEveryMillis()));
        return run;
    }
    /** The signals that a state calls for by that time. */
    public List<Signal> due(CoordinatorState state, Instant time) {
        List<Signal> tick = List.of(new Signal(state.getKey(), time, null));
        if (state.getHeld() instanceof Deferral deferral) {
            SpecificRecordBase work = (SpecificRecordBase) deferral.getWork();
            boolean isWanted = deferral.getEveryMillis() != null
                    ? schedules().contains(state.getKey())
                    : !Refs.isIn(work) || !isPaused.test(Refs.of(work));
            return isWanted && !time.isBefore(deferral.getNotBefore()) ? tick : List.of();
        }
        if (!(state.getHeld() instanceof Lane lane)) {
            return List.of();
        }
        Scan scan = lane.getScan();
        List<Signal> signals = new ArrayList<>();
        Stream.of(lane.getWaiting(), lane.getQueued(), scan == null ? List.<Arrival>of() : scan.getServed())
                .flatMap(List::stream)
                .map(TwinCoordinator::refOf)
                .filter(isCancelled)
                .forEach(ref ->
                        signals.add(new Signal(state.getKey(), time, OutcomeWriter.eventOf(Outcome.cancelled(ref)))));
        // Ahead of the tick, so that a load which is moved or cancelled is not called late.
        lane.getWaiting().stream()
                .filter(arrival -> mayHaveLostItsPair(arrival, time))
                .forEach(arrival ->
                        signals.addAll(PendingLoads.following(CoordinatorEvents.loadIn(arrival), config, time)));
        boolean isScanDue = scan != null
                && !time.isBefore(scan.getDueAt())
                && (scan.getMismatch() != null
                        || !isPaused.test(
                                refOf(scan.getServed().get(scan.getServed().size() - 1))));
        if (isScanDue || lane.getWaiting().stream().anyMatch(arrival -> !time.isBefore(arrival.getDeadline()))) {
            signals.addAll(tick);
        }
        return signals;
    }

    /** A load that is newer than this configuration may have been planned under a newer one. */
    private boolean mayHaveLostItsPair(Arrival arrival, Instant time) {
        return arrival.getArrivedAt().isBefore(config.readAt())
                && !isCancelled.test(refOf(arrival))
                && (!config.pairsByName().containsKey(arrival.getRequest().getPair())
                        || !time.isBefore(arrival.getDeadline()));
    }

    private static ComparisonRef refOf(Arrival arrival) {
        return Refs.of(arrival.getRequest());
    }
}

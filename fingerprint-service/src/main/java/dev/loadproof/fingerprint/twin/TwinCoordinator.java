package dev.loadproof.fingerprint.twin;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.Lane;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** The stage with state: each pair's pending loads, work that is set aside, and the schedules of full checks. */
public final class TwinCoordinator {
    private final Map<String, Deferral> schedules = new HashMap<>();
    private final Predicate<ComparisonRef> isPaused;
    private final Predicate<ComparisonRef> isCancelled;

    public TwinCoordinator(Config config, Predicate<ComparisonRef> isPaused, Predicate<ComparisonRef> isCancelled) {
        this.isPaused = isPaused;
        this.isCancelled = isCancelled;
        for (Pair pair : config.pairs()) {
            pair.allOptions()
                    .flatMap(options -> options.get(TableOption.FULL_CHECK_EVERY).stream())
                    .filter(every -> !every.isZero())
                    .forEach(every -> schedules.put(
                            Ids.derivedFrom("schedule", String.valueOf(pair.name()), every.toString()),
                            new Deferral(
                                    PlanEvents.of(PlanRequest.first(
                                            "", new Origin.Asked(pair.name(), null, null, Map.of(), every))),
                                    Instant.now().plus(every),
                                    every.toMillis())));
        }
    }
    /** A schedule that is already held keeps its time, so restarts do not put a check off. */
    public List<Signal> seeds() {
        return schedules.entrySet().stream()
                .map(schedule -> new Signal(schedule.getKey(), Instant.now(), schedule.getValue()))
                .toList();
    }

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
        if (state.getHeld() == null && signal.getBody() instanceof Arrival) {
            state.setHeld(new Lane(
                    new ArrayList<>(), new ArrayList<>(), null, List.of(), new ArrayList<>(), new ArrayList<>()));
        }
        return state.getHeld() instanceof Lane lane ? PairStateMachine.apply(lane, signal) : List.of();
    }

    private static SpecificRecord release(CoordinatorState state, Deferral deferral, Instant now) {
        if (deferral.getEveryMillis() == null) {
            state.setHeld(null);
            return (SpecificRecord) deferral.getWork();
        }
        String runId = Signals.SCHEDULED_RUN
                + Ids.derivedFrom(state.getKey(), deferral.getNotBefore().toString());
        deferral.setNotBefore(now.plusMillis(deferral.getEveryMillis()));
        return PlanRequested.newBuilder((PlanRequested) deferral.getWork())
                .setRunId(runId)
                .build();
    }
    /** The signals that a state calls for by that time. */
    public List<Signal> due(CoordinatorState state, Instant time) {
        List<Signal> tick = List.of(new Signal(state.getKey(), time, null));
        if (state.getHeld() instanceof Deferral deferral) {
            SpecificRecordBase work = (SpecificRecordBase) deferral.getWork();
            boolean isWanted = deferral.getEveryMillis() != null
                    ? schedules.containsKey(state.getKey())
                    : !Refs.isIn(work) || !isPaused.test(Refs.of(work));
            return isWanted && !time.isBefore(deferral.getNotBefore()) ? tick : List.of();
        }
        if (!(state.getHeld() instanceof Lane lane)) {
            return List.of();
        }
        return PairStateMachine.isDue(lane, time)
                ? tick
                : Stream.concat(lane.getWaiting().stream(), lane.getQueued().stream())
                        .map(PairStateMachine::refOf)
                        .filter(isCancelled)
                        .map(ref -> new Signal(state.getKey(), time, OutcomeWriter.eventOf(Outcome.cancelled(ref))))
                        .toList();
    }
}

package dev.loadproof.fingerprint.twin;

import dev.loadproof.fingerprint.twin.CoordinatorInput.Ended;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.Lane;
import dev.loadproof.schemas.events.internal.Scan;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** The coordinator's inputs, outputs and state, to and from Avro. */
public final class CoordinatorEvents {

    private CoordinatorEvents() {}

    public static CoordinatorInput inputIn(Signal signal) {
        if (signal.getBody() instanceof Arrival arrival) {
            PendingLoad load = loadIn(arrival);
            return Signals.keyOfPair(load.ref()).equals(signal.getKey())
                    ? new CoordinatorInput.Arrived(load)
                    : new CoordinatorInput.Moved(load.ref());
        }

        return signal.getBody() instanceof SpecificRecord outcome
                ? endedIn(outcome)
                : new CoordinatorInput.TimePassed();
    }

    public static List<SpecificRecord> eventsOf(CoordinatorOutput output) {
        if (!(output instanceof CoordinatorOutput.Report report)) {
            return List.of(RequestEvents.of(((CoordinatorOutput.Request) output).scan()));
        }
        Outcome outcome = report.outcome();
        String id = outcome.ref().comparisonId();
        if (outcome instanceof Outcome.NoProof waiting && waiting.why() == Outcome.Why.WAITING) {
            return List.of(new ComparisonNoted(id, OutcomeWriter.eventOf(waiting), null, outcome.readAt()));
        }
        SpecificRecord event = eventOf(outcome, report.chunks());
        return report.chunks() == 0 || id.equals(report.scanId())
                ? List.of(event)
                : List.of(new ComparisonNoted(id, null, report.scanId(), outcome.readAt()), event);
    }

    private static Ended endedIn(SpecificRecord event) {
        return new Ended(OutcomeReader.outcomeIn(event).orElseThrow(), OutcomeReader.chunksOf(event));
    }

    private static SpecificRecord eventOf(Outcome outcome, int chunks) {
        SpecificRecordBase event =
                (SpecificRecordBase) OutcomeWriter.eventsOf(outcome).get(0);
        event.put("differenceChunks", chunks);
        return event;
    }

    public static Signal signalOf(PendingLoad load) {
        Pin pin = load.pin();
        Role side = load.side();
        Arrival arrival = new Arrival(
                RequestEvents.of(load.request()),
                side == null ? null : side.name(),
                load.arrivedAt(),
                load.deadline(),
                load.settle().toMillis(),
                load.partitions(),
                pin == null ? null : pin.time(),
                pin == null ? null : pin.queryId(),
                load.isRerun());
        return Signals.toPairOf(load.ref(), arrival, load.arrivedAt());
    }

    public static PendingLoad loadIn(Arrival arrival) {
        return new PendingLoad(
                RequestEvents.in(arrival.getRequest()),
                arrival.getSide() == null ? null : Role.valueOf(arrival.getSide()),
                arrival.getArrivedAt(),
                arrival.getDeadline(),
                Duration.ofMillis(arrival.getSettleMillis()),
                arrival.getPartitions(),
                pinOf(arrival.getQueryId(), arrival.getCommittedAt()),
                arrival.getIsRerun());
    }

    static @Nullable Pin pinOf(@Nullable String queryId, @Nullable Instant committedAt) {
        return queryId == null && committedAt == null ? null : new Pin(queryId, committedAt, false);
    }

    /** A load that does not wait has left its partitions to the pair. */
    static Lane laneOf(PairState pair) {
        List<Arrival> waiting = pair.waiting.stream()
                .map(load -> (Arrival) signalOf(load).getBody())
                .toList();
        Function<List<PendingLoad>, List<Arrival>> entries = loads -> loads.stream()
                .map(load -> (Arrival) signalOf(load.covering(null)).getBody())
                .toList();
        PairState.Scan scan = pair.scan;
        Ended held = scan == null ? null : scan.mismatch;
        return new Lane(
                waiting,
                entries.apply(pair.queued),
                scan == null
                        ? null
                        : new Scan(
                                entries.apply(scan.served),
                                scan.partitions,
                                scan.isPinned,
                                scan.overtakenBy,
                                held == null ? null : (MismatchExplained) eventOf(held.outcome(), held.chunks()),
                                scan.dueAt,
                                scan.repeats),
                pair.uncheckedPartitions,
                pair.seenLoads.digests,
                pair.reportedBatches.digests);
    }

    static PairState pairIn(Lane lane) {
        Function<List<Arrival>, List<PendingLoad>> loads =
                arrivals -> arrivals.stream().map(CoordinatorEvents::loadIn).toList();
        PairState pair = new PairState();
        pair.waiting.addAll(loads.apply(lane.getWaiting()));
        pair.queued.addAll(loads.apply(lane.getQueued()));
        pair.uncheckedPartitions = lane.getOwed();
        pair.seenLoads.digests.addAll(lane.getSeen());
        pair.reportedBatches.digests.addAll(lane.getReported());
        Scan stored = lane.getScan();
        if (stored != null) {
            PairState.Scan scan = new PairState.Scan(
                    loads.apply(stored.getServed()), stored.getPartitions(), stored.getIsPinned(), stored.getDueAt());
            scan.overtakenBy = stored.getOvertakenBy();
            scan.mismatch = stored.getMismatch() == null ? null : endedIn(stored.getMismatch());
            scan.repeats = stored.getRepeats();
            pair.scan = scan;
        }
        return pair;
    }
}

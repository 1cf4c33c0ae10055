package dev.loadproof.fingerprint.twin;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Ids;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.SpecText;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.Lane;
import dev.loadproof.schemas.events.internal.Scan;
import dev.loadproof.schemas.events.internal.Signal;
import dev.loadproof.warehouse.PartitionSql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Applies one signal to the state of one pair of tables. At most one scan of the pair is under way, and serves every load that was ready when it began. */
final class PairStateMachine {
    /** These keep a state within one Kafka record. */
    private static final int MOST_HELD = 400;

    private static final int MOST_REMEMBERED = 2000;
    private final Lane lane;
    private final Instant now;
    private final List<SpecificRecord> outputs = new ArrayList<>();

    private PairStateMachine(Lane lane, Instant now) {
        this.lane = lane;
        this.now = now;
        // The lists that Avro reads back cannot be changed in every way.
        lane.setWaiting(new ArrayList<>(lane.getWaiting()));
        lane.setQueued(new ArrayList<>(lane.getQueued()));
        lane.setSeen(new ArrayList<>(lane.getSeen()));
        lane.setReported(new ArrayList<>(lane.getReported()));
    }

    static List<SpecificRecord> apply(Lane lane, Signal signal) {
        PairStateMachine step = new PairStateMachine(lane, signal.getAt());
        if (signal.getBody() instanceof Arrival arrival) {
            step.arrive(arrival);
        } else if (signal.getBody() instanceof SpecificRecordBase outcome) {
            step.conclude(outcome);
        } else {
            step.letTimePass();
        }
        step.startScan();
        return step.outputs;
    }

    static boolean isDue(Lane lane, Instant time) {
        Scan scan = lane.getScan();
        return (scan != null && scan.getMismatch() != null && !time.isBefore(scan.getDueAt()))
                || lane.getWaiting().stream().anyMatch(arrival -> !time.isBefore(arrival.getDeadline()));
    }

    static ComparisonRef refOf(Arrival arrival) {
        return Refs.of(arrival.getRequest());
    }

    private void arrive(Arrival arrival) {
        ComparisonRef ref = refOf(arrival);
        if (!remember(lane.getSeen(), ref.comparisonId(), String.valueOf(ref.attempt()))) {
            return;
        }
        Scan scan = lane.getScan();
        if (scan != null && arrival.getSide() != null) {
            scan.setOvertakenBy(ref.loadId());
            if (scan.getMismatch() != null) {
                supersede(scan);
            }
        }
        if (arrival.getDeadline() == null) {
            enqueue(arrival);
            return;
        }
        String batch = String.valueOf(ref.batchId());
        remember(lane.getReported(), arrival.getSide(), batch);
        List<Arrival> sameBatch = lane.getWaiting().stream()
                .filter(other -> batch.equals(other.getRequest().getBatchId()))
                .toList();
        if (lane.getReported()
                .contains(digestOf(Role.valueOf(arrival.getSide()).other().name(), batch))) {
            lane.getWaiting().removeAll(sameBatch);
            sameBatch.forEach(this::enqueue);
            enqueue(arrival);
            return;
        }
        lane.getWaiting().add(arrival);
        ValidationFailed waiting = failed(
                arrival,
                Outcome.Why.WAITING,
                "Waiting until " + arrival.getDeadline().truncatedTo(ChronoUnit.SECONDS) + " for " + twinOf(arrival)
                        + " to report batch " + batch + ".");
        outputs.add(new ComparisonNoted(ref.comparisonId(), waiting, null, waiting.getReadAt()));
        if (lane.getWaiting().size() > MOST_HELD) {
            giveUp(lane.getWaiting().get(0), twinOf(arrival) + " is more than " + MOST_HELD + " batches behind.");
        }
    }

    private static String twinOf(Arrival arrival) {
        return arrival.getSide().equals(Role.SOURCE.name())
                ? arrival.getRequest().getTarget()
                : arrival.getRequest().getSource();
    }

    private static boolean remember(List<Long> digests, String... parts) {
        long digest = digestOf(parts);
        if (digests.contains(digest)) {
            return false;
        }
        digests.add(digest);
        if (digests.size() > MOST_REMEMBERED) {
            digests.remove(0);
        }
        return true;
    }

    private static long digestOf(String... parts) {
        return UUID.fromString(Ids.derivedFrom(parts)).getLeastSignificantBits();
    }

    private void enqueue(Arrival arrival) {
        leaveUnchecked(arrival.getPartitions());
        arrival.setPartitions(null);
        lane.getQueued().add(arrival);
        if (lane.getQueued().size() > MOST_HELD) {
            outputs.add(failed(
                    lane.getQueued().remove(0),
                    Outcome.Why.SUPERSEDED,
                    "More than " + MOST_HELD
                            + " later loads were waiting for the same scan, which covers this one's rows too."));
        }
    }

    private void leaveUnchecked(@Nullable List<String> partitions) {
        List<String> all = partitions == null || lane.getOwed() == null
                ? null
                : Stream.concat(lane.getOwed().stream(), partitions.stream())
                        .distinct()
                        .toList();
        lane.setOwed(all == null || all.size() > PartitionSql.MOST_VALUES ? null : all);
    }

    private void startScan() {
        if (lane.getScan() != null || lane.getQueued().isEmpty()) {
            return;
        }
        List<Arrival> served = lane.getQueued();
        Arrival last = served.get(served.size() - 1);
        ComparisonSpec spec = SpecText.specIn(last.getRequest().getTask()).limitedTo(lane.getOwed());
        int pinned = 0;
        for (Role role : Role.values()) {
            Optional<Pin> pin = served.stream()
                    .filter(arrival -> role.name().equals(arrival.getSide())
                            && (last.getDeadline() == null
                                    ? arrival.equals(last)
                                    : Objects.equals(
                                            arrival.getRequest().getBatchId(),
                                            last.getRequest().getBatchId())))
                    .reduce((earlier, later) -> later)
                    .filter(arrival -> arrival.getQueryId() != null || arrival.getCommittedAt() != null)
                    .map(arrival -> new Pin(arrival.getQueryId(), arrival.getCommittedAt(), false));
            if (pin.isPresent()) {
                spec = spec.pinned(role, pin.get());
                pinned++;
            }
        }
        // A side that has gone on to a later batch is ahead of its twin, which is no fault.
        String ahead = lane.getWaiting().stream()
                .filter(waiting -> served.stream()
                        .noneMatch(arrival -> waiting.getSide().equals(arrival.getSide())
                                && arrival.getArrivedAt().isAfter(waiting.getArrivedAt())))
                .map(waiting -> waiting.getRequest().getLoadId())
                .findFirst()
                .orElse(null);
        outputs.add(ComparisonRequested.newBuilder(last.getRequest())
                .setTask(SpecText.of(spec))
                .build());
        lane.setScan(new Scan(served, lane.getOwed(), pinned == Role.values().length, ahead, null, now));
        lane.setQueued(new ArrayList<>());
        lane.setOwed(List.of());
    }

    private void conclude(SpecificRecordBase outcome) {
        ComparisonRef ref = Refs.of(outcome);
        Scan scan = lane.getScan();
        Predicate<Arrival> isItsOwn = arrival -> refOf(arrival).comparisonId().equals(ref.comparisonId())
                && refOf(arrival).attempt() == ref.attempt();
        boolean isCancel = outcome instanceof ValidationFailed failed
                && failed.getVerdict().equals(Outcome.Why.CANCELLED.name());
        if (isCancel) {
            lane.getWaiting().stream().filter(isItsOwn).forEach(arrival -> leaveUnchecked(arrival.getPartitions()));
            if (lane.getWaiting().removeIf(isItsOwn) || lane.getQueued().removeIf(isItsOwn)) {
                outputs.add(outcome);
                return;
            }
        }
        // Anything else is a repeat.
        if (scan == null
                || scan.getMismatch() != null
                || !isItsOwn.test(scan.getServed().get(scan.getServed().size() - 1))) {
            return;
        }
        if (isCancel) {
            outputs.add(outcome);
            lane.getQueued()
                    .addAll(0, scan.getServed().subList(0, scan.getServed().size() - 1));
            leaveUnchecked(scan.getPartitions());
            lane.setScan(null);
        } else if (!(outcome instanceof MismatchExplained mismatch)
                || (scan.getIsPinned() && mismatch.getScope().getPinned())) {
            publish(scan, outcome);
        } else if (scan.getOvertakenBy() != null) {
            supersede(scan);
        } else {
            scan.setMismatch(mismatch);
            scan.setDueAt(now.plusMillis(
                    scan.getServed().get(scan.getServed().size() - 1).getSettleMillis()));
        }
    }

    private void letTimePass() {
        Scan scan = lane.getScan();
        if (scan != null && scan.getMismatch() != null && !now.isBefore(scan.getDueAt())) {
            publish(scan, scan.getMismatch());
        }
        lane.getWaiting().stream()
                .filter(arrival -> !now.isBefore(arrival.getDeadline()))
                .toList()
                .forEach(arrival -> giveUp(
                        arrival,
                        twinOf(arrival) + " did not report batch "
                                + arrival.getRequest().getBatchId() + " by "
                                + arrival.getDeadline().truncatedTo(ChronoUnit.SECONDS) + "."));
    }

    private void giveUp(Arrival arrival, String cause) {
        lane.getWaiting().remove(arrival);
        leaveUnchecked(arrival.getPartitions());
        outputs.add(failed(arrival, Outcome.Why.ERROR, cause + " Check its pipeline, or raise wait-for-twin."));
    }

    private void publish(Scan scan, SpecificRecordBase outcome) {
        Outcome ended = OutcomeReader.outcomeIn(outcome).orElseThrow();
        String scanId = ended.ref().comparisonId();
        for (Arrival arrival : scan.getServed()) {
            ComparisonRef ref = refOf(arrival);
            if (OutcomeReader.chunksOf(outcome) > 0 && !ref.comparisonId().equals(scanId)) {
                outputs.add(new ComparisonNoted(ref.comparisonId(), null, scanId, ended.readAt()));
            }
            outputs.add(Refs.copy(outcome, ref));
        }
        if (ended instanceof Outcome.NoProof failed && failed.why() != Outcome.Why.UNPROVEN) {
            leaveUnchecked(scan.getPartitions());
        }
        lane.setScan(null);
    }

    private void supersede(Scan scan) {
        scan.getServed()
                .forEach(
                        arrival -> outputs.add(
                                failed(
                                        arrival,
                                        Outcome.Why.SUPERSEDED,
                                        "Load " + scan.getOvertakenBy()
                                                + " landed before a difference could be confirmed. Its comparison covers these rows too.")));
        leaveUnchecked(scan.getPartitions());
        lane.setScan(null);
    }

    private ValidationFailed failed(Arrival arrival, Outcome.Why why, String reason) {
        return OutcomeWriter.eventOf(new Outcome.NoProof(refOf(arrival), now, Details.NONE, null, why, reason, false));
    }
}

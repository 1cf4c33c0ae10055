package dev.loadproof.fingerprint.twin;

import static java.util.Objects.requireNonNull;

import dev.loadproof.fingerprint.twin.CoordinatorInput.Arrived;
import dev.loadproof.fingerprint.twin.CoordinatorInput.Ended;
import dev.loadproof.fingerprint.twin.CoordinatorInput.Moved;
import dev.loadproof.fingerprint.twin.CoordinatorInput.TimePassed;
import dev.loadproof.fingerprint.twin.PairState.Scan;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Outcome.Why;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.warehouse.PartitionSql;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies one input to the state of one pair of tables. At most one scan of the pair is under way, and serves every load
 * that was ready when it began. It reads no clock, so an input that is applied again after a crash decides alike.
 */
public final class PairStateMachine {

    private static final int MOST_HELD = 400;

    /** So that the partitions of a scan fit one record, with room to spare. */
    private static final int MOST_PARTITION_CHARS = 50_000;

    /** After this a scan without an answer is asked for again. It doubles each time. */
    private static final Duration FIRST_PATIENCE = Duration.ofMinutes(1);

    /** A slow warehouse's pace, by which a large table gets more time before that. */
    private static final long ROWS_PER_SECOND = 50_000;

    private static final int FEWEST_REPEATS = 2;
    private static final String RERUN = "rerun";

    private final PairState pair;
    private final Instant now;
    private final List<CoordinatorOutput> outputs = new ArrayList<>();

    private PairStateMachine(PairState pair, Instant now) {
        this.pair = pair;
        this.now = now;
    }

    public static List<CoordinatorOutput> apply(PairState pair, CoordinatorInput input, Instant at) {
        PairStateMachine step = new PairStateMachine(pair, at);
        if (input instanceof Arrived arrived) {
            step.arrive(arrived.load());
        } else if (input instanceof Ended ended) {
            step.conclude(ended);
        } else if (input instanceof TimePassed) {
            step.letTimePass();
        } else if (input instanceof Moved moved && pair.waiting.removeIf(load -> load.is(moved.ref()))) {
            // It comes back if the pair gets its old name again.
            pair.seenLoads.remove(identityOf(moved.ref()));
        }
        step.startScan();
        return step.outputs;
    }

    private static String[] identityOf(ComparisonRef ref) {
        return new String[] {ref.comparisonId(), String.valueOf(ref.attempt())};
    }

    private void arrive(PendingLoad load) {
        if (!pair.seenLoads.add(identityOf(load.ref()))) {
            return;
        }
        Role side = load.side();
        Scan scan = pair.scan;
        if (scan != null && side != null) {
            scan.overtakenBy = load.ref().loadId();
            if (scan.mismatch != null) {
                supersede(scan);
            }
        }
        if (side == null || load.deadline() == null) {
            enqueue(load);
            return;
        }
        RecentFacts reported = pair.reportedBatches;
        String batch = load.batch();
        boolean isFirstRun = reported.add(side.name(), batch);
        if (!reported.has(side.other().name(), batch)) {
            await(load);
        } else if (isFirstRun || reported.remove(RERUN, side.other().name(), batch)) {
            List<PendingLoad> twins = pair.waiting.stream()
                    .filter(other -> batch.equals(other.batch()))
                    .toList();
            pair.waiting.removeAll(twins);
            twins.forEach(twin -> enqueue(twin.asRerun(false)));
            enqueue(load.asRerun(false));
        } else {
            reported.add(RERUN, side.name(), batch);
            enqueue(load.asRerun(true));
        }
    }

    private void await(PendingLoad load) {
        pair.waiting.add(load);
        end(
                load,
                Why.WAITING,
                "Waiting until " + deadlineOf(load) + " for " + load.twin() + " to report batch " + load.batch()
                        + (load.isRerun() ? " again, since the tables differ after its second run on one side." : "."));
        if (pair.waiting.size() > MOST_HELD) {
            PendingLoad oldest = pair.waiting.get(0);
            stopWaiting(oldest, oldest.twin() + " is more than " + MOST_HELD + " batches behind.");
        }
    }

    private static Instant deadlineOf(PendingLoad load) {
        return requireNonNull(load.deadline()).truncatedTo(ChronoUnit.SECONDS);
    }

    /** The twin of a rerun owes nothing, so the tables are then judged as they are. */
    private void stopWaiting(PendingLoad load, String cause) {
        pair.waiting.remove(load);
        if (load.isRerun()) {
            enqueue(load.asRerun(false));
        } else {
            leaveUnchecked(load.partitions());
            end(load, Why.ERROR, cause + " Check its pipeline, or raise wait-for-twin.");
        }
    }

    private void enqueue(PendingLoad load) {
        leaveUnchecked(load.partitions());
        pair.queued.add(load);
        if (pair.queued.size() > MOST_HELD) {
            end(
                    pair.queued.remove(0),
                    Why.SUPERSEDED,
                    "More than " + MOST_HELD
                            + " later loads were waiting for the same scan, which covers this one's rows too.");
        }
    }

    private void leaveUnchecked(@Nullable List<@Nullable String> partitions) {
        List<@Nullable String> earlier = pair.uncheckedPartitions;
        Set<@Nullable String> all = new LinkedHashSet<>();
        if (partitions != null && earlier != null) {
            all.addAll(earlier);
            all.addAll(partitions);
        }
        pair.uncheckedPartitions = partitions == null
                        || earlier == null
                        || all.size() > PartitionSql.MOST_VALUES
                        || all.toString().length() > MOST_PARTITION_CHARS
                ? null
                : new ArrayList<>(all);
    }

    private void startScan() {
        if (pair.scan != null || pair.queued.isEmpty()) {
            return;
        }
        // The newest load's spec is run, since it has the newest rules.
        pair.queued.sort(Comparator.comparing(PendingLoad::arrivedAt));
        Scan scan = new Scan(
                pair.queued,
                pair.uncheckedPartitions,
                Stream.of(Role.values())
                        .allMatch(side -> pinOf(pair.queued, side).isPresent()),
                now);
        // A side that has gone on to a later batch is ahead of its twin, which is no fault.
        scan.overtakenBy = pair.waiting.stream()
                .filter(waiting -> scan.served.stream()
                        .noneMatch(load -> load.side() == waiting.side()
                                && (load.arrivedAt().isAfter(waiting.arrivedAt())
                                        || load.batch().equals(waiting.batch()))))
                .flatMap(waiting -> Stream.ofNullable(waiting.ref().loadId()))
                .findFirst()
                .orElse(null);
        scan.dueAt = now.plus(patienceWith(scan));
        pair.scan = scan;
        pair.queued.clear();
        pair.uncheckedPartitions = List.of();
        request(scan);
    }

    private void request(Scan scan) {
        ScanRequest last = scan.last().request();
        ComparisonSpec spec = last.spec().limitedTo(scan.partitions);
        for (Role side : Role.values()) {
            Optional<Pin> pin = pinOf(scan.served, side);
            if (pin.isPresent()) {
                spec = spec.pinned(side, pin.get());
            }
        }
        outputs.add(new CoordinatorOutput.Request(new ScanRequest(last.ref(), spec, last.estimatedRows())));
    }

    /** Where a side stood after the last of these loads, or after its twin. */
    private static Optional<Pin> pinOf(List<PendingLoad> loads, Role side) {
        PendingLoad last = loads.get(loads.size() - 1);
        return loads.stream()
                .filter(load -> load.side() == side
                        && (last.deadline() == null
                                ? load.equals(last)
                                : load.batch().equals(last.batch())))
                .reduce((earlier, later) -> later)
                .map(PendingLoad::pin);
    }

    private void conclude(Ended ended) {
        Outcome outcome = ended.outcome();
        Scan scan = pair.scan;
        if (outcome instanceof Outcome.NoProof failed && failed.why() == Why.CANCELLED) {
            cancel(failed);
            return;
        }
        // Anything else is a repeat.
        if (scan == null || scan.mismatch != null || !scan.last().is(outcome.ref())) {
            return;
        }
        if (!(outcome instanceof Outcome.Mismatch)
                || (scan.isPinned
                        && outcome.details().scope().pinned()
                        && !scan.last().isRerun())) {
            publish(scan, ended);
        } else if (scan.last().isRerun()) {
            awaitSecondRuns(scan);
        } else if (scan.overtakenBy != null) {
            supersede(scan);
        } else {
            scan.mismatch = ended;
            scan.dueAt = now.plus(scan.last().settle());
        }
    }

    /** It needs no word from the stage that had the scan, which may never have got it. */
    private void cancel(Outcome.NoProof cancelled) {
        Predicate<PendingLoad> isMeant = load -> load.is(cancelled.ref());
        if (pair.loads().noneMatch(isMeant)) {
            return;
        }
        outputs.add(new CoordinatorOutput.Report(cancelled, 0, cancelled.ref().comparisonId()));
        Scan scan = pair.scan;
        if (scan != null && isMeant.test(scan.last())) {
            pair.queued.addAll(0, scan.served);
            leaveUnchecked(scan.partitions);
            pair.scan = null;
        } else if (scan != null) {
            scan.served.removeIf(isMeant);
        }
        pair.waiting.stream().filter(isMeant).forEach(load -> leaveUnchecked(load.partitions()));
        pair.waiting.removeIf(isMeant);
        pair.queued.removeIf(isMeant);
    }

    /** The reruns take the scan's partitions with them, so that the scans of other batches do not find this difference. */
    private void awaitSecondRuns(Scan scan) {
        pair.scan = null;
        for (PendingLoad load : scan.served) {
            if (!load.isRerun()) {
                supersede(load, scan.last().ref().loadId());
            } else if (pair.reportedBatches.has(
                    RERUN, requireNonNull(load.side()).name(), load.batch())) {
                await(load.covering(scan.partitions));
            } else {
                enqueue(load.covering(scan.partitions).asRerun(false));
            }
        }
    }

    private static Duration patienceWith(Scan scan) {
        return FIRST_PATIENCE
                .plusSeconds(scan.last().request().estimatedRows() / ROWS_PER_SECOND)
                .multipliedBy(1L << scan.repeats);
    }

    private void letTimePass() {
        Scan scan = pair.scan;
        if (scan != null && scan.mismatch != null && !now.isBefore(scan.dueAt)) {
            publish(scan, scan.mismatch);
        } else if (scan != null && scan.mismatch == null && !now.isBefore(scan.dueAt)) {
            askAgain(scan);
        }
        pair.waiting().stream()
                .filter(load -> !now.isBefore(requireNonNull(load.deadline())))
                .forEach(load -> stopWaiting(
                        load, load.twin() + " did not report batch " + load.batch() + " by " + deadlineOf(load) + "."));
    }

    private void askAgain(Scan scan) {
        PendingLoad last = scan.last();
        if (scan.repeats >= FEWEST_REPEATS
                && patienceWith(scan).compareTo(last.request().spec().options().get(TableOption.TIME_LIMIT)) >= 0) {
            publish(
                    scan,
                    new Ended(
                            noProof(
                                    last,
                                    Why.ERROR,
                                    "The comparison was asked for " + (scan.repeats + 1)
                                            + " times, and no answer came within its time-limit. Check the dead letters and the retention of Kafka's topics, then retry the run."),
                            0));
            return;
        }
        scan.repeats++;
        scan.dueAt = now.plus(patienceWith(scan));
        request(scan);
    }

    private void publish(Scan scan, Ended ended) {
        Outcome outcome = ended.outcome();
        scan.served.forEach(load -> outputs.add(new CoordinatorOutput.Report(
                outcome.about(load.ref()), ended.chunks(), outcome.ref().comparisonId())));
        if (outcome instanceof Outcome.NoProof failed && failed.why() != Why.UNPROVEN) {
            leaveUnchecked(scan.partitions);
        }
        pair.scan = null;
    }

    private void supersede(Scan scan) {
        scan.served.forEach(load -> supersede(load, scan.overtakenBy));
        leaveUnchecked(scan.partitions);
        pair.scan = null;
    }

    private void supersede(PendingLoad load, @Nullable String laterLoad) {
        end(
                load,
                Why.SUPERSEDED,
                "Load " + laterLoad
                        + " landed before a difference could be confirmed. Its comparison covers these rows too.");
    }

    private void end(PendingLoad load, Why why, String reason) {
        outputs.add(new CoordinatorOutput.Report(
                noProof(load, why, reason), 0, load.ref().comparisonId()));
    }

    private Outcome.NoProof noProof(PendingLoad load, Why why, String reason) {
        return new Outcome.NoProof(load.ref(), now, Details.NONE, null, why, reason, false)
                .within(Scope.unread(List.of(), load.request().spec().options().tracking()));
    }
}

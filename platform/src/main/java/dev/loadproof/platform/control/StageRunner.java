package dev.loadproof.platform.control;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Pace;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeReader;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import dev.loadproof.platform.work.WorkQueue;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.collections4.map.LRUMap;

/**
 * Stands between a stage that compares tables and its topics. Each set of connections has queues of its own. Work that is
 * paused or cut short by a shutdown is set aside, and the outcome of a load's comparison goes to the coordinator.
 */
public final class StageRunner {
    /** Gives one result for each request. It polls {@code stopped}, and then answers CANCELLED. */
    @FunctionalInterface
    public interface Stage<T> {
        void run(List<T> requests, Predicate<ComparisonRef> stopped, Consumer<List<StageResult>> sink);
    }

    /** A check of fewer rows than this takes a moment, so it must not wait for one that takes minutes. */
    private static final long SMALL = 200_000;

    private static final Duration SLOW = Duration.ofMillis(500);

    private final RunControls controls;
    private final FingerprintSettings settings;
    private final EventSink sink;
    /** When each of a pair's comparisons last got its result, by the kind of its request. */
    private final Map<List<?>, Instant> answeredAt = Collections.synchronizedMap(new LRUMap<>(10_000));

    private volatile Instant closesAt = Instant.MAX;

    StageRunner(RunControls controls, FingerprintSettings settings, EventSink sink) {
        this.controls = controls;
        this.settings = settings;
        this.sink = sink;
    }

    /** Whatever is unfinished by then is stopped in the warehouse, and left to the next instance. */
    public void closeAt(Instant time) {
        closesAt = time;
    }

    public Subscription fingerprinting(Function<ComparisonSpec, Pace> paces, Stage<ScanRequest> stage) {
        Function<SpecificRecord, ScanRequest> read = event -> RequestEvents.in((ComparisonRequested) event);
        return subscription("fingerprint", batch -> pass(batch, read, ScanRequest::spec, stage))
                .placedBy(received -> {
                    ScanRequest request = read.apply(received.event());
                    return placement(request.ref(), request.spec(), request.estimatedRows(), paces, false);
                });
    }

    /** Only small mismatches share a batch, and none of a load. */
    public Subscription explaining(
            Function<ComparisonSpec, Pace> paces,
            Predicate<SuspectedMismatch> isSmall,
            Stage<SuspectedMismatch> stage) {
        Function<SpecificRecord, SuspectedMismatch> read = event -> OutcomeReader.suspectedIn((TableMismatched) event);
        return subscription("diff", batch -> pass(batch, read, SuspectedMismatch::spec, stage))
                .placedBy(received -> {
                    SuspectedMismatch mismatch = read.apply(received.event());
                    return placement(
                            mismatch.ref(),
                            mismatch.spec(),
                            mismatch.rows(),
                            spec -> new Pace(
                                    paces.apply(spec).atOnce(),
                                    settings.pairsPerStatement(),
                                    2 * settings.pairsPerStatement()),
                            mismatch.ref().loadId() != null || !isSmall.test(mismatch));
                });
    }

    private Subscription subscription(String name, Consumer<List<Received>> handler) {
        return Subscription.shared(name, handler).endingFailuresWith((received, failure) -> {
            send(List.of(Outcome.failed(Refs.of(received.event()), failure, Disclosure.NO_VALUES)));
            return true;
        });
    }

    /**
     * Loads have queues of their own, so that none waits for a sweep. The runs of one queue take turns. Only a run's small
     * tables go at the pace that their warehouse's distance calls for, since they soon give their connections back.
     */
    Placement placement(
            ComparisonRef ref, ComparisonSpec spec, long rows, Function<ComparisonSpec, Pace> paces, boolean isAlone) {
        String connections = spec.tables().stream()
                .map(table -> Names.fold(table.connection()))
                .distinct()
                .sorted()
                .collect(joining(", "));
        boolean isOfLoad = ref.loadId() != null;
        boolean isSmallLoad = isOfLoad && rows < SMALL;
        WorkQueue queue = new WorkQueue(
                connections + (isSmallLoad ? ": loads" : isOfLoad ? ": large loads" : ": runs"),
                next -> isOfLoad || next >= SMALL
                        ? new Pace(settings.concurrentStatements(), settings.pairsPerStatement())
                        : paces.apply(spec),
                isSmallLoad ? SLOW : null);
        String group = (isOfLoad ? "" : ref.runId()) + " " + spec.options().get(TableOption.TIME_LIMIT);
        // The coordinator asks again for a scan that it has not heard of, and the two must not run side by side.
        return new Placement(
                queue,
                ref.target(),
                group,
                isSmallLoad ? 0 : rows,
                Signals.isCoordinated(ref) ? ref.comparisonId() : null,
                isAlone);
    }

    <T> void pass(
            List<Received> batch,
            Function<SpecificRecord, T> read,
            Function<T, ComparisonSpec> specOf,
            Stage<T> stage) {
        Map<ComparisonRef, Received> requests = new LinkedHashMap<>();
        batch.stream()
                .filter(received -> !isAnswered(received))
                .forEach(received -> requests.putIfAbsent(Refs.of(received.event()), received));
        Map<ComparisonRef, T> admitted = new LinkedHashMap<>();
        List<StageResult> turnedAway = new ArrayList<>();
        requests.forEach((ref, received) -> {
            if (isStopped(ref)) {
                turnedAway.add(Outcome.cancelled(ref));
            } else {
                admitted.put(ref, read.apply(received.event()));
            }
        });
        Consumer<List<StageResult>> deliver = results -> {
            List<StageResult> finished = new ArrayList<>();
            List<Signal> setAside = new ArrayList<>();
            for (StageResult result : results) {
                Received received = requireNonNull(requests.get(result.ref()));
                if (!(result instanceof Outcome.NoProof failed)) {
                    finished.add(result);
                } else if (isCutShort(failed)) {
                    setAside.add(Signals.deferring(received.event(), Instant.now()));
                } else if (!failed.isOutage()
                        || !Outages.retry(
                                received,
                                failed,
                                settings.retryFor(),
                                specOf.apply(requireNonNull(admitted.get(failed.ref())))
                                        .options()
                                        .get(TableOption.TIME_LIMIT))) {
                    finished.add(result);
                }
            }
            // Taken before the sending, since the coordinator may rightly ask again as soon as it has the result.
            Instant now = Instant.now();
            send(finished);
            finished.stream()
                    .filter(result -> Signals.isCoordinated(result.ref()))
                    .forEach(result -> answeredAt.put(workOf(requireNonNull(requests.get(result.ref()))), now));
            sink.send(setAside);
        };
        deliver.accept(turnedAway);
        if (!admitted.isEmpty()) {
            stage.run(List.copyOf(admitted.values()), this::isStopped, deliver);
        }
    }

    /** The coordinator cannot tell a slow scan from a lost one. A repeat that came while the first ran needs no scan of its own. */
    private boolean isAnswered(Received received) {
        return answeredAt.getOrDefault(workOf(received), Instant.MIN).isAfter(received.receivedAt());
    }

    private static List<?> workOf(Received received) {
        return List.of(received.event().getClass(), Refs.of(received.event()));
    }

    private boolean isStopped(ComparisonRef ref) {
        return controls.isCancelled(ref) || controls.isPaused(ref) || isClosed();
    }

    private boolean isClosed() {
        return Instant.now().isAfter(closesAt);
    }

    /** By a pause, or by a shutdown, which may itself be what failed the work. */
    private boolean isCutShort(Outcome.NoProof failed) {
        return failed.why() == Outcome.Why.CANCELLED
                ? !controls.isCancelled(failed.ref())
                : failed.why() == Outcome.Why.ERROR && isClosed();
    }

    /** Cell values go first: an outcome that a crash parted from them would never be complete. */
    private void send(List<StageResult> results) {
        List<SpecificRecord> values = new ArrayList<>();
        List<SpecificRecord> ends = new ArrayList<>();
        for (StageResult result : results) {
            values.addAll(OutcomeWriter.eventsOf(result));
            SpecificRecord event = values.remove(values.size() - 1);
            ends.add(
                    result instanceof Outcome && Signals.isCoordinated(result.ref())
                            ? Signals.toPairOf(result.ref(), event, Instant.now())
                            : event);
        }
        sink.send(values);
        sink.send(ends);
    }
}

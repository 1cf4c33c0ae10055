package dev.loadproof.platform.control;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ScanRequest;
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
import dev.loadproof.platform.kafka.Received;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a stage that reads warehouses and its topics. Work that is paused, meets an outage or is cut short by a
 * shutdown is set aside, so that it holds up nothing else; and the outcome of a load's comparison goes to the coordinator.
 */
public final class StageRunner {
    /** Gives one result for each request. It polls {@code stopped}, and then answers CANCELLED. */
    @FunctionalInterface
    public interface Stage<T> {
        void run(List<T> requests, Predicate<ComparisonRef> stopped, Consumer<List<StageResult>> sink);
    }

    private static final Logger LOG = LoggerFactory.getLogger(StageRunner.class);

    private final RunControls controls;
    private final Outages outages;
    private final EventSink sink;
    private volatile Instant closesAt = Instant.MAX;

    public StageRunner(RunControls controls, Outages outages, EventSink sink) {
        this.controls = controls;
        this.outages = outages;
        this.sink = sink;
    }

    /** Whatever is unfinished by then is stopped in the warehouse, and left to the next instance. */
    public void closeAt(Instant time) {
        closesAt = time;
    }

    public Subscription fingerprinting(Stage<ScanRequest> stage) {
        return Subscription.shared(
                "fingerprint",
                List.of(Topic.COMPARISON_REQUESTED),
                batch -> pass(Received.all(ComparisonRequested.class, batch), RequestEvents::in, stage));
    }

    public Subscription explaining(Stage<SuspectedMismatch> stage) {
        return Subscription.shared(
                "diff",
                List.of(Topic.TABLE_MISMATCHED),
                batch -> pass(Received.all(TableMismatched.class, batch), OutcomeReader::suspectedIn, stage));
    }

    <E extends SpecificRecord, T> void pass(List<E> batch, Function<E, T> read, Stage<T> stage) {
        Map<ComparisonRef, E> requests = new LinkedHashMap<>();
        batch.forEach(request -> requests.putIfAbsent(Refs.of(request), request));
        List<T> admitted = new ArrayList<>();
        List<StageResult> turnedAway = new ArrayList<>();
        requests.forEach((ref, request) -> {
            try {
                if (isStopped(ref)) {
                    turnedAway.add(Outcome.cancelled(ref));
                } else {
                    admitted.add(read.apply(request));
                }
            } catch (RuntimeException unreadable) {
                turnedAway.add(Outcome.failed(ref, LoadproofException.from(unreadable), Disclosure.NO_VALUES));
            }
        });
        send(turnedAway, requests);
        stage.run(admitted, this::isStopped, results -> send(results, requests));
    }

    private boolean isStopped(ComparisonRef ref) {
        return controls.isCancelled(ref) || controls.isPaused(ref) || isClosed();
    }

    private boolean isClosed() {
        return Instant.now().isAfter(closesAt);
    }

    /** Cell values go first: an outcome that a crash parted from them would never be complete. */
    private void send(List<StageResult> results, Map<ComparisonRef, ? extends SpecificRecord> requests) {
        List<SpecificRecord> values = new ArrayList<>();
        List<SpecificRecord> ends = new ArrayList<>();
        for (StageResult result : results) {
            Optional<Instant> nextTry = result instanceof Outcome.NoProof failed ? nextTry(failed) : Optional.empty();
            if (nextTry.isPresent()) {
                ends.add(Signals.deferring(requireNonNull(requests.get(result.ref())), nextTry.get()));
                continue;
            }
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

    private Optional<Instant> nextTry(Outcome.NoProof failed) {
        ComparisonRef ref = failed.ref();
        Instant now = Instant.now();
        if (failed.why() == Outcome.Why.CANCELLED) {
            return controls.isCancelled(ref) ? Optional.empty() : Optional.of(now);
        }
        if (failed.why() == Outcome.Why.ERROR && isClosed()) {
            // The shutdown itself may be what failed it.
            return Optional.of(now);
        }
        Optional<Instant> nextTry =
                failed.isOutage() ? outages.nextTry(ref.comparisonId(), ref.attempt(), now) : Optional.empty();
        nextTry.ifPresent(time ->
                LOG.warn("Run {}: {} is tried again at {}: {}", ref.runId(), ref.target(), time, failed.reason()));
        return nextTry;
    }
}

package dev.loadproof.platform.control;

import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Signals;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.ValidationFailed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a stage that reads warehouses and its topics. Work that is paused, meets an outage or is cut short by a
 * shutdown is set aside, so that it holds up nothing else; and the outcome of a load's comparison goes to the coordinator.
 */
public final class StageRunner {
    /** Ends each request with one event. It polls {@code stopped}, and then answers CANCELLED. */
    @FunctionalInterface
    public interface Stage<T> {
        void run(List<T> requests, Predicate<ComparisonRef> stopped, EventSink sink);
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

    public <T extends SpecificRecordBase> void pass(List<T> batch, Stage<T> stage) {
        Map<ComparisonRef, T> requests = new LinkedHashMap<>();
        batch.forEach(request -> requests.putIfAbsent(ComparisonRef.of(request), request));
        EventSink routing = events ->
                sink.send(events.stream().map(event -> routed(event, requests)).toList());
        List<T> admitted = new ArrayList<>();
        List<ValidationFailed> turnedAway = new ArrayList<>();
        requests.forEach((subject, request) -> {
            if (isStopped(subject)) {
                turnedAway.add(subject.failed(Verdict.CANCELLED, "The comparison was cancelled."));
            } else {
                admitted.add(request);
            }
        });
        routing.send(turnedAway);
        stage.run(admitted, this::isStopped, routing);
    }

    private boolean isStopped(ComparisonRef subject) {
        return controls.isCancelled(subject) || controls.isPaused(subject) || isClosed();
    }

    private boolean isClosed() {
        return Instant.now().isAfter(closesAt);
    }

    private SpecificRecord routed(SpecificRecord event, Map<ComparisonRef, ? extends SpecificRecord> requests) {
        if (!(event instanceof TableMatched
                || event instanceof MismatchExplained
                || event instanceof ValidationFailed)) {
            return event;
        }
        ComparisonRef subject = ComparisonRef.of((GenericRecord) event);
        SpecificRecord request = requests.get(subject);
        if (event instanceof ValidationFailed failed && request != null) {
            Optional<Instant> nextTry = nextTry(subject, failed);
            if (nextTry.isPresent()) {
                return Signals.deferring(request, nextTry.get());
            }
        }
        return Signals.isCoordinated(subject) ? Signals.toLaneOf(subject, event, Instant.now()) : event;
    }

    private Optional<Instant> nextTry(ComparisonRef subject, ValidationFailed failed) {
        Instant now = Instant.now();
        if (failed.getVerdict().equals(Verdict.CANCELLED.name())) {
            return controls.isCancelled(subject) ? Optional.empty() : Optional.of(now);
        }
        if (failed.getVerdict().equals(Verdict.ERROR.name()) && isClosed()) {
            // The shutdown itself may be what failed it.
            return Optional.of(now);
        }
        if (!failed.getOutage()) {
            return Optional.empty();
        }
        Optional<Instant> nextTry = outages.nextTry(subject.comparisonId(), subject.attempt(), now);
        nextTry.ifPresent(time -> LOG.warn(
                "Run {}: {} is tried again at {}: {}", subject.runId(), subject.target(), time, failed.getReason()));
        return nextTry;
    }
}

package dev.loadproof.fingerprint;

import static java.util.Objects.requireNonNull;

import dev.loadproof.fingerprint.twin.TwinCoordinator;
import dev.loadproof.platform.kafka.CoordinatorIo;
import dev.loadproof.platform.kafka.StreamsStage;
import dev.loadproof.platform.work.FailurePolicy;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Coordinates one partition of the signals. What a signal causes is acknowledged by Kafka before the state changes, so a
 * crash can repeat an event but not lose one.
 */
final class CoordinatorProcessor implements Processor<byte[], byte[], Void, Void> {
    static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    /** What is due is signalled again after this, in case the signal was lost. */
    private static final Duration SIGNAL_AGAIN = Duration.ofSeconds(30);

    private final CoordinatorIo io;
    private final TwinCoordinator twins;
    private final Map<String, Instant> signalledAt = new HashMap<>();
    private @Nullable ProcessorContext<Void, Void> context;
    private @Nullable CoordinatorStore store;
    private Set<String> seeded = Set.of();
    private boolean hasUncommitted;

    CoordinatorProcessor(CoordinatorIo io, TwinCoordinator twins) {
        this.io = io;
        this.twins = twins;
    }

    @Override
    public void init(ProcessorContext<Void, Void> context) {
        this.context = context;
        context.schedule(
                BETWEEN_LOOKS, PunctuationType.WALL_CLOCK_TIME, millis -> punctuate(Instant.ofEpochMilli(millis)));
    }

    private ProcessorContext<Void, Void> context() {
        return requireNonNull(context);
    }

    private CoordinatorStore store() {
        if (store == null) {
            store = new CoordinatorStore(
                    context().getStateStore(StreamsStage.STORE),
                    io,
                    context().taskId().partition());
        }
        return store;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata place = context().recordMetadata().orElseThrow();
        CoordinatorStore states = store();
        hasUncommitted = true;
        try {
            io.measure()
                    .accept(() -> apply(
                            (Signal) io.decode().apply(Topic.SIGNAL, record.value()),
                            states,
                            place,
                            record.timestamp()));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            io.deadLetter()
                    .accept(
                            new ConsumerRecord<>(
                                    place.topic(), place.partition(), place.offset(), record.key(), record.value()),
                            FailurePolicy.faultIn(e));
        }
    }

    private void apply(Signal signal, CoordinatorStore states, RecordMetadata place, long timestamp) {
        signalledAt.remove(signal.getKey());
        CoordinatorState state = states.read(signal.getKey());
        // Offsets are committed after the state. The time counts too, because they start again when a topic is made
        // anew.
        if (place.offset() <= state.getOffset() && timestamp <= state.getNewestSignal()) {
            return;
        }
        state.setPartition(place.partition());
        state.setOffset(place.offset());
        state.setNewestSignal(Math.max(state.getNewestSignal(), timestamp));
        io.sink().send(TwinCoordinator.apply(state, signal));
        states.save(state);
    }

    private void punctuate(Instant now) {
        seedSchedules(now);
        signalledAt.values().removeIf(time -> now.isAfter(time.plus(SIGNAL_AGAIN)));
        List<CoordinatorState> due = store().awaitingTime().stream()
                .filter(state -> !signalledAt.containsKey(state.getKey())
                        && !twins.due(state, now).isEmpty())
                .toList();
        if (!due.isEmpty()) {
            // Time reaches a pair through the topic, behind every load that the watermark vouches for.
            Instant reached = io.plannedUpTo().apply(now);
            List<Signal> signals = due.stream()
                    .flatMap(state -> twins.due(state, reached).stream())
                    .toList();
            io.sink().send(signals);
            signals.forEach(signal -> signalledAt.put(signal.getKey(), now));
        }
        // Asked for here, because a short commit interval would also commit while nothing happens.
        if (hasUncommitted) {
            context().commit();
            hasUncommitted = false;
        }
    }

    private void seedSchedules(Instant now) {
        if (context().taskId().partition() == 0 && !twins.schedules().equals(seeded)) {
            List<Signal> seeds = twins.seeds(now);
            io.sink().send(seeds);
            seeded = seeds.stream().map(Signal::getKey).collect(Collectors.toSet());
        }
    }
}

package dev.loadproof.platform.kafka;

import static java.util.stream.Collectors.toSet;

import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Signal;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Coordination}. It polls, applies, sends, saves and commits on one thread, so that partitions change hands
 * only between batches. After any failure it starts afresh from what Kafka holds.
 */
final class Coordinator implements AutoCloseable {
    private static final Duration BETWEEN_TIMERS = Duration.ofMillis(200);

    private final Coordination stage;
    private final Cluster cluster;
    private final Codec codec;
    private final KafkaSink sink;
    private final Decoder decoder;
    private final Loop loop;
    private @Nullable Turn turn;
    private volatile boolean hasRestored;

    Coordinator(Coordination stage, Cluster cluster, Codec codec, KafkaSink sink, MeterRegistry meters) {
        this.stage = stage;
        this.cluster = cluster;
        this.codec = codec;
        this.sink = sink;
        this.loop = new Loop(stage.name(), this::step, this::endTurn);
        this.decoder = new Decoder(stage.name(), codec, sink, meters, loop::obstacle);
    }

    void start() {
        loop.start();
    }

    Optional<String> trouble() {
        return loop.obstacle()
                .or(() -> hasRestored
                        ? Optional.empty()
                        : Optional.of("Stage " + stage.name() + " has not read its state yet."));
    }

    private void step() {
        if (turn == null) {
            turn = new Turn();
        }
        try {
            turn.step();
        } catch (RuntimeException | Error e) {
            endTurn();
            throw e;
        }
    }

    private void endTurn() {
        Turn ended = turn;
        turn = null;
        hasRestored = false;
        if (ended != null) {
            ended.watermark.close();
            ended.consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }

    @Override
    public void close() {
        loop.close();
    }

    /** From one start, or one failure, to the next. */
    private final class Turn implements ConsumerRebalanceListener {
        private final KafkaConsumer<byte[], byte[]> consumer = Consumers.memberOf(cluster, stage.name());
        private final Watermark watermark = new Watermark(cluster, stage.loadsPlannedBy());
        /** The keys whose due signals are on their way. */
        private final Set<String> signalled = new HashSet<>();

        private @Nullable CoordinatorStore states;
        private boolean isAssigned;
        private Instant nextTimers = Instant.EPOCH;

        void step() {
            if (consumer.subscription().isEmpty()) {
                consumer.subscribe(List.of(cluster.nameOf(Topic.SIGNAL)), this);
            }
            List<Delivery> records = Consumers.poll(consumer);
            if (!isAssigned) {
                return;
            }
            if (states == null) {
                states = CoordinatorStore.restore(
                        cluster,
                        codec,
                        sink,
                        consumer.assignment().stream()
                                .map(TopicPartition::partition)
                                .collect(toSet()));
                signalled.clear();
                sink.send(stage.seeds().get());
                hasRestored = true;
            }
            CoordinatorStore owned = states;
            if (!records.isEmpty()) {
                decoder.measure(records.size(), () -> apply(records, owned));
            }
            Instant now = Instant.now();
            if (now.isAfter(nextTimers)) {
                signalWhatIsDue(owned, now);
                nextTimers = now.plus(BETWEEN_TIMERS);
            }
        }

        private void apply(List<Delivery> records, CoordinatorStore owned) {
            List<SpecificRecord> outputs = new ArrayList<>();
            for (Delivery record : records) {
                decoder.decode(record, true).map(Signal.class::cast).ifPresent(signal -> {
                    signalled.remove(signal.getKey());
                    owned.advanceTo(signal.getKey(), record)
                            .ifPresent(state -> outputs.addAll(stage.apply().apply(state, signal)));
                });
            }
            sink.send(outputs);
            owned.save();
            // A commit that fails only means that these signals come again, and the states know them.
            consumer.commitAsync((offsets, failure) -> {});
        }

        private void signalWhatIsDue(CoordinatorStore owned, Instant now) {
            List<CoordinatorState> candidates = owned.all().stream()
                    .filter(state -> !signalled.contains(state.getKey())
                            && !stage.due().apply(state, now).isEmpty())
                    .toList();
            if (candidates.isEmpty()) {
                return;
            }
            Instant reached = watermark.advance(now);
            List<Signal> signals = candidates.stream()
                    .flatMap(state -> stage.due().apply(state, reached).stream())
                    .toList();
            sink.send(signals);
            signals.forEach(signal -> signalled.add(signal.getKey()));
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            isAssigned = true;
            states = null;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            states = null;
        }
    }
}

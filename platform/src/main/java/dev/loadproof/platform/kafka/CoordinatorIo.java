package dev.loadproof.platform.kafka;

import dev.loadproof.platform.events.EventSink;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * What the coordinator's topology needs of the cluster, beside its input and its store.
 *
 * @param measure runs the handling of one signal, and counts it
 * @param releasedStates what the topic coordinator-state holds for one partition of the signals
 * @param plannedUpTo given the time, that by which every announced load has been planned
 */
public record CoordinatorIo(
        Function<SpecificRecord, byte[]> encode,
        BiFunction<Topic, byte[], SpecificRecord> decode,
        EventSink sink,
        BiConsumer<ConsumerRecord<byte[], byte[]>, String> deadLetter,
        Consumer<Runnable> measure,
        IntFunction<List<CoordinatorState>> releasedStates,
        UnaryOperator<Instant> plannedUpTo) {}

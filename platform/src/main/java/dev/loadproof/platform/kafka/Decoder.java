package dev.loadproof.platform.kafka;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.SerializationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every stage does with its records, however it gets them: read them, set the unreadable aside, and count. */
final class Decoder {
    private static final Logger LOG = LoggerFactory.getLogger(Decoder.class);

    private final Codec codec;
    private final KafkaSink sink;
    private final Counter handled;
    private final Counter deadLettered;
    private final Timer time;

    Decoder(String stage, Codec codec, KafkaSink sink, MeterRegistry meters, Supplier<Optional<String>> obstacle) {
        this.codec = codec;
        this.sink = sink;
        this.handled = meters.counter("loadproof.events", "stage", stage);
        this.deadLettered = meters.counter("loadproof.dead.letters", "stage", stage);
        this.time = meters.timer("loadproof.stage", "stage", stage);
        Gauge.builder("loadproof.stage.blocked", () -> obstacle.get().isPresent() ? 1 : 0)
                .tag("stage", stage)
                .register(meters);
    }

    /** Only a reader that shares the topic sets a record aside: the others would each do so again. */
    Optional<Received> decode(Delivery record, boolean isShared) {
        try {
            return Optional.of(new Received(codec.decode(record.topic(), record.value()), record.origin()));
        } catch (SerializationException e) {
            if (isShared) {
                sink.deadLetter(record, String.valueOf(e.getMessage()));
                deadLettered.increment();
                LOG.warn(
                        "Offset {} of {}-{} is unreadable and went to the dead-letter topic: {}",
                        record.offset(),
                        record.topic(),
                        record.partition(),
                        e.getMessage());
            }
            return Optional.empty();
        }
    }

    void measure(int events, Runnable handler) {
        time.record(handler);
        handled.increment(events);
    }
}

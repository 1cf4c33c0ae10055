package dev.loadproof.platform.kafka;

import dev.loadproof.platform.work.FailurePolicy;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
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
    Optional<SpecificRecord> decode(Delivery record, boolean isShared) {
        try {
            return Optional.of(codec.decode(record.topic(), record.value()));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            String reason = FailurePolicy.faultIn(e);
            if (isShared) {
                setAside(record, reason);
            }
            return Optional.empty();
        }
    }

    void setAside(Delivery record, String reason) {
        sink.deadLetter(record, reason);
        deadLettered.increment();
        LOG.warn(
                "Offset {} of {}-{} went to the dead-letter topic: {}",
                record.offset(),
                record.topic(),
                record.partition(),
                reason);
    }

    void measure(int events, Runnable handler) {
        time.record(handler);
        handled.increment(events);
    }
}

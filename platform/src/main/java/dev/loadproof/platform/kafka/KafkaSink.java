package dev.loadproof.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.work.FailurePolicy;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a batch, then waits for the broker to acknowledge each record. The binder's own sending either loses events in
 * a crash or waits for them one at a time.
 */
public final class KafkaSink implements EventSink, AutoCloseable {
    private static final int LARGEST_RECORD = 512 * 1024;
    private static final int LONGEST_NAME = 1000;

    private final Cluster cluster;
    private final Codec codec;
    private final Producer<byte[], byte[]> producer;

    KafkaSink(Cluster cluster, Codec codec) {
        this.cluster = cluster;
        this.codec = codec;
        Map<String, Object> settings = cluster.clientSettings(Map.of(
                "linger.ms",
                "0",
                "max.block.ms",
                "15000",
                "request.timeout.ms",
                "15000",
                "delivery.timeout.ms",
                "30000",
                "max.request.size",
                "2097152"));
        settings.put("acks", "all");
        producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void send(List<? extends SpecificRecord> events) {
        try {
            awaitAll(events.stream().map(this::recordOf).toList());
            EventLog.sent(events);
        } catch (KafkaException e) {
            throw LoadproofException.of(
                    FailurePolicy.classify(e).category(),
                    "Events cannot be sent to Kafka at " + cluster.bootstrapServers() + ": " + e.getMessage(),
                    e);
        }
    }

    private ProducerRecord<byte[], byte[]> recordOf(SpecificRecord event, byte[] value) {
        Topic topic = Topic.of(event);
        return new ProducerRecord<>(
                cluster.nameOf(topic), shortened(topic.keyOf(event)).getBytes(UTF_8), value);
    }

    private ProducerRecord<byte[], byte[]> recordOf(SpecificRecord event) {
        byte[] value = codec.encode(event);
        // Work that is set aside did fit by itself.
        boolean wraps = event instanceof Signal signal && signal.getBody() instanceof Deferral;
        if (value.length <= LARGEST_RECORD || wraps) {
            return recordOf(event, value);
        }
        if (event instanceof Signal signal && signal.getBody() instanceof SpecificRecord outcome) {
            return recordOf(new Signal(signal.getKey(), signal.getAt(), failureInPlaceOf(outcome, value.length)));
        }
        return recordOf(failureInPlaceOf(event, value.length));
    }

    /** Trying again could never help, so the comparison ends here. */
    private static ValidationFailed failureInPlaceOf(SpecificRecord event, int bytes) {
        String reason = "A " + event.getSchema().getName() + " of " + bytes / 1024
                + " KB exceeds the 512 KB that an event may have. Name a folder or a glob instead of many files, or compare fewer columns.";
        if (!Refs.isIn(event)) {
            throw LoadproofException.invalid(reason);
        }
        ValidationFailed failed = OutcomeWriter.eventOf(Outcome.noProof(Refs.of(event), Outcome.Why.ERROR, reason));
        for (String field : List.of("pair", "source", "target", "loadId", "batchId")) {
            failed.put(field, failed.get(field) instanceof String text ? shortened(text) : null);
        }
        return failed;
    }

    private static String shortened(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_NAME));
    }

    /** Sets an unreadable record aside, with its bytes as they were unless the broker will not take so many. */
    void deadLetter(Delivery record, String reason) {
        try {
            awaitAll(List.of(deadLetterOf(record, record.key(), record.value(), reason)));
        } catch (RecordTooLargeException e) {
            byte[] value = requireNonNullElse(record.value(), new byte[0]);
            awaitAll(List.of(deadLetterOf(
                    record,
                    null,
                    Arrays.copyOf(value, Math.min(value.length, LARGEST_RECORD)),
                    reason + " Only its first 512 KB are kept here.")));
        }
    }

    private ProducerRecord<byte[], byte[]> deadLetterOf(
            Delivery record, byte @Nullable [] key, byte @Nullable [] value, String reason) {
        ProducerRecord<byte[], byte[]> letter = new ProducerRecord<>(cluster.deadLetterTopic(), key, value);
        Map.of(
                        "loadproof-reason",
                        shortened(reason),
                        "loadproof-topic",
                        record.topic(),
                        "loadproof-partition",
                        record.partition(),
                        "loadproof-offset",
                        record.offset())
                .forEach((name, text) ->
                        letter.headers().add(name, text.toString().getBytes(UTF_8)));
        return letter;
    }

    void awaitAll(List<ProducerRecord<byte[], byte[]>> records) {
        try {
            for (Future<?> acknowledgement :
                    records.stream().map(producer::send).toList()) {
                acknowledgement.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException failure ? failure : new KafkaException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KafkaException("Interrupted", e);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }

    void resend(String topic, byte @Nullable [] key, byte @Nullable [] value) {
        awaitAll(List.of(new ProducerRecord<>(topic, key, value)));
    }
}

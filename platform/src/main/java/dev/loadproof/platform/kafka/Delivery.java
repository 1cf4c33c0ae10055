package dev.loadproof.platform.kafka;

import static java.util.Objects.requireNonNull;

import dev.loadproof.schemas.wire.EventDeserializer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/** One Kafka record, still as bytes. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Delivery(
        String topic, int partition, long offset, long timestamp, byte @Nullable [] key, byte @Nullable [] value) {

    static Delivery of(ConsumerRecord<byte[], byte[]> record) {
        return new Delivery(
                record.topic(), record.partition(), record.offset(), record.timestamp(), record.key(), record.value());
    }

    /** The binder hands a batch over as parallel lists, with a marker object for a null value. */
    static List<Delivery> in(Message<?> batch) {
        List<?> values = (List<?>) batch.getPayload();
        Function<String, List<?>> header =
                name -> (List<?>) requireNonNull(batch.getHeaders().get(name), name);
        return IntStream.range(0, values.size())
                .mapToObj(i -> new Delivery(
                        (String) header.apply(KafkaHeaders.RECEIVED_TOPIC).get(i),
                        (Integer) header.apply(KafkaHeaders.RECEIVED_PARTITION).get(i),
                        (Long) header.apply(KafkaHeaders.OFFSET).get(i),
                        (Long) header.apply(KafkaHeaders.RECEIVED_TIMESTAMP).get(i),
                        header.apply(KafkaHeaders.RECEIVED_KEY).get(i) instanceof byte[] key ? key : null,
                        EventDeserializer.withSchemaId(
                                schemaIdIn(header.apply(KafkaHeaders.BATCH_CONVERTED_HEADERS)
                                        .get(i)),
                                values.get(i) instanceof byte[] value ? value : null)))
                .toList();
    }

    private static byte @Nullable [] schemaIdIn(Object headers) {
        return headers instanceof Map<?, ?> byName && byName.get(EventDeserializer.SCHEMA_HEADER) instanceof byte[] id
                ? id
                : null;
    }

    TopicPartition place() {
        return new TopicPartition(topic, partition);
    }

    long size() {
        return value == null ? 0 : value.length;
    }

    Delivery withoutValue() {
        return new Delivery(topic, partition, offset, timestamp, key, null);
    }

    /** The time is part of it because offsets start again when a topic is made anew. */
    String origin() {
        return topic + "/" + partition + "/" + offset + "/" + timestamp;
    }
}

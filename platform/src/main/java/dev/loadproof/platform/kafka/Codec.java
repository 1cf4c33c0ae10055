package dev.loadproof.platform.kafka;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.Topic;
import dev.loadproof.schemas.wire.EventDeserializer;
import dev.loadproof.schemas.wire.EventSerializer;
import dev.loadproof.schemas.wire.Models;
import dev.loadproof.schemas.wire.TableLoadedJson;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Turns events into bytes and back, with our serde or the classes that the settings name. */
final class Codec {
    private final Cluster cluster;
    private final Serializer<SpecificRecord> serializer;
    private final Deserializer<?> deserializer;

    @SuppressWarnings("unchecked") // Whatever class is named is given generated records.
    Codec(Cluster cluster) {
        this.cluster = cluster;
        Models.trust();
        Map<String, Object> settings = new HashMap<>(Map.of(
                "schema.registry.url",
                cluster.registryUrl(),
                "specific.avro.reader",
                "true",
                "avro.remove.java.properties",
                "true"));
        settings.putAll(cluster.registry().properties());
        serializer = (Serializer<SpecificRecord>)
                instantiate("serializer", cluster.registry().serializer(), Serializer.class, new EventSerializer());
        deserializer = (Deserializer<?>) instantiate(
                "deserializer", cluster.registry().deserializer(), Deserializer.class, new EventDeserializer());
        try {
            serializer.configure(settings, false);
            deserializer.configure(settings, false);
        } catch (IllegalArgumentException | KafkaException e) {
            throw LoadproofException.invalid(
                    "registry.properties cannot be used: " + e.getMessage() + " Correct them in loadproof.yml.", e);
        }
    }

    private static Object instantiate(String setting, @Nullable String className, Class<?> type, Object ours) {
        try {
            return className == null
                    ? ours
                    : Class.forName(className).asSubclass(type).getConstructor().newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw LoadproofException.invalid(
                    "registry." + setting + " names " + className + ", which is not a Kafka " + setting
                            + " on the class path. For Confluent's, build with mvn package -Pconfluent.",
                    e);
        }
    }

    byte[] encode(SpecificRecord event) {
        return serializer.serialize(cluster.nameOf(Topic.of(event)), event);
    }

    /** Every serializer registers a schema, or looks it up, when it first writes a record of it. */
    void registerSchemas() {
        for (Topic topic : Topic.values()) {
            encode((SpecificRecord) emptyValueOf(topic.schema()));
        }
    }

    private static Object emptyValueOf(Schema schema) {
        return switch (schema.getType()) {
            case RECORD -> {
                SpecificRecordBase record =
                        (SpecificRecordBase) SpecificData.get().newRecord(null, schema);
                schema.getFields().stream()
                        .filter(field -> !field.schema().isNullable())
                        .forEach(field -> record.put(field.pos(), emptyValueOf(field.schema())));
                yield record;
            }
            case ARRAY -> List.of();
            case MAP -> Map.of();
            case LONG -> schema.getLogicalType() == null ? (Object) 0L : Instant.EPOCH;
            case INT -> 0;
            case BOOLEAN -> false;
            default -> "";
        };
    }

    /** Throws {@link SerializationException} for a record that will never be readable, and anything else for an outage. */
    SpecificRecord decode(String topicName, byte @Nullable [] bytes) {
        if (bytes == null || bytes.length == 0) {
            throw new SerializationException("The record has no value.");
        }
        Topic topic = Topic.named(topicName).orElseThrow();
        if (topic == Topic.TABLE_LOADED && bytes[0] != 0 && bytes[0] != 1) {
            return TableLoadedJson.read(bytes);
        }
        Object value;
        try {
            value = deserializer.deserialize(topicName, bytes);
        } catch (SerializationException e) {
            // Confluent's deserializer reports an unreachable registry this way too.
            throw Stream.of(
                                    SocketException.class,
                                    UnknownHostException.class,
                                    SSLException.class,
                                    InterruptedIOException.class)
                            .anyMatch(type -> type.isInstance(e.getCause()))
                    ? LoadproofException.unavailable("The schema registry cannot be reached.", e)
                    : e;
        }
        if (value instanceof SpecificRecord event
                && event.getSchema().getFullName().equals(topic.schema().getFullName())) {
            return event;
        }
        throw new SerializationException("The record is not a " + topic.schema().getName() + ".");
    }
}

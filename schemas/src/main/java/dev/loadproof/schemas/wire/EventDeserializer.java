package dev.loadproof.schemas.wire;

import static java.util.Objects.requireNonNull;

import dev.loadproof.schemas.Topic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Confluent's wire format into the record type of the topic. A record that can never be read throws
 * {@link SerializationException}; trouble with the registry, which may pass, throws {@link RegistryException}.
 */
public final class EventDeserializer implements Deserializer<SpecificRecord> {
    /** Holds what would otherwise start the value, where a producer is set to use it. */
    public static final String SCHEMA_HEADER = "__value_schema_id";

    private @Nullable RegistryClient registry;

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        registry = RegistryClient.configuredBy(settings);
    }

    /** A record's value with its schema's id in front, wherever the producer has put that. */
    public static byte @Nullable [] withSchemaId(byte @Nullable [] header, byte @Nullable [] value) {
        return header == null || value == null
                ? value
                : ByteBuffer.allocate(header.length + value.length)
                        .put(header)
                        .put(value)
                        .array();
    }

    @Override
    public @Nullable SpecificRecord deserialize(String topic, Headers headers, byte @Nullable [] bytes) {
        Header header = headers.lastHeader(SCHEMA_HEADER);
        return deserialize(topic, withSchemaId(header == null ? null : header.value(), bytes));
    }

    @Override
    public @Nullable SpecificRecord deserialize(String topic, byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        Schema expected = Topic.named(topic)
                .orElseThrow(() -> new SerializationException(topic + " is not one of Loadproof's topics."))
                .schema();
        // The first byte says whether a four-byte id follows, or a GUID.
        int start = bytes.length > 0 && bytes[0] == 1 ? 17 : 5;
        if (bytes.length <= start || (bytes[0] != 0 && bytes[0] != 1)) {
            throw new SerializationException(
                    "The record is not in Confluent's wire format (a zero byte, a schema id, Avro).");
        }
        ByteBuffer prefix = ByteBuffer.wrap(bytes);
        Object id = bytes[0] == 0 ? (Object) prefix.getInt(1) : new UUID(prefix.getLong(1), prefix.getLong(9));
        Schema written = schemaWithId(id, topic);
        BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, null);
        try {
            SpecificRecord event =
                    new SpecificDatumReader<SpecificRecord>(written, expected, Models.of(expected)).read(null, decoder);
            if (!decoder.isEnd()) {
                throw new IOException("bytes are left over");
            }
            return event;
        } catch (IOException | RuntimeException e) {
            throw new SerializationException(
                    "The record is not a " + expected.getName() + " written with schema " + id + ": " + e, e);
        }
    }

    private Schema schemaWithId(Object id, String topic) {
        RegistryClient client = requireNonNull(registry, "configure() has not been called");
        try {
            return id instanceof UUID guid ? client.fetch(guid) : client.fetch((Integer) id, topic + "-value");
        } catch (RegistryException e) {
            if (e.isUnknownSchema()) {
                throw new SerializationException("The registry has no schema with id " + id + ".", e);
            }
            throw e;
        } catch (AvroRuntimeException e) {
            throw new SerializationException("Schema " + id + " is not an Avro schema.", e);
        }
    }
}

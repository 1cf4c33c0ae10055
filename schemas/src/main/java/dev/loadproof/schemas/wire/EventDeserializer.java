package dev.loadproof.schemas.wire;

import static java.util.Objects.requireNonNull;

import dev.loadproof.schemas.Topic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Confluent's wire format into the record type of the topic. A record that can never be read throws
 * {@link SerializationException}; trouble with the registry, which may pass, throws {@link RegistryException}.
 */
public final class EventDeserializer implements Deserializer<SpecificRecord> {
    private static final int HEADER_BYTES = 5;

    private @Nullable RegistryClient registry;

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        registry = RegistryClient.configuredBy(settings);
    }

    @Override
    public @Nullable SpecificRecord deserialize(String topic, byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        Schema expected = Topic.named(topic)
                .orElseThrow(() -> new SerializationException(topic + " is not one of Loadproof's topics."))
                .schema();
        if (bytes.length <= HEADER_BYTES || bytes[0] != 0) {
            throw new SerializationException(
                    "The record is not in Confluent's wire format (a zero byte, a schema id, Avro).");
        }
        int id = ByteBuffer.wrap(bytes).getInt(1);
        Schema written = schemaWithId(id);
        BinaryDecoder decoder =
                DecoderFactory.get().binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null);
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

    private Schema schemaWithId(int id) {
        try {
            return requireNonNull(registry, "configure() has not been called").fetch(id);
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

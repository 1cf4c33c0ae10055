package dev.loadproof.schemas.wire;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes an event in Confluent's wire format: a zero byte, the four-byte schema id, then Avro. Takes the settings
 * for the registry, and {@code auto.register.schemas}, under the names that Confluent's serdes use.
 */
public final class EventSerializer implements Serializer<SpecificRecord> {
    private @Nullable RegistryClient registry;
    private boolean registers = true;

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        registry = RegistryClient.configuredBy(settings);
        registers = !"false".equals(String.valueOf(settings.get("auto.register.schemas")));
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable SpecificRecord event) {
        if (event == null) {
            return null;
        }
        RegistryClient client = requireNonNull(registry, "configure() has not been called");
        String subject = topic + "-value";
        int id = registers ? client.register(subject, event.getSchema()) : client.lookUp(subject, event.getSchema());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
        try {
            BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            new SpecificDatumWriter<SpecificRecord>(event.getSchema(), Models.of(event.getSchema()))
                    .write(event, encoder);
        } catch (IOException e) {
            throw new SerializationException(
                    "Cannot write a " + event.getSchema().getName(), e);
        }
        return bytes.toByteArray();
    }
}

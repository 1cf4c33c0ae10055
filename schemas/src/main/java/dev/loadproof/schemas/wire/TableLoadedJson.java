package dev.loadproof.schemas.wire;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadproof.schemas.events.TableLoaded;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TableLoaded} from plain JSON, as a shell script would write it. Unknown members are ignored. */
public final class TableLoadedJson {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private TableLoadedJson() {}

    /** Throws {@link SerializationException}, naming the member at fault. */
    public static TableLoaded read(byte[] bytes) {
        JsonNode json;
        try {
            json = JSON.readTree(bytes);
        } catch (IOException e) {
            throw new SerializationException("The event is neither Avro in Confluent's wire format nor JSON.", e);
        }
        if (!json.path("table").isTextual()) {
            throw new SerializationException(
                    "A TableLoaded is a JSON object with at least \"table\", such as {\"table\": \"wh:sales.orders\"}.");
        }
        TableLoaded event = TableLoaded.newBuilder().setTable("").build();
        for (Schema.Field field : event.getSchema().getFields()) {
            JsonNode member = json.path(field.name());
            if (!member.isMissingNode() && !member.isNull()) {
                event.put(field.pos(), valueOf(field.name(), member, field.schema()));
            }
        }
        return event;
    }

    private static @Nullable Object valueOf(String name, JsonNode json, Schema schema) {
        if (schema.isUnion()) {
            return json.isNull() ? null : valueOf(name, json, schema.getTypes().get(1));
        }
        if (schema.getLogicalType() != null) {
            return instantOf(name, json);
        }
        return switch (schema.getType()) {
            case ARRAY -> {
                require(json.isArray(), name, "a list");
                List<@Nullable Object> items = new ArrayList<>();
                json.forEach(item -> items.add(valueOf(name, item, schema.getElementType())));
                yield items;
            }
            case LONG -> {
                require(json.isIntegralNumber() && json.canConvertToLong(), name, "a whole number");
                yield json.longValue();
            }
            default -> {
                // Batch ids and partitions are often numbers.
                require(json.isValueNode() && !json.isNull(), name, "text");
                yield json.asText();
            }
        };
    }

    private static Instant instantOf(String name, JsonNode json) {
        if (json.isIntegralNumber()) {
            require(
                    json.canConvertToLong() && isPlausible(Instant.ofEpochMilli(json.longValue())),
                    name,
                    "in milliseconds since 1970, and " + json.asText()
                            + " is too large for that: it may be in microseconds or nanoseconds");
            return Instant.ofEpochMilli(json.longValue());
        }
        try {
            Instant time = OffsetDateTime.parse(json.asText()).toInstant();
            require(isPlausible(time), name, "a time between the years 1 and 9999");
            return time;
        } catch (DateTimeException e) {
            throw new SerializationException(
                    "\"" + name
                            + "\" must be a time with its offset, such as 2026-03-01T06:00:00Z, or milliseconds since 1970.",
                    e);
        }
    }

    /** A time outside the years 1 to 9999 was given in another unit. */
    public static boolean isPlausible(Instant time) {
        return time.isAfter(Instant.parse("0001-01-01T00:00:00Z"))
                && time.isBefore(Instant.parse("9999-12-31T23:59:59Z"));
    }

    private static void require(boolean holds, String name, String expected) {
        if (!holds) {
            throw new SerializationException("\"" + name + "\" must be " + expected + ".");
        }
    }
}

package dev.loadproof.config;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** JSON for requests and for options on their way between services. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private Json() {}

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static Map<String, @Nullable Object> readObject(String json) {
        try {
            Map<String, @Nullable Object> object =
                    MAPPER.readValue(json, new TypeReference<Map<String, @Nullable Object>>() {});
            if (object != null) {
                return object;
            }
        } catch (JacksonException e) {
            throw LoadproofException.invalid(
                    "The request is not a JSON object. Check it near character "
                            + (e.getLocation() == null ? 1 : e.getLocation().getCharOffset() + 1) + ".",
                    e);
        }
        throw LoadproofException.invalid("The request is not a JSON object.");
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readerFor(type)
                .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(json);
    }
}

package dev.loadproof.warehouse.types;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The canonical text of JSON: no layout, members sorted, numbers by their exact value. */
final class Structures {
    private static final int LONGEST_PLAIN_EXPONENT = 40;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(150_000)
                    .build())
            .build();

    private Structures() {}

    /** Text that is not JSON stays as it is, and so equals nothing but itself. */
    static String canonical(String text) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() == null) {
                return text;
            }
            String value = valueAt(parser);
            return parser.nextToken() == null ? value : text;
        } catch (JacksonException | NumberFormatException e) {
            return text;
        }
    }

    private static String valueAt(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> objectAt(parser);
            case START_ARRAY -> {
                StringJoiner items = new StringJoiner(",", "[", "]");
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(valueAt(parser));
                }
                yield items.toString();
            }
            case VALUE_STRING -> quoted(parser.getString());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser.getString());
            default -> parser.getString();
        };
    }

    /** A repeated member is kept, in its order, so that no value goes uncompared. */
    private static String objectAt(JsonParser parser) {
        List<Map.Entry<String, String>> members = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            members.add(Map.entry(name, valueAt(parser)));
        }
        members.sort(Map.Entry.comparingByKey());
        return members.stream()
                .map(member -> quoted(member.getKey()) + ":" + member.getValue())
                .collect(joining(",", "{", "}"));
    }

    private static String number(String text) {
        if (!Numbers.isFinite(text)) {
            return text;
        }
        BigDecimal number = new BigDecimal(text).stripTrailingZeros();
        return Math.abs(number.scale()) <= LONGEST_PLAIN_EXPONENT ? number.toPlainString() : number.toString();
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString();
    }
}

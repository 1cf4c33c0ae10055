package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Names;
import dev.loadproof.files.Row.Form;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** The objects of a JSON file as rows, with a column for each member that any of them has. Numbers keep their digits. */
final class JsonFile extends RowSource {
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Limits.ROW_BYTES)
                    .build())
            .build();

    private final Map<String, Integer> positions = new HashMap<>();
    private final Row row = new Row();
    private final BitSet seen = new BitSet();
    private int filled;

    JsonFile(FileText text) {
        super(text);
    }

    @Override
    void read(Consumer<Row> rows) {
        try (JsonSplitter records = new JsonSplitter(text)) {
            for (Row record = records.next(); record != null; record = records.next()) {
                row.line = record.line;
                row.from = 0;
                row.to = record.to - record.from;
                record.problem = problemIn(record);
                rows.accept(record.problem == null ? row : record);
            }
        }
    }

    /** Parses the record into {@link #row}. Returns why it is no row, or null if it is one. */
    private @Nullable String problemIn(Row record) {
        String json = record.written();
        int length = record.to - record.from;
        if (!utf8.passes(record)) {
            return Utf8Check.PROBLEM;
        }
        row.bytes = row.bytes.length < length ? new byte[2 * length] : row.bytes;
        row.size = 0;
        filled = 0;
        seen.clear();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return "is not a JSON object";
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {

                int column = positionOf(name);
                if (seen.get(column)) {

                    return "has the member \"" + name + "\" twice";
                }
                seen.set(column);
                if (!addValue(column, parser, json)) {
                    return "has half a surrogate pair, which is not text, in the member \"" + name + "\"";
                }
            }
            return null;
        } catch (JacksonException e) {
            return "is not valid JSON";
        }
    }

    private int positionOf(String name) {
        String folded = Names.fold(name.strip());
        Integer known = positions.get(folded);
        if (known != null) {
            if (!seen.get(known) && !names.get(known).equals(name.strip())) {
                otherSpellings.putIfAbsent(known, name.strip());
            }
            return known;
        }
        if (names.size() == Limits.COLUMNS) {
            throw Limits.tooManyColumns(text.name());
        }
        positions.put(folded, names.size());
        names.add(name.strip());
        return names.size() - 1;
    }

    /** False if the value has an unpaired surrogate, which UTF-8 cannot hold. */
    private boolean addValue(int column, JsonParser parser, String json) {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.VALUE_NULL) {
            return true;
        }
        String value;
        if (token.isStructStart()) {
            int start = (int) parser.currentTokenLocation().getCharOffset();
            parser.skipChildren();
            value = json.substring(start, (int) parser.currentTokenLocation().getCharOffset() + 1);
        } else {
            value = parser.getString();
        }
        byte[] bytes = value.getBytes(UTF_8);
        System.arraycopy(bytes, 0, row.bytes, filled, bytes.length);
        Form form = token.isStructStart()
                ? Form.JSON_NESTED
                : token == JsonToken.VALUE_STRING ? Form.JSON_STRING : Form.JSON_SCALAR;
        row.set(column, filled, filled + bytes.length, form);
        filled += bytes.length;
        return new String(bytes, UTF_8).equals(value);
    }
}

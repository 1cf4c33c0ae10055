package dev.loadproof.schemas.wire;

import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** A schema as it is registered. */
public final class SchemaText {
    private static final String HINT = ",\"avro.java.string\":\"String\"";

    private SchemaText() {}

    /** Without the code generator's hints, which would make it another version than every other client registers. */
    public static String of(Schema schema) {
        return withPlainStrings(schema).replace(HINT, "");
    }

    /** The first release left the hints on maps, and its files of whole schemas had them all. */
    static List<String> spellingsOf(Schema schema) {
        return Stream.of(of(schema), withPlainStrings(schema), schema.toString())
                .distinct()
                .toList();
    }

    private static String withPlainStrings(Schema schema) {
        return schema.toString().replace("{\"type\":\"string\"" + HINT + "}", "\"string\"");
    }
}

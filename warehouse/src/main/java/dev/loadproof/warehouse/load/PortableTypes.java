package dev.loadproof.warehouse.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types that a declaration can name, whatever the engine. */
public final class PortableTypes {
    private static final Pattern TYPE =
            Pattern.compile("([A-Z_][A-Z0-9_ ]*?) *(?:\\( *(\\d{1,8}) *(?:, *(\\d{1,2}) *)?\\))?");

    private PortableTypes() {}

    public static ColumnType parse(String text) {
        Matcher parts = TYPE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw unknown(text);
        }
        int size = parts.group(2) == null ? ColumnType.UNBOUNDED : Integer.parseInt(parts.group(2));
        return switch (parts.group(1)) {
            case "TEXT", "STRING", "VARCHAR", "CHARACTER VARYING" -> ColumnType.sized(Kind.TEXT, "VARCHAR", size, 0);
            case "CHAR", "CHARACTER" -> ColumnType.sized(Kind.PADDED_TEXT, "VARCHAR", Math.max(size, 1), 0);
            case "DECIMAL", "NUMERIC", "NUMBER" -> {
                int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
                if (size == 0 || size > 38 || scale > Math.max(size, 0)) {
                    throw unknown(text);
                }
                yield NeutralTypes.parse("DECIMAL(" + (size < 0 ? 38 : size) + "," + scale + ")");
            }
            case "TIMESTAMP", "TIMESTAMP_NTZ", "DATETIME" ->
                NeutralTypes.parse(size > 6 ? "TIMESTAMP_NS" : "TIMESTAMP");
            case "TIMESTAMPTZ", "TIMESTAMP_TZ", "TIMESTAMP_LTZ", "TIMESTAMP WITH TIME ZONE" ->
                NeutralTypes.parse(size > 6 ? "TIMESTAMPTZ_NS" : "TIMESTAMP WITH TIME ZONE");
            case "TINYINT", "SMALLINT", "BIGINT", "DATE", "TIME", "UUID", "INTERVAL" ->
                NeutralTypes.parse(parts.group(1));
            case "INTEGER", "INT" -> NeutralTypes.parse("INTEGER");
            case "DOUBLE", "FLOAT", "DOUBLE PRECISION" -> NeutralTypes.parse("DOUBLE");
            case "REAL" -> NeutralTypes.parse("FLOAT");
            case "BOOLEAN", "BOOL" -> NeutralTypes.parse("BOOLEAN");
            case "JSON", "JSONB", "VARIANT" -> NeutralTypes.parse("JSON");
            case "BLOB", "BINARY", "BYTEA" -> NeutralTypes.parse("BLOB");
            default -> throw unknown(text);
        };
    }

    private static LoadproofException unknown(String text) {
        return LoadproofException.invalid(
                "\"" + text
                        + "\" is not a type that can be declared. Use text, varchar(n), smallint, integer, bigint, decimal(p,s) with up to 38 digits, real, double, boolean, date, time, timestamp, timestamptz, interval, uuid, json or binary; for another, create the table yourself.");
    }
}

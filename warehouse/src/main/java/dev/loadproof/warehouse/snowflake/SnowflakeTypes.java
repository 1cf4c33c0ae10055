package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.Json;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Snowflake's column types, from any of the ways in which it spells them. */
final class SnowflakeTypes {
    private static final Pattern DECLARED =
            Pattern.compile("([A-Z][A-Z0-9_ ]*?) *(?:\\( *(\\d+)(?: *, *(\\d+))? *\\))?");
    private static final Pattern STRUCTURED = Pattern.compile("(?s)(ARRAY|OBJECT|MAP|VECTOR)\\b.*");

    /** What a column gets that declares no length. */
    private static final int DEFAULT_TEXT_LENGTH = 16_777_216;

    private static final int DEFAULT_BINARY_LENGTH = 8_388_608;

    private SnowflakeTypes() {}

    /** As in DDL and in the answers of DESCRIBE and INFER_SCHEMA. */
    static ColumnType parse(String declared) {
        String upper = declared.strip().toUpperCase(Locale.ROOT).replaceFirst("(?s) COLLATE .*", "");
        Matcher parts = DECLARED.matcher(upper);
        if (!parts.matches()) {
            return ColumnType.of(STRUCTURED.matcher(upper).matches() ? Kind.NESTED : Kind.OTHER, declared);
        }
        int first = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
        return of(parts.group(1), first, parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)), first);
    }

    /** As in the data_type of SHOW COLUMNS. */
    static ColumnType parseJson(String json) {
        Map<String, @Nullable Object> type = Json.readObject(json);
        ToIntFunction<String> number = key -> type.get(key) instanceof Number value ? value.intValue() : -1;
        int scale = number.applyAsInt("scale");
        return of(
                String.valueOf(type.get("type")),
                Math.max(number.applyAsInt("length"), number.applyAsInt("precision")),
                Math.max(scale, 0),
                scale);
    }

    /** A size or a number of second digits is -1 where none is given. */
    static ColumnType of(String name, int size, int scale, int secondDigits) {
        int digits = secondDigits < 0 ? 9 : secondDigits;
        return switch (name) {
            case "NUMBER", "FIXED", "DECIMAL", "NUMERIC", "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT" -> {
                int precision = size < 0 ? 38 : size;
                yield ColumnType.sized(Kind.DECIMAL, "NUMBER(" + precision + "," + scale + ")", precision, scale);
            }
            case "DECFLOAT" -> ColumnType.of(Kind.DECIMAL, name);
            case "FLOAT", "REAL", "DOUBLE", "DOUBLE PRECISION", "FLOAT4", "FLOAT8" ->
                ColumnType.sized(Kind.FLOAT, "FLOAT", 64, 0);
            case "TEXT", "VARCHAR", "STRING" -> withLength(Kind.TEXT, "VARCHAR", size, DEFAULT_TEXT_LENGTH);
            case "CHAR", "CHARACTER" -> withLength(Kind.TEXT, "VARCHAR", Math.max(size, 1), DEFAULT_TEXT_LENGTH);
            case "BINARY", "VARBINARY" -> withLength(Kind.BINARY, "BINARY", size, DEFAULT_BINARY_LENGTH);
            case "BOOLEAN", "UUID", "DATE" -> ColumnType.of(Kind.valueOf(name), name);
            case "TIME" -> withDigits(Kind.TIME, name, digits);
            case "TIMESTAMP_NTZ", "TIMESTAMP", "DATETIME" -> withDigits(Kind.TIMESTAMP, "TIMESTAMP_NTZ", digits);
            case "TIMESTAMP_LTZ", "TIMESTAMP_TZ" -> withDigits(Kind.ZONED_TIMESTAMP, name, digits);
            case "TIMESTAMPTZ" -> withDigits(Kind.ZONED_TIMESTAMP, "TIMESTAMP_TZ", digits);
            case "VARIANT" -> ColumnType.of(Kind.JSON, name);
            case "ARRAY", "OBJECT", "MAP", "VECTOR" -> ColumnType.of(Kind.NESTED, name);
            default -> ColumnType.of(Kind.OTHER, name);
        };
    }

    /** These two are no types without them. */
    static boolean lacksParameters(ColumnType type) {
        return type.declared().equals("VECTOR") || type.declared().equals("MAP");
    }

    static boolean isDecimalFloat(ColumnType type) {
        return type.declared().equals("DECFLOAT");
    }

    static boolean isSpatial(ColumnType type) {
        return type.declared().equals("GEOGRAPHY") || type.declared().equals("GEOMETRY");
    }

    private static ColumnType withLength(Kind kind, String name, int length, int byDefault) {
        return length < 0 || length >= byDefault
                ? ColumnType.of(kind, name)
                : ColumnType.sized(kind, name + "(" + length + ")", length, 0);
    }

    private static ColumnType withDigits(Kind kind, String name, int digits) {
        return ColumnType.sized(kind, name + "(" + digits + ")", ColumnType.UNBOUNDED, digits);
    }
}

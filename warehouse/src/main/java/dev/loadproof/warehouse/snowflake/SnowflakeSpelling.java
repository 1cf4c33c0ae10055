package dev.loadproof.warehouse.snowflake;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;

/** SQL that spells a Snowflake value as its {@link Domain} prescribes, by explicit formats only. */
final class SnowflakeSpelling {
    private static final String DAY = "YYYY-MM-DD";
    private static final String CLOCK = "HH24:MI:SS.FF9";

    private SnowflakeSpelling() {}

    static String of(Operand operand) {
        String value = operand.sql();
        ColumnType type = operand.type();
        Kind kind = type.kind();
        return switch (operand.domain()) {
            case NUMBER, DOUBLE, REAL, DOUBLE_OR_NUMBER, REAL_OR_NUMBER ->
                kind == Kind.FLOAT ? floating(value) : exactNumber(value, type);
            case TEXT -> text(value);
            case PADDED_TEXT -> "RTRIM(" + text(value) + ", ' ')";
            case UUID -> "IFF(REGEXP_LIKE(%1$s, '%2$s'), LOWER(%1$s), %1$s)".formatted(text(value), Domain.UUID_SHAPE);
            case DATE -> "TO_CHAR(" + value + ", '" + DAY + "')";
            case TIMESTAMP, INSTANT -> trimmed(inUtc(operand), DAY + " " + CLOCK);
            case TIME, UTC_TIME -> trimmed(operand.needsZone() ? shifted(value, operand) : value, CLOCK);
            case BINARY -> "HEX_ENCODE(" + value + ", 0)";
            case STRUCTURE -> "TO_JSON(" + variant(value, type) + ")";
            case INTERVAL, TEXT_FORM -> textForm(operand);
        };
    }
    /** A vector can be cast to an array and to nothing else. */
    static String variant(String value, ColumnType type) {
        return "CAST(" + (type.declared().startsWith("VECTOR") ? "CAST(" + value + " AS ARRAY)" : value)
                + " AS VARIANT)";
    }

    /** Two spatial columns are compared by their bytes, since their text drops digits. */
    private static String textForm(Operand operand) {
        String value = operand.sql();
        ColumnType type = operand.type();
        if (SnowflakeTypes.isSpatial(type)) {
            return SnowflakeTypes.isSpatial(operand.otherType())
                    ? "HEX_ENCODE(ST_ASEWKB(" + value + "), 0)"
                    : "ST_ASWKT(" + value + ")";
        }
        return type.kind() == Kind.FLOAT
                        || type.declared().startsWith("VECTOR")
                        || type.kind().hasDate()
                        || type.kind() == Kind.TIME
                ? of(Operand.of(value, type))
                : text(value);
    }
    /** A timestamp without a zone, or with the zone UTC. */
    static String inUtc(Operand operand) {
        if (operand.type().kind() == Kind.ZONED_TIMESTAMP) {
            return "CONVERT_TIMEZONE('UTC', " + operand.sql() + ")";
        }
        String local = "CAST(" + operand.sql() + " AS TIMESTAMP_NTZ)";
        return !operand.needsZone()
                ? local
                : operand.fixedOffset().isPresent()
                        ? shifted(local, operand)
                        : "CONVERT_TIMEZONE('" + operand.zone().getId() + "', 'UTC', " + local + ")";
    }

    private static String shifted(String value, Operand operand) {
        return "DATEADD('SECOND', " + -operand.fixedOffset().orElseThrow() + ", " + value + ")";
    }

    private static String trimmed(String time, String format) {
        return "RTRIM(RTRIM(TO_CHAR(" + time + ", '" + format + "'), '0'), '.')";
    }

    private static String text(String value) {
        return "COLLATE(TO_VARCHAR(" + value + "), '')";
    }

    private static String exactNumber(String value, ColumnType type) {
        String digits = "TO_VARCHAR(" + (type.kind() == Kind.BOOLEAN ? "CAST(" + value + " AS INTEGER)" : value) + ")";
        if (SnowflakeTypes.isDecimalFloat(type)) {
            return withoutExponent(digits);
        }
        return type.scale() == 0
                ? digits
                : "IFF(CONTAINS(%1$s, '.'), RTRIM(RTRIM(%1$s, '0'), '.'), %1$s)".formatted(digits);
    }
    /** A DECFLOAT may print as 1.5e-7. Its digits are padded with zeros until the point lies among them. */
    private static String withoutExponent(String text) {
        String mantissa = "LTRIM(SPLIT_PART(LOWER(" + text + "), 'e', 1), '-')";
        String digits = "REPLACE(" + mantissa + ", '.', '')";
        String point =
                "(LENGTH(SPLIT_PART(%s, '.', 1)) + COALESCE(TRY_CAST(SPLIT_PART(LOWER(%s), 'e', 2) AS INTEGER), 0))"
                        .formatted(mantissa, text);
        String padded = "REPEAT('0', GREATEST(1 - %1$s, 0)) || %2$s || REPEAT('0', GREATEST(%1$s - LENGTH(%2$s), 0))"
                .formatted(point, digits);
        return "(IFF(LEFT(%1$s, 1) = '-', '-', '') || LEFT(%2$s, GREATEST(%3$s, 1)) || RTRIM(RTRIM('.' || SUBSTR(%2$s, GREATEST(%3$s, 1) + 1), '0'), '.'))"
                .formatted(text, padded, point);
    }

    /** No format prints all of a float's digits, so it is spelled as a whole number times a power of two. Scaling by such powers is exact; it is done in two halves, so that none overflows, and the whole number is converted in two parts of under 15 digits. */
    private static String floating(String value) {
        // Snowflake may compute a branch of a CASE for rows that do not take it.
        String half = "FLOOR(LOG(2, IFF(ABS(%1$s) < CAST('inf' AS FLOAT), NULLIF(ABS(%1$s), 0), NULL)) / 2 - 27)"
                .formatted(value);
        String whole = "(%1$s / POWER(2, %2$s) / POWER(2, %2$s))".formatted(value, half);
        String high = "FLOOR(" + whole + " / 268435456)";
        return """
  CASE WHEN %1$s = CAST('NaN' AS FLOAT) THEN 'NaN' WHEN %1$s = 0 THEN '0' WHEN %1$s = CAST('inf' AS FLOAT) THEN 'Infinity' \
  WHEN %1$s = CAST('-inf' AS FLOAT) THEN '-Infinity' ELSE TO_VARCHAR(CAST(%2$s AS NUMBER(18,0)) * 268435456 \
  + CAST(%3$s - %2$s * 268435456 AS NUMBER(18,0))) || 'p' || TO_VARCHAR(CAST(%4$s AS INTEGER) * 2) END""".formatted(value, high, whole, half);
    }

    /** A condition on a decimal's text. Up to 15 significant digits survive a float. */
    static String exceedsFloatDigits(String digits) {
        return "LENGTH(" + significantDigits(digits) + ") > 15";
    }

    static String significantDigits(String text) {
        return "TRIM(REGEXP_REPLACE(" + text + ", '[eE].*|[^0-9]', ''), '0')";
    }
}

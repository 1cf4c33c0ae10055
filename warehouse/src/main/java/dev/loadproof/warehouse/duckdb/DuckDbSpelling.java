package dev.loadproof.warehouse.duckdb;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL that spells a DuckDB value as its {@link Domain} prescribes. Sessions run in UTC. */
final class DuckDbSpelling {
    private static final Pattern JSON_MEMBER = Pattern.compile("\"[^\"]*\"|'[^']*'|\\b(JSON)\\b(?! )");

    private DuckDbSpelling() {}

    static String of(Operand operand) {
        String value = operand.sql();
        ColumnType type = operand.type();
        return switch (operand.domain()) {
            case NUMBER -> exactNumber(value, type);
            case DOUBLE -> floating(asDouble(operand), "DOUBLE");
            case REAL ->
                type.isFourByteFloat()
                        ? floating(value, "FLOAT")
                        : "coalesce(" + floating("TRY_CAST(" + value + " AS FLOAT)", "FLOAT") + ", "
                                + floating(value, "DOUBLE") + ")";
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER ->
                type.kind() == Kind.FLOAT ? floating(value, type.declared()) : exactNumber(value, type);
            case TEXT, TEXT_FORM -> type.declared().equals("VARCHAR") ? value : text(value);
            case PADDED_TEXT -> "rtrim(" + text(value) + ", ' ')";
            case UUID ->
                type.kind() == Kind.UUID
                        ? text(value)
                        : "CASE WHEN regexp_full_match(%1$s, '%2$s') THEN lower(%1$s) ELSE %1$s END"
                                .formatted(text(value), Domain.UUID_SHAPE);
            case DATE -> zoneless(value);
            case TIMESTAMP, INSTANT ->
                operand.needsZone() ? withEraLast(inUtc(operand)) : timestamp(value, type.kind());
            case TIME -> text(value);
            case UTC_TIME ->
                type.kind() == Kind.ZONED_TIME
                        ? withoutOffset(text("timezone('UTC', " + value + ")"))
                        : operand.needsZone() ? inUtc(operand) : text(value);
            case INTERVAL -> interval(value);
            case BINARY -> "lower(hex(" + value + "))";
            case STRUCTURE -> type.kind() == Kind.JSON ? text(value) : nested(value, type);
        };
    }

    /** As {@link HashSql#portableText} prescribes. */
    static String portable(Operand operand) {
        String value = operand.sql();
        return switch (operand.domain()) {
            case DOUBLE -> bits(value);
            case REAL -> bits("coalesce(CAST(TRY_CAST(" + value + " AS FLOAT) AS DOUBLE), " + value + ")");
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER ->
                operand.type().kind() == Kind.FLOAT ? bits(value) : facingFloat(operand);
            default -> of(operand);
        };
    }

    /** A cast that changes nothing still takes time to prepare. */
    static String asDouble(Operand operand) {
        return operand.type().declared().equals("DOUBLE") ? operand.sql() : "CAST(" + operand.sql() + " AS DOUBLE)";
    }

    private static String bits(String number) {
        return "CASE WHEN isnan(%1$s) THEN 'NaN' WHEN %1$s = 0 THEN '0000000000000000' ELSE lower(hex(CAST(CAST(%1$s AS BIT) AS BLOB))) END"
                .formatted("CAST(" + number + " AS DOUBLE)");
    }

    /** Through text, since the cast from a decimal does not always give the nearest float. */
    private static String facingFloat(Operand operand) {
        boolean fourBytes = operand.domain() == Domain.REAL_OR_NUMBER;
        String digits = exactNumber(operand.sql(), operand.type());
        String nearest = "TRY_CAST(" + digits + " AS " + (fourBytes ? "FLOAT" : "DOUBLE") + ")";
        return """
            CASE WHEN strlen(%1$s) <= %2$d OR (isfinite(%3$s) AND (%4$s = %5$s OR printf('%%.0f', CAST(%3$s AS DOUBLE)) = %1$s \
            AND %3$s = floor(%3$s))) THEN %6$s ELSE 'x' || %1$s END""".formatted(
                        digits,
                        fourBytes ? 6 : 15,
                        nearest,
                        significant(digits),
                        significant(floating(nearest, fourBytes ? "FLOAT" : "DOUBLE")),
                        bits(nearest));
    }

    private static String significant(String number) {
        return "trim(regexp_replace(" + number + ", 'e.*|[^0-9]', '', 'g'), '0')";
    }

    /** The fraction is cut off and put back, since the conversion would drop nanoseconds. */
    private static String inUtc(Operand operand) {
        String own = text(operand.sql());
        String whole = "CAST(regexp_replace(%s, '[.][0-9]+', '') AS %s)"
                .formatted(own, operand.domain() == Domain.UTC_TIME ? "TIME" : "TIMESTAMP");
        String moved = operand.fixedOffset().isPresent()
                ? whole + " - to_seconds(" + operand.fixedOffset().getAsInt() + ")"
                : "timezone('" + operand.zone().getId() + "', " + whole + ")";
        return withoutOffset(text(moved)) + " || regexp_extract(" + own + ", '[.][0-9]+')";
    }

    private static String text(String value) {
        return "CAST(" + value + " AS VARCHAR)";
    }

    private static String exactNumber(String value, ColumnType type) {
        if (type.kind() == Kind.BOOLEAN) {
            return text("CAST(" + value + " AS INTEGER)");
        }
        if (type.scale() == 0) {
            return text(value);
        }
        // A decimal with no digits before the point prints as .5
        String digits =
                type.scale() == type.size() ? "regexp_replace(" + text(value) + ", '^(-?)[.]', '\\10.')" : text(value);
        return "rtrim(rtrim(" + digits + ", '0'), '.')";
    }

    /** DuckDB misprints a few large powers of two, 2^81 as 2^82 for one, so large values are read back to check. */
    private static String floating(String value, String type) {
        return """
                CASE WHEN isnan(%1$s) THEN 'NaN' WHEN %1$s = 0 THEN '0' \
                WHEN isinf(%1$s) THEN CASE WHEN %1$s > 0 THEN 'Infinity' ELSE '-Infinity' END \
                WHEN abs(%1$s) > 1e22 AND TRY_CAST(%2$s AS %3$s) IS DISTINCT FROM %1$s THEN printf('%%.16e', %1$s) \
                WHEN ends_with(%2$s, '.0') THEN rtrim(rtrim(%2$s, '0'), '.') ELSE %2$s END""".formatted(value, text(value), type);
    }

    /** A date is not cast to TIMESTAMP, whose range is smaller. */
    private static String timestamp(String value, Kind kind) {
        return switch (kind) {
            case TIMESTAMP -> zoneless(value);
            case DATE ->
                withEraLast(text(value) + " || CASE WHEN isfinite(" + value + ") THEN ' 00:00:00' ELSE '' END");
            default -> withEraLast(withoutOffset(text(value)));
        };
    }

    private static String withoutOffset(String text) {
        return "replace(" + text + ", '+00', '')";
    }

    /** Testing the year is cheaper than printing the value to look for (BC). */
    private static String zoneless(String value) {
        return "CASE WHEN year(%s) < 1 THEN replace(%2$s, ' (BC)', '') || ' BC' ELSE %2$s END"
                .formatted(value, text(value));
    }

    private static String withEraLast(String text) {
        return "CASE WHEN contains(%1$s, '(BC)') THEN replace(%1$s, ' (BC)', '') || ' BC' ELSE %1$s END"
                .formatted(text);
    }

    /** DuckDB's own equality takes a month for 30 days. */
    private static String interval(String value) {
        return """
                (datepart('year', %1$s) * 12 + datepart('month', %1$s)) || ' ' || \
                ((((CAST(datepart('day', %1$s) AS HUGEINT) * 24 + datepart('hour', %1$s)) * 60 + datepart('minute', %1$s)) \
                * 60000000 + datepart('microseconds', %1$s)) * 1000)""".formatted(value);
    }

    /** to_json rounds the numbers of JSON inside a list or struct to doubles, so such JSON is kept as text. */
    private static String nested(String value, ColumnType type) {
        String withTextForJson = JSON_MEMBER
                .matcher(type.declared())
                .replaceAll(part -> part.group(1) == null ? Matcher.quoteReplacement(part.group()) : "VARCHAR");
        return text("to_json("
                + (withTextForJson.equals(type.declared()) ? value : "CAST(" + value + " AS " + withTextForJson + ")")
                + ")");
    }
}

package dev.loadproof.warehouse.postgres;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;

/** SQL that spells a PostgreSQL value as its {@link Domain} prescribes. Sessions run in UTC, with ISO dates. */
final class PostgresSpelling {

    private PostgresSpelling() {}

    static String of(Operand operand) {
        String value = operand.sql();
        ColumnType type = operand.type();
        return switch (operand.domain()) {
            case NUMBER -> exactNumber(value, type);
            case DOUBLE -> text(value + "::float8 + 0");
            case REAL -> text(narrowed(value, type) + " + 0");
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER ->
                type.kind() == Kind.FLOAT ? text(value + " + 0::real") : exactNumber(value, type);
            case TEXT, DATE, TIME, TEXT_FORM -> type.kind() == Kind.OTHER ? printed(value) : text(value);
            case PADDED_TEXT -> "rtrim(" + text(value) + ", ' ')";
            case UUID ->
                type.kind() == Kind.UUID
                        ? text(value)
                        : "CASE WHEN %1$s ~ '^%2$s$' THEN lower(%1$s) ELSE %1$s END"
                                .formatted(text(value) + " COLLATE \"C\"", Domain.UUID_SHAPE);
            case TIMESTAMP, INSTANT -> timestamp(operand);
            case UTC_TIME ->
                text(
                        type.kind() == Kind.ZONED_TIME
                                ? "(" + value + " AT TIME ZONE 'UTC')::time"
                                : operand.needsZone() ? inUtc(value, operand) : value);
            case INTERVAL -> interval(value);
            case BINARY -> "encode(" + value + ", 'hex')";
            case STRUCTURE -> type.kind() == Kind.JSON ? text(value) : nested(value, type);
        };
    }

    /** As {@link HashSql#portableText} prescribes. */
    static String portable(Operand operand) {
        return switch (operand.domain()) {
            case DOUBLE -> bits(operand.sql());
            case REAL -> bits(narrowed(operand.sql(), operand.type()));
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER ->
                operand.type().kind() == Kind.FLOAT ? bits(operand.sql()) : facingFloat(operand);
            default -> of(operand);
        };
    }

    private static String text(String value) {
        return "(" + value + ")::text";
    }

    /** The type's own output, which for inet is not what its cast gives. */
    private static String printed(String value) {
        return "CASE WHEN " + value + " IS NOT NULL THEN concat(" + value + ") END";
    }

    /** The value as bigint, or else as numeric. */
    static String asNumber(String value, ColumnType type) {
        return value + (type.kind() == Kind.BOOLEAN ? "::int" : type.kind() == Kind.INTEGER ? "::bigint" : "::numeric");
    }

    private static String exactNumber(String value, ColumnType type) {
        return text(trimmed(value, type));
    }

    /** An exact number that prints without trailing zeros. */
    static String trimmed(String value, ColumnType type) {
        if (type.kind() == Kind.INTEGER) {
            return value;
        }
        String number = asNumber(value, type);
        return type.kind() == Kind.BOOLEAN ? number : "trim_scale(" + number + ")";
    }

    /** A double that is the nearest 4-byte float, where there is one. The plain cast fails on overflow and underflow. */
    static String narrowed(String value, ColumnType type) {
        return type.isFourByteFloat()
                ? value + "::float8"
                : "CASE WHEN abs(%1$s) >= 3.4028235677973366e38::float8 THEN %1$s WHEN abs(%1$s) <= 7.006492321624085e-46::float8 THEN 0 ELSE %1$s::real::float8 END"
                        .formatted(value);
    }

    private static String bits(String number) {
        return "CASE WHEN %1$s = 'NaN' THEN 'NaN' ELSE encode(float8send(%1$s::float8 + 0), 'hex') END"
                .formatted(number);
    }

    private static String facingFloat(Operand operand) {
        boolean fourBytes = operand.domain() == Domain.REAL_OR_NUMBER;
        String number = asNumber(operand.sql(), operand.type()) + "::numeric";
        String nearest = number + (fourBytes ? "::real" : "::float8");
        return """
                CASE WHEN CASE WHEN %1$s = 0 OR %1$s::text IN ('NaN', 'Infinity', '-Infinity') THEN true \
                WHEN abs(%1$s) NOT BETWEEN 1e-%2$d AND 1e%2$d THEN false WHEN %3$s::text::numeric = %1$s THEN true \
                WHEN abs(%1$s) < 9e18 THEN %3$s = floor(%3$s) AND %3$s::bigint = %1$s END THEN %4$s ELSE 'x' || %5$s END""".formatted(
                number, fourBytes ? 37 : 307, nearest, bits(nearest), exactNumber(operand.sql(), operand.type()));
    }

    private static String timestamp(Operand operand) {
        String value = operand.sql();
        Kind kind = operand.type().kind();
        if (kind == Kind.ZONED_TIMESTAMP) {
            return text(value + "::timestamp");
        }
        String moment = text(operand.needsZone() ? inUtc(value + "::timestamp", operand) : value + "::timestamp");
        // Dates reach further than timestamps.
        return kind == Kind.DATE
                ? "CASE WHEN %1$s < '294276-01-01' OR NOT isfinite(%1$s) THEN %2$s ELSE %1$s::text || ' 00:00:00' END"
                        .formatted(value, moment)
                : moment;
    }

    /** An offset is subtracted, since AT TIME ZONE reads '+05:30' as west of Greenwich. */
    private static String inUtc(String value, Operand operand) {
        return operand.fixedOffset().isPresent()
                ? value + " - interval '" + operand.fixedOffset().getAsInt() + " seconds'"
                : "(" + value + " AT TIME ZONE '" + operand.zone().getId() + "')::timestamp";
    }

    /** PostgreSQL's own equality takes a month for 30 days. */
    private static String interval(String value) {
        return """
                CASE WHEN isfinite(%1$s) THEN (date_part('year', %1$s) * 12 + date_part('month', %1$s))::bigint || ' ' || \
                (((date_part('day', %1$s) * 24 + date_part('hour', %1$s))::bigint::numeric * 60 + date_part('minute', %1$s)::int) * 60000000 \
                + date_part('microseconds', %1$s)::int) * 1000 ELSE %1$s::text END""".formatted(value);
    }

    /** JSON cannot say that an array does not start at 1, nor tell a JSON null from NULL. Such a value keeps its own text. */
    private static String nested(String value, ColumnType type) {
        String isLost = text(value) + " COLLATE \"C\" ~ ':-?[0-9]+]=[{]'"
                + (type.declared().matches("jsonb?\\[]") ? " OR 'null' = ANY (" + value + "::text[])" : "")
                + (type.declared().endsWith("]")
                        ? ""
                        : " OR (%s ~ '[(,]null[,)]' AND %s !~ '\"null\"')".formatted(text(value), asJson(value, type)));
        return "CASE WHEN %s THEN '=' || %s ELSE %s END".formatted(isLost, text(value), asJson(value, type));
    }

    /** to_json quotes NaN, puts a T in timestamps and prints bytes its own way; in an array, other engines do not. */
    private static String asJson(String value, ColumnType type) {
        String json = text("to_json(" + value + ")");
        if (type.declared().matches("(real|double precision|numeric)[\\[(].*")) {
            return "replace(" + json + ", '\"', '')";
        }
        return type.declared().matches("timestamp[ (].*]")
                ? "replace(replace(" + json + ", 'T', ' '), '+00:00', '+00')"
                : json;
    }
}

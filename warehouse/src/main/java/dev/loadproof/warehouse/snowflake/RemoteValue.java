package dev.loadproof.warehouse.snowflake;

import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.Set;

/**
 * SQL that takes a value of a remote file into its column's type. It never fails: a value that the column cannot hold
 * is a misfit, so that its row can be named or set aside.
 */
record RemoteValue(String value, ColumnType from, ColumnType to) {
    private static final ColumnType TEXT = SnowflakeTypes.parse("VARCHAR");

    RemoteValue(Column read, Column destination) {
        this(SnowflakeSql.name(read.name()), read.type(), destination.type());
    }

    /** {@code changes} is a condition on a value that could be converted. */
    private record Conversion(String result, String changes) {
        static Conversion exact(String result) {
            return new Conversion(result, "FALSE");
        }
    }

    String converted() {
        return conversion().result;
    }

    /** A condition, which is not true of NULL. */
    String misfits() {
        Conversion conversion = conversion();
        return conversion.result.equals(value)
                ? conversion.changes
                : "(" + value + " IS NOT NULL AND (" + conversion.result + " IS NULL OR " + conversion.changes + "))";
    }

    private Conversion conversion() {
        if (from.equals(to)) {
            return Conversion.exact(value);
        }
        return switch (to.kind()) {
            case TEXT ->
                new Conversion(
                        text(),
                        isTooLong(text())
                                + (from.kind() == Kind.FLOAT
                                        ? " OR TRY_CAST(" + text() + " AS FLOAT) <> " + value
                                        : ""));
            case BINARY -> {
                String bytes = from.kind() == Kind.BINARY ? value : "TRY_TO_BINARY(" + text() + ", 'HEX')";
                yield new Conversion(bytes, isTooLong(bytes));
            }
            case JSON, NESTED -> Conversion.exact(structure());
            case DECIMAL, FLOAT -> from.kind() == Kind.FLOAT ? floatAsDecimal() : number();
            case DATE, TIMESTAMP, ZONED_TIMESTAMP, TIME -> pointInTime();
            default -> Conversion.exact(parsed(text()));
        };
    }

    private String text() {
        return switch (from.kind()) {
            case TEXT -> value;
            case TIMESTAMP, TIME -> SnowflakeSpelling.of(Operand.of(value, from));
            case ZONED_TIMESTAMP -> SnowflakeSpelling.of(Operand.of(value, from)) + " || 'Z'";
            default -> "TO_VARCHAR(" + value + ")";
        };
    }

    private String isTooLong(String held) {
        return to.isBounded() ? "LENGTH(" + held + ") > " + to.size() : "FALSE";
    }

    /** TRY_CAST takes only text, and knows only the older types. */
    private String parsed(String text) {
        return Set.of("GEOGRAPHY", "GEOMETRY", "UUID", "DECFLOAT").contains(to.declared())
                ? "TRY_TO_" + to.declared() + "(" + text + ")"
                : "TRY_CAST(" + text + " AS " + to + ")";
    }

    private String structure() {
        String variant =
                from.kind() == Kind.TEXT ? "TRY_PARSE_JSON(" + value + ")" : SnowflakeSpelling.variant(value, from);
        String shape = to.declared().matches("(?s)(ARRAY|VECTOR).*") ? "ARRAY" : "OBJECT";
        return to.kind() == Kind.JSON
                ? variant
                : "CAST(IFF(IS_%1$s(%2$s), %2$s, NULL) AS %3$s)".formatted(shape, variant, to);
    }

    /** Rounding changes a number's significant digits, and another spelling does not. */
    private Conversion number() {
        String text = from.kind() == Kind.BOOLEAN ? "TO_VARCHAR(CAST(" + value + " AS INTEGER))" : text();
        String number = parsed(text);
        String digits = SnowflakeSpelling.significantDigits(text);
        return new Conversion(
                number,
                to.kind() == Kind.FLOAT
                        ? "%s OR (%s <> '' AND ABS(%s) IN (0, CAST('inf' AS FLOAT)))"
                                .formatted(SnowflakeSpelling.exceedsFloatDigits(text), digits, number)
                        : digits + " <> " + SnowflakeSpelling.significantDigits("TO_VARCHAR(" + number + ")"));
    }

    private Conversion floatAsDecimal() {
        String fits = to.isBounded()
                ? "ABS(ROUND(%s, %s)) < CAST('1e%s' AS FLOAT)".formatted(value, to.scale(), to.size() - to.scale())
                : "ABS(" + value + ") < CAST('inf' AS FLOAT)";
        String number = "CAST(IFF(" + fits + ", " + value + ", NULL) AS " + to + ")";
        return new Conversion(number, "CAST(TO_VARCHAR(" + number + ") AS FLOAT) <> " + value);
    }

    private Conversion pointInTime() {
        boolean isDated = to.kind().hasDate();
        if (isDated ? !from.kind().hasDate() : from.kind() != Kind.TIME) {
            // Snowflake would take any number for an epoch, 20260301 too, and guess its unit.
            String day = "REGEXP_REPLACE(TRIM(%s), '^(\\\\d{4})(\\\\d\\\\d)(\\\\d\\\\d)$', '\\\\1-\\\\2-\\\\3')"
                    .formatted(text());
            ColumnType widest = SnowflakeTypes.parse(isDated ? "TIMESTAMP_TZ" : "TIME");
            String parsed = new RemoteValue(value, TEXT, widest)
                    .parsed("IFF(REGEXP_LIKE(%1$s, '[-+]?[0-9.]+'), NULL, %1$s)".formatted(day));
            return new RemoteValue(parsed, widest, to).conversion();
        }
        Domain domain = Domain.of(from, to);
        boolean losesZone = from.kind() == Kind.ZONED_TIMESTAMP && to.kind() != Kind.ZONED_TIMESTAMP;
        String held = "CAST("
                + (losesZone
                        ? "CAST(" + SnowflakeSpelling.inUtc(Operand.of(value, from)) + " AS TIMESTAMP_NTZ)"
                        : value)
                + " AS " + to + ")";
        return new Conversion(
                held,
                SnowflakeSpelling.of(new Operand(value, from, to, domain)) + " <> "
                        + SnowflakeSpelling.of(new Operand(held, to, from, domain)));
    }
}

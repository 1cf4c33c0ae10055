package dev.loadproof.warehouse.types;

import java.math.BigDecimal;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The common ground on which a source column and a target column are compared. A dialect spells each value as text in
 * it, and {@link #canonical} settles what SQL cannot: two values are equal exactly when their canonical texts are.
 */
public enum Domain {
    /** Plain digits without trailing zeros; booleans are 1 and 0. */
    NUMBER,
    /** Digits that read back as the same double. */
    DOUBLE,
    /** Digits that read back as the same 4-byte float. */
    REAL,
    /** As {@link #DOUBLE} on one side and {@link #NUMBER} on the other. */
    DOUBLE_OR_NUMBER,
    /** As {@link #REAL} on one side and {@link #NUMBER} on the other. */
    REAL_OR_NUMBER,
    TEXT,
    /** Text without its trailing spaces. */
    PADDED_TEXT,
    /** Lower case, where the text is a UUID. */
    UUID,
    /** 2026-03-01, with " BC" after early ones. */
    DATE,
    /** 2026-03-01 06:00:00.25, without trailing zeros. */
    TIMESTAMP,
    /** As {@link #TIMESTAMP}, in UTC. */
    INSTANT,
    TIME,
    /** As {@link #TIME}, in UTC. */
    UTC_TIME,
    /** Months and nanoseconds, with a space between them. */
    INTERVAL,
    /** Lower-case hex digits. */
    BINARY,
    /** JSON in any layout. */
    STRUCTURE,
    /** Whatever the engine prints. */
    TEXT_FORM;

    /** A regular expression for a UUID as text, which every engine reads alike. */
    public static final String UUID_SHAPE = "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";

    public static Domain of(ColumnType source, ColumnType target) {
        Kind one = source.kind();
        Kind other = target.kind();
        Predicate<Predicate<Kind>> both = test -> test.test(one) && test.test(other);
        Predicate<Kind> either = kind -> one == kind || other == kind;
        if (both.test(Kind::isNumberOrBoolean)) {
            return ofNumbers(source, target);
        }
        if (both.test(kind -> kind.isText() || kind == Kind.UUID)) {
            return either.test(Kind.UUID) ? UUID : either.test(Kind.PADDED_TEXT) ? PADDED_TEXT : TEXT;
        }
        if (both.test(Kind::hasDate)) {
            return either.test(Kind.ZONED_TIMESTAMP) ? INSTANT : either.test(Kind.TIMESTAMP) ? TIMESTAMP : DATE;
        }
        if (both.test(Kind::isTimeOfDay)) {
            return either.test(Kind.ZONED_TIME) ? UTC_TIME : TIME;
        }
        if (both.test(Kind::isStructured)) {
            return STRUCTURE;
        }
        if (source.isDuration() && target.isDuration()) {
            return INTERVAL;
        }
        return both.test(Kind.BINARY::equals) ? BINARY : TEXT_FORM;
    }

    private static Domain ofNumbers(ColumnType source, ColumnType target) {
        if (source.kind() == Kind.FLOAT && target.kind() == Kind.FLOAT) {
            return source.isFourByteFloat() ? REAL : DOUBLE;
        }
        if (source.kind() == Kind.FLOAT || target.kind() == Kind.FLOAT) {
            return source.isFourByteFloat() || target.isFourByteFloat() ? REAL_OR_NUMBER : DOUBLE_OR_NUMBER;
        }
        return NUMBER;
    }

    /** True when one engine spells equal values alike, so that SQL alone can tell which rows differ. */
    public boolean hasOneSpelling() {
        return this != STRUCTURE && this != DOUBLE_OR_NUMBER && this != REAL_OR_NUMBER;
    }

    /** Whether a spelling may be empty or hold any character, so that it cannot simply stand between commas. */
    public boolean isFreeText() {
        return switch (this) {
            case TEXT, PADDED_TEXT, UUID, BINARY, STRUCTURE, TEXT_FORM -> true;
            default -> false;
        };
    }

    /** The one text of a value that a dialect has spelled. Canonical text stays as it is. */
    public String canonical(String spelled) {
        return switch (this) {
            case DOUBLE, REAL -> Numbers.ofFloat(spelled, this == REAL);
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER -> Numbers.ofFloatOrExact(spelled, this == REAL_OR_NUMBER);
            case STRUCTURE -> Structures.canonical(spelled);
            default -> spelled;
        };
    }

    /** A value as a user would expect to see it in a column of the given type. */
    public String display(String spelled, ColumnType type) {
        if (this == TEXT_FORM || this == INTERVAL) {
            return this == INTERVAL ? isoInterval(spelled) : spelled;
        }
        String text = canonical(spelled);
        return switch (type.kind()) {
            case DECIMAL -> Numbers.withScale(text, type.scale());
            case FLOAT -> Numbers.compact(text);
            case BOOLEAN -> text.equals("1") ? "true" : text.equals("0") ? "false" : text;

            case DATE, TIMESTAMP, ZONED_TIMESTAMP, TIME, ZONED_TIME -> displayTime(text, type);
            default -> text;
        };
    }

    private String displayTime(String text, ColumnType type) {
        if (this == INSTANT || this == UTC_TIME) {
            return text.replaceFirst("(:[0-9.]+)( BC)?$", "$1+00$2");
        }
        return type.kind() == Kind.DATE ? text.replace(" 00:00:00", "") : text;
    }

    private static String isoInterval(String text) {
        int space = text.indexOf(' ');
        if (space < 0) {
            return text;
        }
        return "P" + text.substring(0, space) + "MT"
                + Numbers.plain(new BigDecimal(text.substring(space + 1)).movePointLeft(9)) + "S";
    }
}

package dev.loadproof.warehouse.types;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.math.BigInteger;

/**
 * A column's type, in terms that hold across engines.
 *
 * @param declared as the engine spells it
 * @param size bits of an integer or a float, digits of a decimal, length of text or binary, or hours of a time that
 *     can be longer than a day
 * @param scale digits after the point, of a decimal or of seconds
 */
public record ColumnType(Kind kind, String declared, int size, int scale, boolean unsigned) {
    public static final int UNBOUNDED = -1;

    public static ColumnType of(Kind kind, String declared) {
        return sized(kind, declared, UNBOUNDED, 0);
    }

    public static ColumnType sized(Kind kind, String declared, int size, int scale) {
        return new ColumnType(kind, declared, size, scale, false);
    }

    public static ColumnType integer(String declared, int bits, boolean unsigned) {
        return new ColumnType(Kind.INTEGER, declared, bits, 0, unsigned);
    }

    public static ColumnType temporal(Kind kind, String declared, int fractionDigits) {
        return sized(kind, declared, UNBOUNDED, fractionDigits);
    }

    @JsonIgnore
    public boolean isBounded() {
        return size != UNBOUNDED;
    }

    @JsonIgnore
    public boolean isFourByteFloat() {
        return kind == Kind.FLOAT && size == 32;
    }

    /** An interval, or a time that may be negative or longer than a day, as MySQL's. */
    @JsonIgnore
    public boolean isDuration() {
        return kind == Kind.INTERVAL || (kind == Kind.TIME && isBounded());
    }

    @JsonIgnore
    public boolean isBitString() {
        return declared.matches("(?i)(bit|bit varying|varbit)(\\(\\d+\\))?");
    }

    /** The largest whole number that a bounded integer or decimal holds. */
    public BigInteger largest() {
        BigInteger limit = kind == Kind.INTEGER
                ? BigInteger.TWO.pow(unsigned ? size : size - 1)
                : BigInteger.TEN.pow(Math.max(0, size - scale));
        return limit.subtract(BigInteger.ONE);
    }

    @Override
    public String toString() {
        return declared;
    }
}

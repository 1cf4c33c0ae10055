package dev.loadproof.warehouse.types;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.OptionalInt;

/**
 * One side of a pair of columns, as an engine needs it to write SQL.
 *
 * @param sql an expression for the value
 * @param otherType of the column that it is compared with
 * @param zone in which a zoneless value is read against a zoned one
 */
public record Operand(String sql, ColumnType type, ColumnType otherType, Domain domain, ZoneId zone) {
    public Operand(String sql, ColumnType type, ColumnType otherType, Domain domain) {
        this(sql, type, otherType, domain, ZoneOffset.UTC);
    }

    /** A value that is compared with its own like. */
    public static Operand of(String sql, ColumnType type) {
        return new Operand(sql, type, type, Domain.of(type, type));
    }

    public Operand withSql(String expression) {
        return new Operand(expression, type, otherType, domain, zone);
    }

    /**
     * Whether the value has to be moved from its zone to UTC. A time that the clocks skipped is read with the offset
     * before the gap, and one that they showed twice is the later one.
     */
    public boolean needsZone() {
        return !zone.equals(ZoneOffset.UTC)
                && ((domain == Domain.INSTANT && type.kind() != Kind.ZONED_TIMESTAMP)
                        || (domain == Domain.UTC_TIME && type.kind() != Kind.ZONED_TIME));
    }

    /** Seconds east of UTC where no date decides them: for a fixed offset, and for a time of day, which takes the standard one. */
    public OptionalInt fixedOffset() {
        return zone.getRules().isFixedOffset() || domain == Domain.UTC_TIME
                ? OptionalInt.of(
                        zone.getRules().getStandardOffset(Instant.now()).getTotalSeconds())
                : OptionalInt.empty();
    }
}

package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Side;
import dev.loadproof.model.Role;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.commons.lang3.Range;
import org.jspecify.annotations.Nullable;

/** Something that a row can have, in words and as a condition that any engine understands. */
sealed interface RowCondition {

    ColumnPair column();

    /** What follows the column's name. */
    String words();

    String condition(String columnSql, Dialect dialect);

    /** The same test, of a side's value as canonical text. */
    boolean holdsFor(@Nullable String canonical, Role side);

    record IsNull(ColumnPair column) implements RowCondition {
        @Override
        public String words() {
            return "NULL";
        }

        @Override
        public String condition(String columnSql, Dialect dialect) {
            return columnSql + " IS NULL";
        }

        @Override
        public boolean holdsFor(@Nullable String canonical, Role side) {
            return canonical == null;
        }
    }

    /** The value is as users see it. */
    record Equals(ColumnPair column, Kind kind, String value) implements RowCondition {
        @Override
        public String words() {
            return kind.isText() ? "'" + value + "'" : value;
        }

        @Override
        public String condition(String columnSql, Dialect dialect) {
            if (kind.isExactNumber() && Numbers.isFinite(value)) {
                return columnSql + " = " + value;
            }
            if (kind.hasDate()) {
                return columnSql + " = " + dialect.values().momentLiteral(value);
            }
            // Every engine reads '1' as true, and not every one has TRUE.
            return columnSql + " = "
                    + dialect.literal(kind == Kind.BOOLEAN ? (value.equals("true") ? "1" : "0") : value);
        }

        @Override
        public boolean holdsFor(@Nullable String canonical, Role side) {
            return value.equals(column.display(canonical, side));
        }
    }

    record OnDay(ColumnPair column, LocalDate day) implements RowCondition {
        @Override
        public String words() {
            return "on " + day;
        }

        @Override
        public String condition(String columnSql, Dialect dialect) {
            return "%1$s >= %2$s AND %1$s < %3$s"
                    .formatted(
                            columnSql,
                            dialect.values().momentLiteral(day.toString()),
                            dialect.values().momentLiteral(day.plusDays(1).toString()));
        }

        @Override
        public boolean holdsFor(@Nullable String canonical, Role side) {
            return canonical != null && canonical.startsWith(day.toString()) && !canonical.endsWith("BC");
        }
    }

    record Between(ColumnPair column, long lowest, long highest) implements RowCondition {
        @Override
        public String words() {
            return "from " + lowest + " to " + highest;
        }

        @Override
        public String condition(String columnSql, Dialect dialect) {
            return columnSql + " BETWEEN " + lowest + " AND " + highest;
        }

        @Override
        public boolean holdsFor(@Nullable String canonical, Role side) {
            return canonical != null
                    && Numbers.isFinite(canonical)
                    && Range.of(BigDecimal.valueOf(lowest), BigDecimal.valueOf(highest))
                            .contains(new BigDecimal(canonical));
        }
    }

    /** Before a time or a whole number, which is canonical, or with the direction 1 after it. */
    record Beyond(ColumnPair column, String bound, int direction) implements RowCondition {
        static int compare(String one, String other, ColumnPair column) {
            if (column.domain() != Domain.NUMBER) {
                return one.compareTo(other);
            }
            int sign = one.startsWith("-") || other.startsWith("-") ? -1 : 1;
            return one.startsWith("-") != other.startsWith("-")
                    ? one.compareTo(other)
                    : sign * (one.length() != other.length() ? one.length() - other.length() : one.compareTo(other));
        }

        @Override
        public String words() {
            return (direction > 0 ? "after " : "before ") + bound;
        }

        @Override
        public String condition(String columnSql, Dialect dialect) {
            return columnSql
                    + (direction > 0 ? " > " : " < ")
                    + (column.domain() == Domain.NUMBER
                            ? bound
                            : dialect.values()
                                    .momentLiteral(column.domain()
                                            .display(bound, column.source().type())));
        }

        @Override
        public boolean holdsFor(@Nullable String canonical, Role side) {
            return canonical != null && Integer.signum(compare(canonical, bound, column)) == direction;
        }
    }

    /** Floats, structures and the like have no literal that is sure to find them again. */
    static boolean canTest(ColumnPair column, Role side) {
        Kind kind = column.on(side).type().kind();
        return column.normalize() == null
                && (kind.isExactNumber()
                        || kind.isText()
                        || kind.hasDate()
                        || kind == Kind.BOOLEAN
                        || kind == Kind.UUID);
    }

    static Optional<RowCondition> ofValue(ColumnPair column, Role side, @Nullable String canonical, boolean isDay) {
        if (canonical == null) {
            return Optional.of(new IsNull(column));
        }
        ColumnType type = column.on(side).type();
        return isDay
                ? Optional.ofNullable(Moment.parse(canonical)).map(day -> new OnDay(column, day.toLocalDate()))
                : Optional.of(new Equals(column, type.kind(), column.domain().display(canonical, type)));
    }

    default String conditionOn(Side side) {
        Dialect dialect = side.warehouse().dialect();
        return condition(dialect.quote(column().on(side.role()).name()), dialect);
    }
}

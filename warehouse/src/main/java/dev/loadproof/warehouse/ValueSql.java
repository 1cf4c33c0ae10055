package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How an engine spells, reads and measures values. */
public interface ValueSql {
    /**
     * What {@link #read} needs to be selected. On an engine that has {@link #hashes}, that is the value as text in its
     * {@link Domain}, free of any collation, and unequal values never share a spelling.
     */
    String toTextSql(Operand operand);

    /** The value as text in its domain. */
    default @Nullable String read(ResultSet row, int column, Operand operand) throws SQLException {
        return row.getString(column);
    }

    /** Empty for an engine whose rows have to be read out to be compared. */
    Optional<HashSql> hashes();

    /** Whether {@link #toTextSql} is compared and sorted by its bytes. If not, a collation may fold or reorder it. */
    default boolean isFreeOfCollation() {
        return true;
    }

    default String castToText(String value) {
        return "CAST(" + value + " AS VARCHAR)";
    }

    /** The value in a form that {@code =} and {@code <} judge by its content alone, whatever the collation. */
    default String comparable(String value, ColumnType type) {
        Kind kind = type.kind();
        return kind.isNumberOrBoolean() || kind.hasDate() || kind == Kind.TIME || kind == Kind.UUID
                ? value
                : toTextSql(Operand.of(value, type));
    }

    /** A condition that holds if the values are equal, or both NULL. */
    default String same(String one, String other) {
        return one + " IS NOT DISTINCT FROM " + other;
    }

    default String different(String one, String other) {
        return one + " IS DISTINCT FROM " + other;
    }

    /** As {@link #same}, for two values of a column, in a form that the engine joins on quickly. */
    default String joinCondition(String one, String other, Column column) {
        UnaryOperator<String> key = value -> comparable(value, column.type());
        return column.nullable() ? same(key.apply(one), key.apply(other)) : key.apply(one) + " = " + key.apply(other);
    }

    /** For ORDER BY. */
    default String ascendingNullsLast(String value) {
        return value + " ASC NULLS LAST";
    }

    default String descendingNullsLast(String value) {
        return value + " DESC NULLS LAST";
    }

    /** The day of a timestamp, as a date; in UTC, if the domain is of instants. */
    default String dayOf(Operand operand) {
        return "CAST(" + (operand.needsZone() ? "substr(" + toTextSql(operand) + ", 1, 10)" : operand.sql())
                + " AS DATE)";
    }

    default String dateLiteral(LocalDate day) {
        return "DATE '" + day + "'";
    }

    /** A day, or a moment as users see it, to compare a column with. */
    default String momentLiteral(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The aggregate that counts rows, in 64 bits. */
    default String rowCount() {
        return "count(*)";
    }

    /** False for the large objects that some engines cannot take DISTINCT of. */
    default boolean canGroupBy(ColumnType type) {
        return true;
    }

    /** An aggregate that loses no digit of exact numbers; empty if the engine has none. It may give terms, as in "2e19 + 5". */
    default Optional<String> exactSum(Operand operand) {
        return Optional.of("sum(" + operand.sql() + ")");
    }

    default String asDouble(String number) {
        return "CAST(" + number + " AS DOUBLE PRECISION)";
    }

    /** The number in the form that is quickest to average, with at least a double's precision. */
    default String averageable(Operand number) {
        return asDouble(number.sql());
    }

    /** The variance of a sample. */
    default String variance(String doubles) {
        return "var_samp(" + doubles + ")";
    }

    /** False if the text of a structure can lose digits that the engine's own hash sees. */
    default boolean spellsStructuresExactly() {
        return true;
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Operand;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Optional;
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

    /** The day of a timestamp, as a date; in UTC, if the domain is of instants. */
    default String dayOf(Operand operand) {
        return "CAST(" + (operand.needsZone() ? "substr(" + toTextSql(operand) + ", 1, 10)" : operand.sql())
                + " AS DATE)";
    }

    default String dateLiteral(LocalDate day) {
        return "DATE '" + day + "'";
    }

    /** An aggregate that loses no digit of exact numbers; empty if the engine has none. */
    default Optional<String> exactSum(Operand operand) {
        return Optional.of("sum(" + operand.sql() + ")");
    }

    default String asDouble(String number) {
        return "CAST(" + number + " AS DOUBLE PRECISION)";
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

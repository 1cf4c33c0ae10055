package dev.loadproof.comparison.metrics;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Side;
import dev.loadproof.warehouse.types.Numbers;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One aggregate, as SQL for either side.
 *
 * @param column null for a measure of whole rows
 * @param written the SQL of a custom measure, as the user wrote it */
record Measure(String name, @Nullable ColumnPair column, Sort sort, Function<Side, String> sql, List<String> written) {
    /** How a result is read and compared. */
    enum Sort {
        /** Of rows; no mask hides it. */
        COUNT,
        /** A value of the column. */
        VALUE,
        EXACT,
        FLOAT,
        /** The user's own: a float if the engine says so. */
        CUSTOM,
        /** Tells that a partition differs, and is not shown. */
        HASH
    }

    Measure(String name, @Nullable ColumnPair column, Sort sort, Function<Side, String> sql) {
        this(name, column, sort, sql, List.of());
    }

    /** The column and the SQL that its value is made of; null for a count. */
    @Nullable
    List<String> computedFrom() {
        return sort == Sort.COUNT
                ? null
                : Stream.concat(Stream.ofNullable(column).map(ColumnPair::name), written.stream())
                        .toList();
    }

    /** A number that the engine computed in floating point is a Double. Anything else is canonical text. */
    @Nullable
    Object read(ResultSet row, int position, Side side) throws SQLException {
        if (sort == Sort.VALUE) {
            Operand operand = side.operand(requireNonNull(column));
            String spelled = side.dialect().values().read(row, position, operand);
            return spelled == null ? null : operand.domain().canonical(spelled);
        }
        if (sort == Sort.FLOAT
                || (sort == Sort.CUSTOM
                        && Set.of(Types.DOUBLE, Types.FLOAT, Types.REAL)
                                .contains(row.getMetaData().getColumnType(position)))) {
            double number = row.getDouble(position);
            return row.wasNull() ? null : number;
        }
        if (sort == Sort.CUSTOM && row.getObject(position) instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        String text = row.getString(position);
        if (sort == Sort.EXACT && text != null && text.contains(" + ")) {
            return Numbers.plain(
                    Stream.of(text.split(" [+] ")).map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add));
        }
        boolean isText = sort == Sort.CUSTOM && !(row.getObject(position) instanceof Number);
        return text != null && !isText && Numbers.isFinite(text) ? Numbers.plain(new BigDecimal(text)) : text;
    }
}

package dev.loadproof.comparison.metrics;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.metrics.Measure.Sort;
import dev.loadproof.model.option.CustomMetric;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** The measures that each column's type allows, with the user's own added or put in their place. */
final class Measures {
    static final Measure ROWS = new Measure(
            "rows", null, Sort.COUNT, side -> side.dialect().values().rowCount());
    private static final Set<Domain> ORDERED = EnumSet.of(
            Domain.NUMBER,
            Domain.DOUBLE,
            Domain.REAL,
            Domain.DOUBLE_OR_NUMBER,
            Domain.REAL_OR_NUMBER,
            Domain.DATE,
            Domain.TIMESTAMP,
            Domain.INSTANT,
            Domain.TIME);
    private final PreparedComparison comparison;
    private final List<Measure> measures = new ArrayList<>(List.of(ROWS));

    private Measures(PreparedComparison comparison) {
        this.comparison = comparison;
    }

    static List<Measure> of(PreparedComparison comparison, List<ColumnPair> columns, boolean countsDistinct) {
        Measures all = new Measures(comparison);
        columns.forEach(column -> all.addFor(column, countsDistinct));
        comparison.option(TableOption.METRICS).forEach(all::addCustom);
        return all.measures;
    }

    private void addFor(ColumnPair column, boolean countsDistinct) {
        Domain domain = column.domain();
        Predicate<Predicate<Kind>> both =
                test -> test.test(column.source().type().kind())
                        && test.test(column.target().type().kind());
        // Another engine's collation could fold or reorder text.
        boolean isFreeOfCollation = comparison.sides().stream()
                .allMatch(side -> side.dialect().values().isFreeOfCollation());
        boolean isOrdered = ORDERED.contains(domain) && both.test(kind -> kind != Kind.BOOLEAN);
        add("nulls", column, Sort.COUNT, (sql, value) -> "count(CASE WHEN " + value.sql() + " IS NULL THEN 1 END)");
        if (countsDistinct && domain.hasOneSpelling() && (isFreeOfCollation || isOrdered)) {
            add(
                    "distinct",
                    column,
                    Sort.COUNT,
                    (sql, value) -> "count(DISTINCT "
                            + (isOrdered && domain != Domain.REAL && !value.needsZone()
                                    ? value.sql()
                                    : sql.toTextSql(value))
                            + ")");
        }
        for (String end : List.of("min", "max")) {
            if (isOrdered) {
                add(
                        end,
                        column,
                        Sort.VALUE,
                        (sql, value) -> sql.toTextSql(value.withSql(end + "(" + value.sql() + ")")));
            } else if (isFreeOfCollation && both.test(Kind::isText)) {
                add(end, column, Sort.VALUE, (sql, value) -> end + "(" + sql.toTextSql(value) + ")");
            }
        }
        if (isOrdered && both.test(Kind::isNumberOrBoolean)) {
            addMoments(column);
        }
    }

    private void addMoments(ColumnPair column) {
        boolean isExact = column.domain() == Domain.NUMBER
                && comparison.sides().stream()
                        .allMatch(side -> side.dialect()
                                .values()
                                .exactSum(side.operand(column))
                                .isPresent());
        add(
                "sum",
                column,
                isExact ? Sort.EXACT : Sort.FLOAT,
                (sql, value) -> isExact ? sql.exactSum(value).orElseThrow() : "sum(" + bounded(sql, value) + ")");
        add("mean", column, Sort.FLOAT, (sql, value) -> "avg(" + bounded(sql, value) + ")");
        add("variance", column, Sort.FLOAT, (sql, value) -> sql.variance(bounded(sql, value)));
        add("stddev", column, Sort.FLOAT, (sql, value) -> "sqrt(abs(" + sql.variance(bounded(sql, value)) + "))");
    }
    /** Engines fail on a square that overflows. Minimum and maximum still see what is left out here. */
    private static String bounded(ValueSql sql, Operand value) {
        String number = sql.averageable(value);
        return value.type().kind() == Kind.FLOAT || !value.type().isBounded()
                ? "CASE WHEN abs(" + number + ") < 1e120 THEN " + number + " END"
                : number;
    }

    private void add(String name, ColumnPair column, Sort sort, BiFunction<ValueSql, Operand, String> sql) {
        measures.add(
                new Measure(name, column, sort, side -> sql.apply(side.dialect().values(), side.operand(column))));
    }

    private void addCustom(CustomMetric metric) {
        List<String> written = metric.sql().given().toList();
        Function<Side, String> sql = side -> "(" + side.role().of(metric.sql()) + "\n)";
        if (metric.columns().isEmpty() && written.stream().noneMatch(SqlText::hasPlaceholder)) {
            put(new Measure(metric.name(), null, Sort.CUSTOM, sql, written));
            return;
        }
        for (int position : comparison.pairing().selectedBy(metric.columns())) {
            ColumnPair column = comparison.columns().get(position);
            put(new Measure(
                    metric.name(),
                    column,
                    Sort.CUSTOM,
                    side -> SqlText.filledIn(
                            sql.apply(side), side.operand(column).sql()),
                    written));
        }
    }

    private void put(Measure custom) {
        measures.removeIf(known -> !known.equals(ROWS)
                && known.name().equalsIgnoreCase(custom.name())
                && Objects.equals(known.column(), custom.column()));
        measures.add(custom);
    }
}

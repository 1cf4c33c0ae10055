package dev.loadproof.comparison.metrics;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.RowsInHand;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.metrics.Measure.Sort;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the built-in {@link Measures} give for rows that have been fetched. Values that engines treat in their own ways are left to them. */
final class ReadingsInHand {
    private static final double LARGEST_SQUARED = 1e120;
    private static final int YEAR_DIGITS = 4;

    private final Operand column;
    private final long rows;
    private final List<String> values;
    private double @Nullable [] doubles;

    private ReadingsInHand(RowsInHand inHand, Side side, ColumnPair pair) {
        column = side.operand(pair);
        rows = inHand.count(side.role());
        values = inHand.values(side.role(), pair).filter(Objects::nonNull).toList();
    }

    static @Nullable Object[] of(RowsInHand inHand, Side side, List<Measure> measures) {
        Map<ColumnPair, ReadingsInHand> columns = new HashMap<>();
        @Nullable Object[] readings = new Object[measures.size()];
        for (int i = 0; i < readings.length; i++) {
            Measure measure = measures.get(i);
            if (measure.sort() == Sort.CUSTOM) {
                throw new RowsInHand.NeedsWarehouse();
            }
            readings[i] = measure.column() == null
                    ? Long.toString(inHand.count(side.role()))
                    : columns.computeIfAbsent(measure.column(), pair -> new ReadingsInHand(inHand, side, pair))
                            .read(measure);
        }
        return readings;
    }

    private @Nullable Object read(Measure measure) {
        if (values.isEmpty() && measure.sort() != Sort.COUNT) {
            return null;
        }
        return switch (measure.name()) {
            case "nulls" -> Long.toString(rows - values.size());
            case "distinct" -> Integer.toString(new HashSet<>(values).size());
            case "min" -> Collections.min(values, order());
            case "max" -> Collections.max(values, order());
            case "sum" -> measure.sort() == Sort.EXACT ? exactSum() : (Object) sum();
            case "mean" -> sum() / values.size();
            case "variance" -> values.size() < 2 ? null : variance();
            case "stddev" -> values.size() < 2 ? null : Math.sqrt(variance());
            default -> throw new RowsInHand.NeedsWarehouse();
        };
    }

    private Comparator<String> order() {
        Kind kind = column.type().kind();
        if (kind.isNumberOrBoolean()) {
            doubles();
            return Comparator.comparing(BigDecimal::new);
        }
        if (kind.hasDate() && values.stream().anyMatch(day -> day.endsWith("BC") || day.indexOf('-') > YEAR_DIGITS)) {
            throw new RowsInHand.NeedsWarehouse();
        }
        return ReadingsInHand::compareCodePoints;
    }

    /** The order of UTF-8's bytes, which Java's own departs from at emoji. */
    private static int compareCodePoints(String one, String other) {
        int at = StringUtils.indexOfDifference(one, other);
        return at < 0 || at == one.length() || at == other.length()
                ? one.length() - other.length()
                : one.codePointAt(at) - other.codePointAt(at);
    }

    private String exactSum() {
        doubles();
        return Numbers.plain(values.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add));
    }

    /** One by one, so that it rounds as an engine's does. */
    private double sum() {
        return Arrays.stream(doubles()).reduce(0, Double::sum);
    }

    /** By Welford's method. */
    private double variance() {
        double mean = 0;
        double squares = 0;
        int count = 0;
        for (double value : doubles()) {
            double step = value - mean;
            mean += step / ++count;
            squares += step * (value - mean);
        }
        return squares / (count - 1);
    }

    /** Refuses NaN, infinities and values too large to square, and those whose text has fewer digits than they do. */
    private double[] doubles() {
        if (doubles == null) {
            boolean isNarrow = column.type().isFourByteFloat() && column.domain() != Domain.DOUBLE;
            boolean isNarrowed =
                    !isNarrow && (column.domain() == Domain.REAL || column.domain() == Domain.REAL_OR_NUMBER);
            double[] parsed = values.stream()
                    .mapToDouble(text -> isNarrow ? Float.parseFloat(text) : Double.parseDouble(text))
                    .toArray();
            if (isNarrowed || !Arrays.stream(parsed).allMatch(value -> Math.abs(value) < LARGEST_SQUARED)) {
                throw new RowsInHand.NeedsWarehouse();
            }
            doubles = parsed;
        }
        return doubles;
    }
}

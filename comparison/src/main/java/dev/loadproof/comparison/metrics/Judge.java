package dev.loadproof.comparison.metrics;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.metrics.Measure.Sort;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether the two sides' measures of one group of rows agree. */
final class Judge {
    static final double DEFAULT_TOLERANCE = 0.001;
    /** Rounding leaves about this share of a column's largest value in a result that should be zero. */
    private static final double NOISE = 1e-9;

    private final Optional<BigDecimal> tolerance;
    private final double floatTolerance;
    private final List<Measure> measures;
    private final @Nullable Object[] source;
    private final @Nullable Object[] target;
    private final Map<ColumnPair, Double> largest = new HashMap<>();

    Judge(
            Optional<BigDecimal> tolerance,
            double floatTolerance,
            List<Measure> measures,
            @Nullable Object[] source,
            @Nullable Object[] target) {
        this.tolerance = tolerance;
        this.floatTolerance = floatTolerance;
        this.measures = measures;
        this.source = source;
        this.target = target;
        for (int i = 0; i < measures.size(); i++) {
            Measure measure = measures.get(i);
            BigDecimal end = numberIn(source[i]);
            if (measure.sort() == Sort.VALUE && end != null) {
                largest.merge(requireNonNull(measure.column()), Math.abs(end.doubleValue()), Math::max);
            }
        }
    }

    boolean agree(int position) {
        Measure measure = measures.get(position);
        if (Objects.equals(source[position], target[position])) {
            return true;
        }
        BigDecimal one = numberIn(source[position]);
        BigDecimal other = numberIn(target[position]);
        ColumnPair column = measure.column();
        boolean isValue = measure.sort() == Sort.VALUE;
        if (one == null
                || other == null
                || measure.sort() == Sort.HASH
                || measure.sort() == Sort.COUNT
                || (isValue && !requireNonNull(column).source().type().kind().isNumberOrBoolean())) {
            return false;
        }
        // Engines give a quotient of decimals different numbers of digits.
        boolean isFloat = source[position] instanceof Double
                || target[position] instanceof Double
                || (isValue
                        ? requireNonNull(column).domain() != Domain.NUMBER
                        : measure.sort() == Sort.CUSTOM
                                && one.scale() != other.scale()
                                && Math.max(one.precision(), other.precision()) > 15);
        BigDecimal share = tolerance.orElse(BigDecimal.valueOf(isFloat ? floatTolerance : 0));
        BigDecimal distance = one.subtract(other).abs();
        return distance.compareTo(share.multiply(one.abs().max(other.abs()))) <= 0
                || (measure.sort() == Sort.FLOAT && distance.doubleValue() <= noiseOf(measure));
    }

    private double noiseOf(Measure measure) {
        double noise = NOISE * Math.min(largest.getOrDefault(requireNonNull(measure.column()), 0.0), 1e120);
        return measure.name().equals("variance") ? noise * noise : noise;
    }

    private static @Nullable BigDecimal numberIn(@Nullable Object reading) {
        return reading != null && Numbers.isFinite(reading.toString()) ? new BigDecimal(reading.toString()) : null;
    }
}

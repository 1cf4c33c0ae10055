package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A number in another unit, or with another sign. */
record Scaling(BigDecimal factor) implements ChangePattern {

    /** Few enough that the noise of a 4-byte float does not show. */
    private static final MathContext DIGITS = new MathContext(6);

    static void find(BigDecimal source, BigDecimal target, Consumer<ChangePattern> found) {
        if (source.signum() != 0 && target.signum() != 0) {
            BigDecimal factor = target.divide(source, DIGITS).stripTrailingZeros();
            if (factor.compareTo(BigDecimal.ONE) != 0) {
                found.accept(new Scaling(factor));
            }
        }
    }

    @Override
    public Cause cause() {
        return Cause.SCALED;
    }

    @Override
    public String detail() {
        return Numbers.plain(factor) + " times the source";
    }

    @Override
    public boolean isCheap() {
        return !factor.unscaledValue().abs().equals(BigInteger.ONE);
    }

    @Override
    public List<SuggestedRule> rules(ColumnPair column) {
        if (Stream.of(column.source(), column.target())
                .map(side -> side.type().kind())
                .anyMatch(kind -> !kind.isExactNumber() && kind != Kind.FLOAT)) {
            return List.of();
        }
        // With a point in the factor, a narrow integer does not overflow.
        SuggestedRule rescale = SuggestedRule.normalize(
                "{} * "
                        + factor.setScale(Math.max(1, factor.scale()), RoundingMode.UNNECESSARY)
                                .toPlainString(),
                "{}");
        boolean isExact = column.domain() == Domain.NUMBER && factor.precision() < DIGITS.getPrecision();
        return isExact
                ? List.of(rescale)
                : List.of(rescale, SuggestedRule.withinRelative(isCheap() ? "0.00001" : "0.000001"));
    }
}

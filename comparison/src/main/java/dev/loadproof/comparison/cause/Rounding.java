package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.warehouse.types.Domain;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;

/** A number that has lost its last digits. Negative places stand for tens, hundreds and so on. */
record Rounding(Manner manner, int places) implements ChangePattern {

    enum Manner {
        NEAREST,
        TOWARD_ZERO,
        TO_FOUR_BYTES
    }

    private static final int FEWEST_PLACES = -6;
    private static final int MOST_PLACES = 18;

    /** A float such as 2.675 lies a hair to one side of its half, and engines round it either way. */
    private static final BigDecimal HALF = new BigDecimal("0.5000001");

    static void find(BigDecimal source, BigDecimal target, Consumer<ChangePattern> found) {
        BigDecimal distance = source.subtract(target).abs();
        boolean isTowardZero = target.abs().compareTo(source.abs()) < 0;
        int kept = target.signum() == 0
                ? FEWEST_PLACES
                : target.stripTrailingZeros().scale();
        int most = Math.min(MOST_PLACES, source.stripTrailingZeros().scale() - 1);
        for (int places = Math.max(kept, FEWEST_PLACES); places <= most; places++) {
            BigDecimal inLastPlace = distance.scaleByPowerOfTen(places);
            if (inLastPlace.compareTo(BigDecimal.ONE) >= 0) {
                break;
            }
            // Whatever was zeroed would count as rounded to millions.
            if (places < 0 && target.signum() == 0) {
                continue;
            }
            if (inLastPlace.compareTo(HALF) <= 0) {
                found.accept(new Rounding(Manner.NEAREST, places));
            }
            if (isTowardZero && places >= 0) {
                found.accept(new Rounding(Manner.TOWARD_ZERO, places));
            }
        }
    }

    /** For a double that has been through a 4-byte float, and is read as that float's value or as its shortest digits. */
    static void findNarrowed(double source, double target, Consumer<ChangePattern> found) {
        float narrow = (float) source;
        if (target == narrow || (target == Double.parseDouble(Float.toString(narrow)) && source != target)) {
            found.accept(new Rounding(Manner.TO_FOUR_BYTES, 0));
        }
    }

    @Override
    public Cause cause() {
        return Cause.ROUNDED;
    }

    @Override
    public String detail() {
        if (manner == Manner.TO_FOUR_BYTES) {
            return "rounded to a 4-byte float";
        }
        String precision = places < 0
                ? "the nearest " + Words.number(BigInteger.TEN.pow(-places).longValue())
                : places == 0 ? "whole numbers" : Words.counted(places, "place");
        return (manner == Manner.NEAREST ? "rounded to " : "rounded down to ") + precision;
    }

    @Override
    public int rank() {
        int ofPlaces = places < 0 ? MOST_PLACES - places : places;
        return switch (manner) {
            case NEAREST -> ofPlaces;
            case TOWARD_ZERO -> 100 + ofPlaces;
            case TO_FOUR_BYTES -> 200;
        };
    }

    @Override
    public boolean isCheap() {
        return places < 0;
    }

    @Override
    public List<SuggestedRule> rules(ColumnPair column) {
        if (!column.source().type().kind().isNumberOrBoolean()
                || !column.target().type().kind().isNumberOrBoolean()) {
            return List.of();
        }
        return List.of(
                switch (manner) {
                    case NEAREST ->
                        SuggestedRule.within((column.domain() == Domain.NUMBER ? new BigDecimal("0.5") : HALF)
                                .scaleByPowerOfTen(-places));
                    case TOWARD_ZERO -> SuggestedRule.within(BigDecimal.ONE.scaleByPowerOfTen(-places));
                    case TO_FOUR_BYTES -> SuggestedRule.withinRelative("0.0000002");
                });
    }
}

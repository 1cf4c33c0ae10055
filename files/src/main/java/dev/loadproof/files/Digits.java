package dev.loadproof.files;

import dev.loadproof.files.NumberText.AsDouble;
import java.math.BigDecimal;
import java.util.Optional;

/** What a type needs to hold some numbers without loss. */
final class Digits {
    private static final int MOST = 38;
    private static final int IN_BIGINT = 18;
    /** Left free before the point, for larger values in later files. */
    private static final int SPARE = 3;

    int whole;
    int fraction;
    boolean hasExponent;
    boolean hasNonFinite;
    boolean lostInDouble;
    boolean showsNoise;

    void add(int wholeDigits, int fractionDigits) {
        whole = Math.max(whole, wholeDigits);
        fraction = Math.max(fraction, fractionDigits);
    }

    void add(NumberText number) {
        if (!number.isFinite()) {
            hasNonFinite = true;
            return;
        }
        BigDecimal exact = number.exact();
        add(Math.max(1, exact.precision() - exact.scale()), Math.max(0, exact.scale()));
        hasExponent |= number.hasExponent();
        tryAsDouble(number);
    }

    void tryAsDouble(NumberText number) {
        if (!lostInDouble) {
            AsDouble found = number.asDouble();
            lostInDouble = found == AsDouble.LOSES;
            showsNoise |= found == AsDouble.NOISE;
        }
    }

    void add(Digits other) {
        add(other.whole, other.fraction);
        hasExponent |= other.hasExponent;
        hasNonFinite |= other.hasNonFinite;
        lostInDouble |= other.lostInDouble;
        showsNoise |= other.showsNoise;
    }

    boolean fitDecimal() {
        return whole + fraction <= MOST;
    }

    /** The type that holds each number as it is written; empty if there is none. */
    Optional<String> type() {
        boolean longIntegers = fraction == 0 && !hasExponent && !fitDecimal();
        if (!lostInDouble && !longIntegers && (hasExponent || hasNonFinite || !fitDecimal())) {
            return Optional.of("DOUBLE");
        }
        return fitDecimal() && !hasNonFinite ? Optional.of(exactType(fraction)) : Optional.empty();
    }

    /** Like {@link #type}, but values such as 48.053808600000004 show that the column was exported from doubles. */
    Optional<String> typeToCreate() {
        return showsNoise && !lostInDouble && fraction > 0 ? Optional.of("DOUBLE") : type();
    }

    String exactType(int scale) {
        return scale == 0 && whole <= IN_BIGINT
                ? "BIGINT"
                : "DECIMAL(" + (whole + scale + SPARE <= IN_BIGINT ? IN_BIGINT : MOST) + "," + scale + ")";
    }
}

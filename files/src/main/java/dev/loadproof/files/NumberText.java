package dev.loadproof.files;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;
import tools.jackson.core.io.NumberOutput;

/**
 * A number as people write it.
 *
 * @param plain the same number with a point, without grouping, and with its exponent if it had one
 * @param isSure false for what is a number only in a column of numbers, since it could as well be a phone number or a code
 */
record NumberText(String plain, boolean isSure) {
    /** How a number relates to the double nearest to it. */
    enum AsDouble {
        /** It has digits that the double would lose. */
        LOSES,
        SURVIVES,
        /** It shows a double's noise, as 48.053808600000004 does for 48.0538086: a float printed to 17 digits. */
        NOISE
    }

    static final int DIGITS_OF_ANY_DOUBLE = 15;
    private static final int DIGITS_BEFORE_NOISE = 13;
    private static final int LONGEST = 1100;
    private static final Pattern WITH_POINT = pattern("[.]", ",");
    private static final Pattern WITH_COMMA = pattern(",", ".");
    private static final Pattern NOT_FINITE = Pattern.compile("NaN|nan|NAN|[-+]?(inf|Inf|INF|Infinity|infinity)");
    private static final Pattern IP_ADDRESS = Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)([.]|$)){4}");

    /** No leading zeros: those are codes. */
    private static Pattern pattern(String mark, String grouping) {
        String grouped =
                "[1-9]\\d{0,2}(?<by>[%s \u00a0\u202f\u2009'\u2019])\\d{3}(?:\\k<by>\\d{3})*+".formatted(grouping);
        String lakhs = grouping.equals(",") ? "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" : "";
        return Pattern.compile("(?<sign>[-+\u2212(])?(?<whole>0|[1-9]\\d*+|" + grouped + lakhs + ")?(?:" + mark
                + "(?<fraction>\\d++))?(?<exponent>[eE][-+]?\\d{1,3})?(?<after>[-)])?");
    }

    /** Null if the text is not a number with that decimal mark. */
    static @Nullable NumberText parse(String text, char mark) {
        if (text.length() > LONGEST) {
            return null;
        }
        Matcher parts = (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(text);
        if (!parts.matches()) {
            String name = text.equalsIgnoreCase("nan") ? "NaN" : text.startsWith("-") ? "-Infinity" : "Infinity";
            return NOT_FINITE.matcher(text).matches() ? new NumberText(name, true) : null;
        }
        String whole = parts.group("whole");
        String fraction = parts.group("fraction");
        String signs = requireNonNullElse(parts.group("sign"), "") + "n" + requireNonNullElse(parts.group("after"), "");
        if ((whole == null && fraction == null)
                || !List.of("n", "-n", "+n", "\u2212n", "(n)", "n-").contains(signs)) {
            return null;
        }
        StringBuilder plain = new StringBuilder(signs.equals("n") || signs.equals("+n") ? "" : "-");
        requireNonNullElse(whole, "0").chars().filter(Character::isDigit).forEach(plain::appendCodePoint);
        plain.append(fraction == null ? "" : "." + fraction).append(requireNonNullElse(parts.group("exponent"), ""));
        boolean couldBeCode = fraction == null
                && (List.of("+n", "(n)", "n-").contains(signs)
                        || IP_ADDRESS.matcher(text).matches());
        return new NumberText(plain.toString(), !couldBeCode);
    }

    boolean isFinite() {
        return Character.isDigit(plain.charAt(plain.length() - 1));
    }

    boolean hasExponent() {
        return plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0;
    }

    BigDecimal exact() {
        return new BigDecimal(plain);
    }

    AsDouble asDouble() {
        if (!isFinite() || (plain.length() <= DIGITS_OF_ANY_DOUBLE && !hasExponent())) {
            return AsDouble.SURVIVES;
        }
        double nearest = NumberInput.parseDouble(plain, true);
        // Java 17's own Double.toString is not always the shortest.
        String printed = NumberOutput.toString(nearest, true);
        if (printed.equals(plain)) {
            return AsDouble.SURVIVES;
        } else if (Double.isInfinite(nearest)) {
            return AsDouble.LOSES;
        }
        BigDecimal shortest = new BigDecimal(printed).stripTrailingZeros();
        BigDecimal written = exact();
        if (shortest.compareTo(written) == 0) {
            return AsDouble.SURVIVES;
        }
        // The smallest doubles have so few digits that engines print them shorter than Java does.
        int digits = Math.max(
                nearest != 0 && Math.abs(nearest) < Double.MIN_NORMAL ? 1 : 17,
                written.stripTrailingZeros().precision());
        BigDecimal rounded = new BigDecimal(nearest).round(new MathContext(digits, RoundingMode.HALF_EVEN));
        if (rounded.compareTo(written) != 0) {
            return AsDouble.LOSES;
        }
        return shortest.precision() <= DIGITS_BEFORE_NOISE ? AsDouble.NOISE : AsDouble.SURVIVES;
    }
}

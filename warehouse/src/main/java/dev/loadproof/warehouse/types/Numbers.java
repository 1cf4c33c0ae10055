package dev.loadproof.warehouse.types;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import tools.jackson.core.io.NumberOutput;

/** The canonical text of numbers. NaN and the infinities keep Java's names. */
public final class Numbers {
    private static final Pattern FINITE = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    private Numbers() {}

    public static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    public static boolean isFinite(String text) {
        return FINITE.matcher(text).matches();
    }

    /** The shortest decimal that reads back as the same float. */
    static String ofFloat(String spelled, boolean fourBytes) {
        String text = spelled.indexOf('p') > 0 ? exactDecimalOf(spelled) : spelled;
        if (!isFinite(text)) {
            return text;
        }
        // Java 17's own toString is not always the shortest.
        float narrow = fourBytes ? Float.parseFloat(text) : Float.POSITIVE_INFINITY;
        if (Float.isFinite(narrow)) {
            return plain(new BigDecimal(NumberOutput.toString(narrow, true)));
        }
        double wide = Double.parseDouble(text);
        return Double.isFinite(wide) ? plain(new BigDecimal(NumberOutput.toString(wide, true))) : text;
    }

    /** A decimal equals a float if it is the float's shortest decimal or its exact value, so the latter becomes the former. */
    static String ofFloatOrExact(String text, boolean fourBytes) {
        if (!isFinite(text)) {
            return ofFloat(text, fourBytes);
        }
        boolean onlyFloatsAreSpelledSo = text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
        double nearest = fourBytes ? Float.parseFloat(text) : Double.parseDouble(text);
        boolean isExactValue = Double.isFinite(nearest) && new BigDecimal(nearest).compareTo(new BigDecimal(text)) == 0;
        return onlyFloatsAreSpelledSo || isExactValue ? ofFloat(text, fourBytes) : text;
    }

    /** An engine that cannot print all of a float's digits spells it as 3p-2, which is 3 times 2 to the power of -2. */
    private static String exactDecimalOf(String binary) {
        int split = binary.indexOf('p');
        int exponent = Integer.parseInt(binary.substring(split + 1));
        BigDecimal base = exponent < 0 ? new BigDecimal("0.5") : BigDecimal.valueOf(2);
        return new BigDecimal(binary.substring(0, split))
                .multiply(base.pow(Math.abs(exponent)))
                .toString();
    }

    static String withScale(String text, int scale) {
        if (!isFinite(text)) {
            return text;
        }
        BigDecimal number = new BigDecimal(text);
        return number.setScale(Math.max(scale, number.scale()), RoundingMode.UNNECESSARY)
                .toPlainString();
    }

    /** With an exponent, where plain digits would be a long run of zeros. */
    static String compact(String text) {
        return text.length() > 24 && isFinite(text)
                ? new BigDecimal(text).stripTrailingZeros().toString()
                : text;
    }
}

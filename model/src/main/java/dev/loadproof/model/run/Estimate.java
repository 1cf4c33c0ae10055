package dev.loadproof.model.run;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/**
 * Roughly what a request would read, on both sides together.
 *
 * @param largest the largest comparisons, largest first
 */
public record Estimate(long comparisons, long rows, long bytes, List<Part> largest, List<String> warnings) {
    /** One pair of tables. */
    public record Part(String source, String target, long sourceRows, long targetRows, long bytes) {}

    private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB", "EB");

    /** To three digits, as in 1.25 GB. */
    public static String size(long bytes) {
        BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
        int power = (rounded.toPlainString().length() - 1) / 3;
        return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString() + " " + UNITS.get(power);
    }
}

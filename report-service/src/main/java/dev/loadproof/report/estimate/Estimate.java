package dev.loadproof.report.estimate;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.events.internal.EstimateMade;
import dev.loadproof.schemas.events.internal.EstimateRequested;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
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

    public static EstimateRequested questionAbout(RunRequested run, Instant answerBy) {
        return new EstimateRequested(
                Ids.random(), answerBy, run.getPair(), run.getSource(), run.getTarget(), run.getOptions());
    }

    /** Throws the answer's refusal, if it is one. */
    public static Estimate in(EstimateMade answer) {
        if (answer.getRefusal() != null) {
            throw answer.getOutage()
                    ? LoadproofException.unavailable(answer.getRefusal(), null)
                    : LoadproofException.invalid(answer.getRefusal());
        }
        return new Estimate(
                answer.getComparisons(),
                answer.getRows(),
                answer.getBytes(),
                answer.getLargest().stream()
                        .map(pair -> new Part(
                                pair.getSource(),
                                pair.getTarget(),
                                pair.getSourceRows(),
                                pair.getTargetRows(),
                                pair.getBytes()))
                        .toList(),
                answer.getWarnings());
    }

    /** To three digits, as in 1.25 GB. */
    public static String size(long bytes) {
        BigDecimal rounded = new BigDecimal(bytes, new MathContext(3));
        int power = (rounded.toPlainString().length() - 1) / 3;
        return rounded.movePointLeft(3 * power).stripTrailingZeros().toPlainString() + " " + UNITS.get(power);
    }
}

package dev.loadproof.model.run;

import dev.loadproof.config.LoadproofException;
import org.jspecify.annotations.Nullable;

/**
 * An estimate, or else why there is none.
 *
 * @param state changes whenever one of the tables or files does
 */
public record EstimateAnswer(
        @Nullable Estimate estimate, String state, String refusal, LoadproofException.Category category) {
    public static EstimateAnswer of(Estimate estimate, String state) {
        return new EstimateAnswer(estimate, state, "", LoadproofException.Category.INVALID);
    }

    public static EstimateAnswer refused(String refusal, boolean isOutage) {
        return new EstimateAnswer(
                null,
                "",
                refusal,
                isOutage ? LoadproofException.Category.UNAVAILABLE : LoadproofException.Category.INVALID);
    }

    public Estimate orThrow() {
        if (estimate == null) {
            throw LoadproofException.of(category, refusal, null);
        }
        return estimate;
    }
}

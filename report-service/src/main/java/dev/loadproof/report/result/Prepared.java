package dev.loadproof.report.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loadproof.model.run.Estimate;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a sound request. Without a server there is only the estimate.
 *
 * @param suggestedKey the key of this token's last comparison of the target that reached a verdict
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Prepared(
        Estimate estimate,
        @Nullable String confirmation,
        @Nullable Instant expiresAt,
        @Nullable Limits limits,
        @Nullable List<String> suggestedKey) {
    /** What an executed comparison is held to. */
    public record Limits(long maxBytes, long timeLimitSeconds, int maxRunningPerToken, int maxRunning) {}

    public static Prepared only(Estimate estimate) {
        return new Prepared(estimate, null, null, null, null);
    }
}

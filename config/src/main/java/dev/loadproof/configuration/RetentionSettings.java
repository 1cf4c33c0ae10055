package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import java.time.Duration;

/** How long the store keeps results, and how long their differing rows. */
public record RetentionSettings(Duration results, Duration differences) {
    static RetentionSettings read(Setting retention) {
        retention.allowOnly("results", "differences");
        return new RetentionSettings(
                retention.durationOr("results", Duration.ofDays(90)),
                retention.durationOr("differences", Duration.ofDays(14)));
    }
}

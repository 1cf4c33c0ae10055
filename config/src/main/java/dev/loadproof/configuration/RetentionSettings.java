package dev.loadproof.configuration;

import dev.loadproof.config.Setting;
import java.time.Duration;

/** How long the store keeps results, and how long their differing rows. */
public record RetentionSettings(Duration results, Duration differences) {
    static RetentionSettings read(Setting retention) {
        retention.allowOnly("results", "differences");
        return new RetentionSettings(
                retention.find("results").map(Setting::duration).orElse(Duration.ofDays(90)),
                retention.find("differences").map(Setting::duration).orElse(Duration.ofDays(14)));
    }
}

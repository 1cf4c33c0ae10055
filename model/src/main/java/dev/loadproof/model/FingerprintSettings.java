package dev.loadproof.model;

import dev.loadproof.config.Setting;
import java.time.Duration;

/** How many pairs of tables share a statement, how many statements run at once, and how long an outage is waited out. */
public record FingerprintSettings(int pairsPerStatement, int concurrentStatements, Duration retryFor) {

    public static FingerprintSettings read(Setting fingerprint) {
        fingerprint.allowOnly("pairs-per-statement", "concurrent-statements", "retry-for");
        return new FingerprintSettings(
                fingerprint.integerOr("pairs-per-statement", 1, 500, 25),
                fingerprint.integerOr("concurrent-statements", 1, 64, 3),
                fingerprint.durationOr("retry-for", Duration.ofMinutes(10)));
    }
}

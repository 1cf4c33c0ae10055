package dev.loadproof.model;

import dev.loadproof.config.Setting;
import java.time.Duration;

/** How many pairs of tables share a statement, how many statements run at once, and how long an outage is waited out. */
public record FingerprintSettings(int pairsPerStatement, int concurrentStatements, Duration retryFor) {

    public static FingerprintSettings read(Setting fingerprint) {
        fingerprint.allowOnly("pairs-per-statement", "concurrent-statements", "retry-for");
        return new FingerprintSettings(
                fingerprint
                        .find("pairs-per-statement")
                        .map(count -> count.integer(1, 500))
                        .orElse(25),
                fingerprint
                        .find("concurrent-statements")
                        .map(count -> count.integer(1, 64))
                        .orElse(3),
                fingerprint.find("retry-for").map(Setting::duration).orElse(Duration.ofMinutes(10)));
    }
}

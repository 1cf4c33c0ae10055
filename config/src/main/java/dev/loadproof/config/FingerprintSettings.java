package dev.loadproof.config;

/** How many pairs of tables share a statement, and how many statements run at once. */
public record FingerprintSettings(int pairsPerStatement, int concurrentStatements) {

    static FingerprintSettings read(Setting fingerprint) {
        fingerprint.allowOnly("pairs-per-statement", "concurrent-statements");
        return new FingerprintSettings(
                fingerprint
                        .find("pairs-per-statement")
                        .map(count -> count.integer(1, 500))
                        .orElse(25),
                fingerprint
                        .find("concurrent-statements")
                        .map(count -> count.integer(1, 64))
                        .orElse(3));
    }
}

package dev.loadproof.fingerprint.plan;

/**
 * A setting of a pair that names nothing in it.
 *
 * @param isMistake whether it can only be an error, and not a rule that waits for its table or column
 */
public record Unapplied(String warning, boolean isMistake) {}

package dev.loadproof.model.outcome;

import org.jspecify.annotations.Nullable;

/** A difference between the declarations of two tables. Only a failure makes a mismatch. */
public record Finding(@Nullable String column, Level level, String message) {

    /** Whether a finding fails the comparison. */
    public enum Level {
        FAILURE,
        WARNING
    }

    public boolean fails() {
        return level == Level.FAILURE;
    }

    public Finding asWarning() {
        return new Finding(column, Level.WARNING, message);
    }
}

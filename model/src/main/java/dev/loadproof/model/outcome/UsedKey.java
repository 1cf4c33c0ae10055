package dev.loadproof.model.outcome;

import java.util.List;

/** The key that rows were paired by, and where it came from. */
public record UsedKey(List<String> columns, Origin origin) {
    public static final UsedKey NONE = new UsedKey(List.of(), Origin.NONE);

    /** A result has this warning if differing rows shared a value of the key. */
    public static String warningOfRepeats(List<String> columns) {
        return "The key (" + String.join(", ", columns)
                + ") is not unique. Rows that share a value of it cannot be paired, so a change in one counts as a removed and an added row. Add a column to the key.";
    }

    /** Where a key came from. */
    public enum Origin {
        DECLARED,
        PRIMARY_KEY,
        INFERRED,
        NONE
    }
}

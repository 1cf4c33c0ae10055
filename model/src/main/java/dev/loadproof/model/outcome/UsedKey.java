package dev.loadproof.model.outcome;

import java.util.List;

/** The key that rows were paired by, and where it came from. */
public record UsedKey(List<String> columns, Origin origin) {
    public static final UsedKey NONE = new UsedKey(List.of(), Origin.NONE);

    /** Where a key came from. */
    public enum Origin {
        DECLARED,
        PRIMARY_KEY,
        INFERRED,
        NONE
    }
}

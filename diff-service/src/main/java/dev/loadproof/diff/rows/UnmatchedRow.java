package dev.loadproof.diff.rows;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A distinct row that the two sides hold a different number of times.
 *
 * @param values canonical text, in the order of the compared columns
 * @param keyInSource how often its key occurs in the source; without a key, how often the row does
 */
record UnmatchedRow(List<@Nullable String> values, long inSource, long inTarget, long keyInSource, long keyInTarget) {

    /** True when the other side has this row's key exactly once too, with other values. */
    boolean isHalfOfAChange() {
        return keyInSource == 1 && keyInTarget == 1;
    }

    boolean isOnBothSides() {
        return inSource > 0 && inTarget > 0;
    }

    @Nullable
    String duplicate() {
        if (keyInSource > 1) {
            return keyInTarget > 1 ? "DUPLICATE_BOTH_SIDES" : "DUPLICATE_SOURCE";
        }
        return keyInTarget > 1 ? "DUPLICATE_TARGET" : null;
    }
}

package dev.loadproof.comparison.diff;

import dev.loadproof.model.outcome.CellValues;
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

    CellValues.@Nullable Duplicate duplicate() {
        if (keyInSource > 1) {
            return keyInTarget > 1 ? CellValues.Duplicate.DUPLICATE_BOTH_SIDES : CellValues.Duplicate.DUPLICATE_SOURCE;
        }
        return keyInTarget > 1 ? CellValues.Duplicate.DUPLICATE_TARGET : null;
    }
}

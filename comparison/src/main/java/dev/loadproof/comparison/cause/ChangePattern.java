package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.Cause;
import java.util.List;

/** One way to get from a source value to a target value, with its measure. Cells that changed alike give equal objects. */
sealed interface ChangePattern permits TextChange, Truncation, Rounding, Scaling, TimeShift, TimeLoss {

    Cause cause();

    String detail();

    /** Among patterns of one cause that explain as many cells, the lowest rank is named. */
    default int rank() {
        return 0;
    }

    /** True if any two values might fit by chance, so that it must be seen on several before it is believed. */
    default boolean isCheap() {
        return false;
    }

    /** Whether doing it again changes nothing more, so that a rule may do it to both sides. */
    default boolean isIdempotent() {
        return !(this instanceof TimeShift || this instanceof Scaling);
    }

    /** The rules that would excuse it; none where information was destroyed or SQL has no portable way to say it. */
    default List<SuggestedRule> rules(ColumnPair column) {
        return List.of();
    }
}

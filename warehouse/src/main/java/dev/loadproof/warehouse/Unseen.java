package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Column;
import org.jspecify.annotations.Nullable;

/**
 * Something that a reference names and its reader cannot see, or may not. It bars a match.
 *
 * @param clause names the thing and the way out, so that it can follow "No difference was found, but"
 * @param isRolesView whether it is only that the role sees less than there is, which visible-rows-only accepts
 * @param behind the column that only points to it, if any, so that it counts only while that column is compared
 */
public record Unseen(
        String clause, boolean isRolesView, @Nullable Column behind) {
    public Unseen(String clause, boolean isRolesView) {
        this(clause, isRolesView, null);
    }
}

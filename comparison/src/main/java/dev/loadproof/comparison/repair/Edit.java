package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row to delete, update or insert. The lists have a place for each compared column.
 *
 * @param seen the digest of the target's row as it was read. For an insert, that of the copies which the target has
 *     already; empty if it has only the key, and null if not even that
 * @param had how many rows had that digest
 * @param copy which of them is deleted
 * @param changes for each column {@link #SAME}, {@link #CHANGED} or {@link #ACCEPTED}
 * @param before the target's canonical values
 * @param after the source's canonical values
 * @param texts the source's values as the script writes them
 */
record Edit(
        Action action,
        @Nullable String seen,
        long had,
        long copy,
        String changes,
        List<@Nullable String> before,
        List<@Nullable String> after,
        List<@Nullable String> texts) {
    static final char SAME = '0';
    static final char CHANGED = '1';
    static final char ACCEPTED = '~';

    enum Action {
        DELETE,
        UPDATE,
        INSERT;

        /** A condition on a table of edits, the script's or ours. */
        String condition() {
            return "lp_action = '" + Names.fold(name()) + "'";
        }
    }

    boolean changes(RepairedColumn column) {
        return changes.charAt(column.position()) == CHANGED;
    }

    /** As {@link #changes(RepairedColumn)}, for any of the columns, on a table of edits. */
    static String changesAny(List<RepairedColumn> columns) {
        return columns.isEmpty()
                ? "FALSE"
                : columns.stream()
                        .map(column -> "substr(lp_changes, " + (column.position() + 1) + ", 1)")
                        .collect(joining(", ", "'" + CHANGED + "' IN (", ")"));
    }
}

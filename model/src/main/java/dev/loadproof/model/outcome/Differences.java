package dev.loadproof.model.outcome;

import java.util.List;
import java.util.Set;

/**
 * What comparing the two sides' rows came to.
 *
 * @param exact false when not every row was compared, so that the counts are a lower bound
 * @param kinds those that only the rows themselves can tell
 * @param uncompared each thing that was read but not compared, worded like {@link Reading#unseen}
 * @param listed how many of the differing rows the result lists
 * @param motion what a recheck saw of rows that were being written
 */
public record Differences(
        long accepted,
        long changed,
        long added,
        long removed,
        boolean exact,
        Set<MismatchKind> kinds,
        List<ChangedColumn> columns,
        List<String> uncompared,
        long listed,
        Motion motion) {
    /**
     * Rows that moved while they were read again.
     *
     * @param inFlight the keys that differed in every read while both sides kept changing them
     * @param lead how many more rows the source had than the differences account for, because rows came or went between the reads
     */
    public record Motion(long inFlight, long lead) {}

    /** For tables at rest. */
    public Differences(
            long accepted,
            long changed,
            long added,
            long removed,
            boolean exact,
            Set<MismatchKind> kinds,
            List<ChangedColumn> columns,
            List<String> uncompared,
            long listed) {
        this(accepted, changed, added, removed, exact, kinds, columns, uncompared, listed, new Motion(0, 0));
    }

    /** The hashes of all that was compared agree. */
    public static Differences none(List<String> uncompared) {
        return new Differences(0, 0, 0, 0, true, Set.of(), List.of(), uncompared, 0);
    }

    public long rows() {
        return changed + added + removed;
    }
}

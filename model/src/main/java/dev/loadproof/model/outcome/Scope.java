package dev.loadproof.model.outcome;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison checked.
 *
 * @param pinned whether every table was read at a fixed point, which later loads cannot change
 * @param options those that bear on the answer, as they were written
 */
public record Scope(
        Part part,
        @Nullable String filter,
        List<String> excludedColumns,
        List<String> files,
        List<@Nullable String> partitions,
        boolean pinned,
        Map<String, String> options) {
    public static final Scope UNREAD = unread(List.of(), Map.of());

    /** No scope lists more files. */
    public static final int LISTED_FILES = 100;

    /** Among the options, how many files there are beyond those listed. */
    public static final String MORE_FILES = "more-files";

    /** Among the options, for the proof of a load that replaced all that the table held. */
    public static final String FULL_REFRESH = "full-refresh";

    /** Among the options, for the proof of a load that deleted rows: what it makes sure of beside the loaded rows. */
    public static final String ALSO_CHECKED = "also-checked";

    /** Among the options, when every difference lies in the partitions that the result lists. */
    public static final String DIFFERENCES_LOCATED = "differences-located";

    /** Among the options, for a load that was announced for a table which does not exist. */
    public static final String TABLE_NOT_FOUND = "table-not-found";

    /** Among the options, how many keys were in flight. The events' row counts keep their released members. */
    public static final String IN_FLIGHT = "in-flight";

    /** With further options on record. */
    public Scope noting(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(options);
        all.putAll(more);
        return new Scope(part, filter, excludedColumns, files, partitions, pinned, all);
    }

    public static Scope unread(List<String> files, Map<String, String> options) {
        return new Scope(Part.WHOLE_TABLE, null, List.of(), files, List.of(), false, options);
    }

    /** The part of the target that a verdict speaks of. */
    public enum Part {
        WHOLE_TABLE,
        LOADED_ROWS,
        PARTITIONS,
        SAMPLE,
        KEYS
    }
}

package dev.loadproof.model.outcome;

import java.util.List;
import java.util.Map;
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
    public static final Scope UNREAD =
            new Scope(Part.WHOLE_TABLE, null, List.of(), List.of(), List.of(), false, Map.of());

    /** The part of the target that a verdict speaks of. */
    public enum Part {
        WHOLE_TABLE,
        LOADED_ROWS,
        PARTITIONS,
        SAMPLE
    }
}

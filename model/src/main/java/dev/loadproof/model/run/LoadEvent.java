package dev.loadproof.model.run;

import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.TableReference;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A load that has been committed, by us or by another tool.
 *
 * @param partitions the values of partition-by that it touched; null for the whole table
 */
public record LoadEvent(
        String table,
        String loadId,
        @Nullable String batchId,
        @Nullable String mode,
        List<String> files,
        @Nullable List<@Nullable String> partitions,
        @Nullable String queryId,
        @Nullable Instant committedAt,
        Rows rows)
        implements Origin {
    /** As far as the loader has told them. */
    public record Rows(
            @Nullable Long parsed,
            @Nullable Long inserted,
            @Nullable Long updated,
            @Nullable Long skipped,
            @Nullable Long rejected,
            @Nullable Long deleted) {
        public static final Rows UNKNOWN = new Rows(null, null, null, null, null, null);
    }

    /** A load of which nothing is known but that it has happened: the whole table is checked, as it is when its turn comes. */
    public static LoadEvent of(TableReference table, String loadId, @Nullable String batchId) {
        return new LoadEvent(table.toString(), loadId, batchId, null, List.of(), null, null, null, Rows.UNKNOWN);
    }

    @Override
    public String title() {
        return "load of " + table;
    }

    public String runId() {
        return Ids.runOfLoad(loadId, table);
    }

    public boolean replacedAll() {
        return mode != null && mode.replace('-', '_').equalsIgnoreCase("FULL_REFRESH");
    }

    public LoadEvent ofWholeTable() {
        return new LoadEvent(table, loadId, batchId, mode, files, null, queryId, committedAt, rows);
    }
}

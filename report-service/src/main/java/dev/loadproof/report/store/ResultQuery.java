package dev.loadproof.report.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which results to list. Every criterion is optional.
 *
 * @param table the source or the target, in any case, with or without its connection and schema
 * @param cursor the {@code next} of the page before
 */
public record ResultQuery(
        @Nullable String table,
        @Nullable String loadId,
        @Nullable String batchId,
        @Nullable String verdict,
        @Nullable Instant since,
        @Nullable String cursor,
        int limit) {}

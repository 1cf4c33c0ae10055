package dev.loadproof.warehouse.duckdb;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.warehouse.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one DuckDB near its share of LOADPROOF_MEMORY. A limit can fail a query on wide rows, so unless the user has
 * chosen one, only a cache is trimmed and only narrow spilled rows are limited.
 */
final class DuckDbMemory {
    private static final @Nullable Long CHOSEN_MEGABYTES = Long.getLong("loadproof.memory.megabytes");
    private static final long SHARE_MEGABYTES = requireNonNullElse(CHOSEN_MEGABYTES, 1500L) * 2 / 5;
    private static final long ROOMY_MEGABYTES = CHOSEN_MEGABYTES == null ? 2000 : SHARE_MEGABYTES;
    /** With less, a thread cannot hold its buffers, and a query fails where it would otherwise spill. */
    private static final long MEGABYTES_PER_THREAD = 100;

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    private final Map<String, String> settings;
    private final boolean trimsCache;
    private long lookedAt = System.nanoTime();

    private DuckDbMemory(Map<String, String> settings, boolean trimsCache) {
        this.settings = settings;
        this.trimsCache = trimsCache;
    }

    /** A URL that has settings for this is obeyed. */
    static DuckDbMemory ofWarehouse(String url) {
        if (url.matches("(?is).*;\\s*(memory_limit|max_memory|threads)\\s*=.*")) {
            return new DuckDbMemory(Map.of(), false);
        }
        return CHOSEN_MEGABYTES == null ? new DuckDbMemory(Map.of(), true) : limitedTo(SHARE_MEGABYTES);
    }

    static DuckDbMemory ofScratch(boolean onlySpills) {
        return limitedTo(onlySpills ? SHARE_MEGABYTES : ROOMY_MEGABYTES);
    }

    private static DuckDbMemory limitedTo(long megabytes) {
        long threads = Math.min(Runtime.getRuntime().availableProcessors(), megabytes / MEGABYTES_PER_THREAD);
        return new DuckDbMemory(Map.of("memory_limit", megabytes + "MB", "threads", String.valueOf(threads)), false);
    }

    Map<String, String> settings() {
        return settings;
    }

    /** DuckDB works on 2,048 rows at once, and cannot spill those. */
    static void makeRoomForWideRows(Connection scratch) throws SQLException {
        Session.execute(scratch, "SET memory_limit = '" + ROOMY_MEGABYTES + "MB'");
    }

    /**
     * DuckDB keeps every block that it has read, a quarter of a megabyte for the smallest table, and has no command to
     * drop them but a lower limit. That is set for an instant, and not while a query holds much memory of its own.
     */
    synchronized void trimCache(Connection root) {
        if (!trimsCache || System.nanoTime() - lookedAt < BETWEEN_LOOKS.toNanos()) {
            return;
        }
        lookedAt = System.nanoTime();
        try (Statement statement = root.createStatement()) {
            try (ResultSet used = statement.executeQuery("SELECT sum(memory_usage_bytes) / 1e6,"
                    + " sum(memory_usage_bytes) FILTER (tag <> 'BASE_TABLE') / 1e6 FROM duckdb_memory()")) {
                if (!used.next()
                        || used.getDouble(1) < SHARE_MEGABYTES * 0.75
                        || used.getDouble(2) > SHARE_MEGABYTES / 4.0) {
                    return;
                }
            }
            statement.execute("SET memory_limit = '" + SHARE_MEGABYTES * 2 / 3 + "MB'; RESET memory_limit");
        } catch (SQLException inUse) {
            // The blocks are being read, and the limit is as it was.
        }
    }
}

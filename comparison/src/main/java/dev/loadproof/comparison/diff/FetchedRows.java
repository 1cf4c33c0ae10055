package dev.loadproof.comparison.diff;

import dev.loadproof.model.Role;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows that have left their warehouse. A few are counted in memory; more go to a scratch DuckDB, which can use the disk. */
final class FetchedRows implements AutoCloseable {
    private static final long MOST_BYTES = 16 << 20;
    private static final int BYTES_PER_ROW = 120;
    private static final int BYTES_PER_CELL = 48;
    private final int width;
    private final Supplier<Session> scratch;
    private final Map<List<@Nullable String>, long[]> copies = new HashMap<>();
    private long bytes;
    private @Nullable Session session;
    private @Nullable SpillTable spill;

    FetchedRows(int width, Supplier<Session> scratch) {
        this.width = width;
        this.scratch = scratch;
    }

    synchronized void add(Role side, @Nullable String[] row) {
        if (spill != null) {
            spill.add(side.index(), row);
            return;
        }
        copies.computeIfAbsent(Arrays.asList(row), first -> {
            bytes += BYTES_PER_ROW;
            for (String value : row) {
                bytes += BYTES_PER_CELL + (value == null ? 0 : 2L * value.length());
            }
            return new long[2];
        })[side.index()]++;
        if (bytes > MOST_BYTES) {
            session = scratch.get();
            SpillTable table = session.engine().spillTable(session, width);
            spill = table;
            copies.forEach((values, count) -> {
                for (long copy = 0; copy < count[0] + count[1]; copy++) {
                    table.add(copy < count[0] ? 0 : 1, values.toArray(String[]::new));
                }
            });
            copies.clear();
        }
    }
    /** The session that holds the rows, if they did not fit in memory. */
    synchronized Optional<Session> spilled() {
        SpillTable table = spill;
        spill = null;
        if (table != null) {
            table.close();
        }
        return Optional.ofNullable(session);
    }
    /** How often each side has each row. */
    synchronized Map<List<@Nullable String>, long[]> copies() {
        return copies;
    }

    @Override
    public synchronized void close() {
        try {
            spilled();
        } finally {
            if (session != null) {
                session.close();
            }
        }
    }
}

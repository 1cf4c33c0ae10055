package dev.loadproof.warehouse.ledger;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One committed load of one table.
 *
 * @param sequence counts the table's loads from 1
 * @param rowsBefore the rows that the table kept from earlier loads
 */
public record LedgerEntry(
        String loadId,
        long sequence,
        Mode mode,
        @Nullable String batchId,
        Instant committedAt,
        long rowsBefore,
        long rowsInserted,
        long rowsDeleted,
        List<LoadedFile> files) {

    /** What a load does to the rows that are there. */
    public enum Mode {
        COPY,
        FULL_REFRESH
    }

    /** A file that a load was given. It is skipped when the table has had the same bytes before. */
    public record LoadedFile(String path, String checksum, boolean skipped) {}

    public long rowsAfter() {
        return rowsBefore + rowsInserted;
    }
}

package dev.loadproof.warehouse.ledger;

import dev.loadproof.warehouse.types.Column;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One committed load of one table.
 *
 * @param sequence counts the table's loads from 1
 * @param rowsBefore the rows that the table kept from earlier loads
 * @param queryId the warehouse's name for the commit, where it can travel back to it
 * @param proof how the load's proof ended; null until it has */
public record LedgerEntry(
        String loadId,
        long sequence,
        Mode mode,
        @Nullable String batchId,
        Instant committedAt,
        long rowsBefore,
        long rowsAfter,
        List<LoadedFile> files,
        Details details,
        @Nullable String queryId,
        @Nullable Proof proof) {
    /** What a load does to the rows that are there. */
    public enum Mode {
        COPY,
        FULL_REFRESH,
        MERGE
    }
    /** A file that a load was given. It is skipped whole, and not parsed, when the table has had the same bytes before. */
    public record LoadedFile(
            String path,
            String checksum,
            boolean skipped,
            long rowsParsed,
            long rowsInserted,
            long rowsUpdated,
            long rowsSkipped,
            long rowsRejected) {}
    /** A verdict, and when its rows were read. */
    public record Proof(String verdict, Instant readAt) {}
    /** The rest of what is known of a load, which is stored as JSON.
     *
     * @param rowsToProve how many of the files' rows should be in the table
     * @param asInFiles whether those are simply all the rows of local files, read without options
     * @param partitions those that the load touched; null for the whole table
     * @param columnsBefore the table's columns and their types; none if the load created it
     * @param stateBefore the number of the kept state that the load began from, or 0
     * @param proofRows the name of the table of its staged rows; null where that follows from the sequence
     * @param inferred the columns whose types this load or an earlier one inferred; null where that was not recorded */
    public record Details(
            long rowsDeleted,
            long rowsToProve,
            boolean asInFiles,
            @Nullable List<@Nullable String> partitions,
            List<Column> columnsBefore,
            List<Column> columnsAfter,
            long stateBefore,
            List<String> warnings,
            @Nullable String rejects,
            @Nullable String proofRows,
            @Nullable List<Column> inferred,
            @Nullable Vacated vacated) {}

    /**
     * Where a load left no earlier row.
     *
     * @param key the columns by which its staged deletes name their rows
     * @param where the condition whose rows it replaced; null for a merge
     */
    public record Vacated(List<String> key, @Nullable String where) {}

    public long total(ToLongFunction<LoadedFile> count) {
        return files.stream().mapToLong(count).sum();
    }
    /** Whether every earlier row is still as it was. */
    public boolean onlyAppends() {
        return mode != Mode.FULL_REFRESH && details.rowsDeleted == 0 && total(LoadedFile::rowsUpdated) == 0;
    }

    public boolean isProved() {
        return proof != null && proof.verdict.equals("MATCH");
    }
    /** The number of the snapshot after this load. It is even; the odd one before is for the table as the load found it. */
    public long stateAfter() {
        return 2 * sequence;
    }
}

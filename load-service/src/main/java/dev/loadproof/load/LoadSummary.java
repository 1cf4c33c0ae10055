package dev.loadproof.load;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Json;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A load as the command line and HTTP show it.
 *
 * @param runId the run that checks the load, once it is committed
 */
public record LoadSummary(
        String loadId,
        String table,
        LoadState state,
        long rowsParsed,
        long rowsInserted,
        long rowsUpdated,
        long rowsSkipped,
        long rowsRejected,
        long rowsDeleted,
        List<String> skippedFiles,
        @Nullable String runId,
        @Nullable String error,
        List<LedgerEntry.LoadedFile> files,
        List<String> warnings,
        @Nullable String rejects) {
    static final int LISTED_FILES = 1000;
    /** What a status event carries as JSON. */
    record Details(
            List<LedgerEntry.LoadedFile> files,
            List<String> warnings,
            @Nullable String rejects) {}

    public static LoadSummary of(LoadStatusChanged status) {
        TableLoaded loaded = requireNonNullElse(status.getLoaded(), new TableLoaded());
        LoadState state = LoadState.valueOf(status.getState());
        Details details = status.getDetails() == null
                ? new Details(List.of(), List.of(), null)
                : Json.read(status.getDetails(), Details.class);
        return new LoadSummary(
                status.getLoadId(),
                status.getTable(),
                state,
                count(loaded.getRowsParsed()),
                count(loaded.getRowsInserted()),
                count(loaded.getRowsUpdated()),
                count(loaded.getRowsSkipped()),
                count(loaded.getRowsRejected()),
                count(loaded.getRowsDeleted()),
                status.getSkippedFiles(),
                state == LoadState.COMPLETED ? Ids.runOfLoad(status.getLoadId(), status.getTable()) : null,
                status.getError(),
                details.files,
                details.warnings,
                details.rejects);
    }

    private static long count(@Nullable Long rows) {
        return rows == null ? 0 : rows;
    }

    /** An error may quote the value that failed the load. */
    LoadSummary withoutValues() {
        return new LoadSummary(
                loadId,
                table,
                state,
                rowsParsed,
                rowsInserted,
                rowsUpdated,
                rowsSkipped,
                rowsRejected,
                rowsDeleted,
                skippedFiles,
                runId,
                error == null ? null : "The load failed. Its result says why.",
                files,
                warnings,
                rejects);
    }
}

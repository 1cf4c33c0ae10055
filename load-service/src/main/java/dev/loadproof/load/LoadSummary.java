package dev.loadproof.load;

import dev.loadproof.config.Json;
import dev.loadproof.model.Ids;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.platform.events.RequestEvents;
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
            @Nullable String rejects) {
        static final Details NONE = new Details(List.of(), List.of(), null);
    }

    public static LoadSummary of(LoadStatusChanged status) {
        return of(
                status.getLoadId(),
                status.getTable(),
                LoadState.valueOf(status.getState()),
                status.getLoaded() == null
                        ? LoadEvent.Rows.UNKNOWN
                        : RequestEvents.in(status.getLoaded(), status::getLoadId)
                                .rows(),
                status.getSkippedFiles(),
                status.getError(),
                status.getDetails() == null ? Details.NONE : Json.read(status.getDetails(), Details.class));
    }

    LoadStatusChanged toEvent(@Nullable LoadEvent loaded) {
        return new LoadStatusChanged(
                loadId,
                table,
                state.name(),
                loaded == null ? null : RequestEvents.of(loaded),
                skippedFiles,
                error,
                Json.write(new Details(files, warnings, rejects)));
    }

    /** For a load that has brought no rows. */
    static LoadSummary without(LoadRequest request, LoadState state, @Nullable String error) {
        return of(request.loadId(), request.table(), state, LoadEvent.Rows.UNKNOWN, List.of(), error, Details.NONE);
    }

    static LoadSummary of(
            String loadId,
            String table,
            LoadState state,
            LoadEvent.Rows rows,
            List<String> skippedFiles,
            @Nullable String error,
            Details details) {
        return new LoadSummary(
                loadId,
                table,
                state,
                count(rows.parsed()),
                count(rows.inserted()),
                count(rows.updated()),
                count(rows.skipped()),
                count(rows.rejected()),
                count(rows.deleted()),
                skippedFiles,
                state == LoadState.COMPLETED ? Ids.runOfLoad(loadId, table) : null,
                error,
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

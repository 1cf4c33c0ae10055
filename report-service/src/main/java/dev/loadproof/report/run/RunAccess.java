package dev.loadproof.report.run;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Store;
import java.util.List;

/**
 * What a caller may see of the store. A run is shown whole or not at all: with some of its results left out, it could
 * pass for a success.
 */
public record RunAccess(Store store) {

    /** The results that the caller may see, with cell values only if its role allows. */
    public List<Result> visible(Caller caller, List<Result> results) {
        return caller.mayTouchAll() && caller.has(TokenRole.ROWS)
                ? results
                : results.stream()
                        .filter(result -> caller.mayTouch(result.source(), result.target()))
                        .map(result -> visible(caller, result))
                        .toList();
    }

    /** Refuses a result about a table that is not the caller's. */
    public Result visible(Caller caller, Result result) {
        if (!caller.mayTouch(result.source(), result.target())) {
            throw refusal(caller, "comparison " + result.comparisonId());
        }
        return caller.has(TokenRole.ROWS) ? result : result.withoutValues();
    }

    /** Refuses a run that has a table that is not the caller's. */
    public Run visible(Caller caller, Run run) {
        requireSight(caller, run.runId());
        List<Result> results = run.results();
        return results == null || caller.has(TokenRole.ROWS)
                ? run
                : run.with(results.stream().map(Result::withoutValues).toList());
    }

    /** A run that is not planned yet has nothing to hide from whoever knows its id. */
    public void requireSight(Caller caller, String runId) {
        if (!covers(caller, runId, true)) {
            throw refusal(caller, "run " + runId);
        }
    }

    public boolean mayList(Caller caller, String runId) {
        return covers(caller, runId, false);
    }

    /** For pausing, resuming, cancelling and retrying. */
    public void requireControl(Caller caller, String runId) {
        caller.require(TokenRole.RUN);
        if (!mayList(caller, runId)) {
            throw refusal(caller, "run " + runId);
        }
    }

    /** Lets the caller follow a run that it was allowed to start, before its tables are known. */
    public void noteStarter(Caller caller, String runId) {
        store.write(sql -> sql.update(
                "UPDATE run SET started_by = ? WHERE run_id = ?",
                Store.indexable(caller.name()),
                Store.indexable(runId)));
    }

    private boolean covers(Caller caller, String runId, boolean ifUnplanned) {
        if (caller.mayTouchAll() || hasStarted(caller, runId)) {
            return true;
        }
        List<Boolean> tables = store.read(sql -> sql.list(
                (row, number) -> caller.mayTouch(row.getString(1), row.getString(2)),
                """
                SELECT source, target FROM planned WHERE run_id = ? AND target IS NOT NULL
                UNION SELECT source, target FROM outcome WHERE run_id = ?""",
                Store.indexable(runId),
                Store.indexable(runId)));
        return tables.isEmpty() ? ifUnplanned : !tables.contains(false);
    }

    private boolean hasStarted(Caller caller, String runId) {
        return store.read(sql -> sql.number(
                        "SELECT count(*) FROM run WHERE run_id = ? AND started_by = ?",
                        Store.indexable(runId),
                        Store.indexable(caller.name())))
                > 0;
    }

    private static LoadproofException refusal(Caller caller, String what) {
        return LoadproofException.forbidden("The token " + caller.name() + " is limited to " + caller.tables()
                + ", which does not cover every table of the " + what
                + ". Use a token that covers both sides of each.");
    }
}

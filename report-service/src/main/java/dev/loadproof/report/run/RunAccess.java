package dev.loadproof.report.run;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Store;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        if (!covers(caller, runId)) {
            throw refusal(caller, "run " + runId);
        }
    }

    /** Those of the runs that the caller started, or whose tables are known and all its own. */
    public List<String> listable(Caller caller, List<String> runIds) {
        if (caller.mayTouchAll()) {
            return runIds;
        }
        Map<String, Boolean> sight = sightOf(caller, runIds);
        return runIds.stream().filter(id -> sight.getOrDefault(id, false)).toList();
    }

    /** For pausing, resuming, cancelling and retrying. */
    public void requireControl(Caller caller, String runId) {
        caller.require(TokenRole.RUN);
        if (listable(caller, List.of(runId)).isEmpty()) {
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

    private boolean covers(Caller caller, String runId) {
        return caller.mayTouchAll() || sightOf(caller, List.of(runId)).getOrDefault(Store.indexable(runId), true);
    }

    /** Whether the caller may see each run. One that another started and that has no tables yet is left out. */
    private Map<String, Boolean> sightOf(Caller caller, List<String> runIds) {
        Map<String, Boolean> sight = new HashMap<>();
        if (runIds.isEmpty()) {
            return sight;
        }
        record Sides(@Nullable String source, String target) {}
        Map<Sides, Boolean> judged = new HashMap<>();
        String among = "run_id IN (" + String.join(", ", Collections.nCopies(runIds.size(), "?")) + ")";
        Object[] ids = runIds.stream().map(Store::indexable).toArray();
        for (String table : List.of("planned", "outcome")) {
            store.read(sql -> sql.list(
                            (row, number) -> Map.entry(row.getString(1), new Sides(row.getString(2), row.getString(3))),
                            "SELECT run_id, source, target FROM " + table + " WHERE " + among
                                    + " AND target IS NOT NULL",
                            ids))
                    .forEach(pair -> sight.merge(
                            pair.getKey(),
                            judged.computeIfAbsent(
                                    pair.getValue(), sides -> caller.mayTouch(sides.source, sides.target)),
                            Boolean::logicalAnd));
        }
        store.read(sql -> sql.list(
                        String.class,
                        "SELECT run_id FROM run WHERE started_by = ? AND " + among,
                        Stream.concat(Stream.of(Store.indexable(caller.name())), Stream.of(ids))
                                .toArray()))
                .forEach(id -> sight.put(id, true));
        return sight;
    }

    private static LoadproofException refusal(Caller caller, String what) {
        return LoadproofException.forbidden("The token " + caller.name() + " is limited to " + caller.tables()
                + ", which does not cover every table of the " + what
                + ". Use a token that covers both sides of each.");
    }
}

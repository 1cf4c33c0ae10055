package dev.loadproof.report.store;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds runs among all that are stored, and tells an open page whether its run has been controlled. */
public record RunIndex(Store store) {
    /** What started a run. */
    public enum Kind {
        LOAD,
        COMPARISON
    }

    /**
     * Which runs to list. Every criterion is optional.
     *
     * @param words each is part of the title, or is the id of the run, its load or its batch
     * @param verdict that of one of its results, in any attempt
     * @param until the run started before this
     */
    public record Query(
            List<String> words,
            @Nullable Kind kind,
            @Nullable Verdict verdict,
            @Nullable Instant until) {}

    /** The latest pause, resume, cancel or retry of a whole run. */
    public record Command(String action, Instant givenAt) {}

    /** The ids of the newest runs that fit, or of those that follow the given run in that order. */
    public List<String> find(Query query, @Nullable String before, int limit) {
        StringBuilder sql = new StringBuilder("SELECT run_id FROM run WHERE 1 = 1");
        List<@Nullable Object> parameters = new ArrayList<>();
        BiConsumer<String, List<?>> require = (condition, values) -> {
            sql.append(" AND (").append(condition).append(')');
            parameters.addAll(Store.row(values.toArray()));
        };
        query.words()
                .forEach(word -> require.accept(
                        "lower(title) LIKE lower(?) ESCAPE '!' OR run_id = ? OR run_id IN (SELECT run_id FROM outcome WHERE load_id = ? OR batch_id = ?)",
                        List.of("%" + word.replaceAll("[!%_]", "!$0") + "%", word, word, word)));
        Optional.ofNullable(query.kind)
                .ifPresent(kind ->
                        require.accept((kind == Kind.LOAD ? "" : "NOT ") + "title LIKE 'load of %'", List.of()));
        Optional.ofNullable(query.verdict)
                .ifPresent(verdict -> require.accept(
                        "run_id IN (SELECT run_id FROM outcome WHERE verdict = ?)", List.of(verdict.name())));
        Optional.ofNullable(query.until).ifPresent(until -> require.accept("started_at < ?", List.of(until)));
        Optional.ofNullable(before)
                .ifPresent(id -> require.accept("(started_at, run_id) < (?, ?)", List.of(startOf(id), id)));
        parameters.add(limit);
        return store.read(reader -> reader.list(
                String.class, sql + " ORDER BY started_at DESC, run_id DESC LIMIT ?", parameters.toArray()));
    }

    private long startOf(String runId) {
        return store.read(sql ->
                        sql.find(Long.class, "SELECT started_at FROM run WHERE run_id = ?", Store.indexable(runId)))
                .orElseThrow(() -> LoadproofException.notFound("There is no run " + runId
                        + " to go on from. It may be past its retention; begin with the newest."));
    }

    public Optional<Command> lastCommand(String runId) {
        return store.read(sql -> sql.find(
                (row, number) -> new Command(row.getString(1), Store.timeOf(row.getLong(2))),
                "SELECT action, given_at FROM run_control WHERE run_id = ? AND comparison_id = ''",
                Store.indexable(runId)));
    }
}

package dev.loadproof.report.store;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.report.result.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Prepared requests, and which of them are running. An executed one's id is the id of its run. */
public record Confirmations(Store store) {
    /**
     * A request as it was prepared.
     *
     * @param limits the settings at the time, as text
     * @param state the digest of its tables at the time
     */
    public record Confirmation(
            String id,
            String owner,
            String request,
            String limits,
            String state,
            Instant expiresAt,
            boolean isExecuted) {}

    /** An executed confirmation whose run is not known to have ended. */
    public record Running(String id, String owner, Instant since) {}

    /** Long enough to tell a caller that it has expired, rather than that it is unknown. */
    private static final Duration KEPT = Duration.ofDays(1);

    public void add(Confirmation confirmation) {
        store.write(sql -> {
            sql.update(
                    "DELETE FROM confirmation WHERE expires_at < ? AND NOT EXISTS (SELECT 1 FROM run WHERE run.run_id = confirmation.run_id)",
                    Instant.now().minus(KEPT));
            sql.update(
                    "INSERT INTO confirmation (run_id, owner, request, limits, state, expires_at) VALUES (?, ?, ?, ?, ?, ?)",
                    confirmation.id,
                    confirmation.owner,
                    confirmation.request,
                    confirmation.limits,
                    confirmation.state,
                    confirmation.expiresAt);
        });
    }

    public Optional<Confirmation> find(String id, String owner) {
        return store.read(sql -> sql.find(
                (row, number) -> new Confirmation(
                        id,
                        owner,
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        Store.timeOf(row.getLong(4)),
                        row.getBoolean(5)),
                "SELECT request, limits, state, expires_at, executed_at IS NOT NULL FROM confirmation WHERE run_id = ? AND owner = ?",
                Store.indexable(id),
                owner));
    }

    public Optional<String> ownerOf(String id) {
        return store.read(
                sql -> sql.find(String.class, "SELECT owner FROM confirmation WHERE run_id = ?", Store.indexable(id)));
    }

    public List<Running> running() {
        return store.read(Confirmations::running);
    }

    private static List<Running> running(Sql sql) {
        return sql.list(
                (row, number) -> new Running(row.getString(1), row.getString(2), Store.timeOf(row.getLong(3))),
                "SELECT run_id, owner, executed_at FROM confirmation WHERE is_running = 1 ORDER BY executed_at");
    }

    public void markEnded(String id) {
        store.write(sql -> sql.update("UPDATE confirmation SET is_running = 0 WHERE run_id = ?", id));
    }

    /** Marks it as running, unless the judge throws on seeing the others. Instances take turns at this. */
    public void markRunning(String id, Consumer<List<Running>> judge) {
        store.write(sql -> {
            sql.update("UPDATE confirmation_lock SET turns = turns + 1");
            judge.accept(
                    running(sql).stream().filter(other -> !other.id.equals(id)).toList());
            sql.update("UPDATE confirmation SET is_running = 1, executed_at = ? WHERE run_id = ?", Instant.now(), id);
        });
    }

    /** The key that the owner last named for the table in a comparison that reached a verdict, unless it has proved not to be unique. */
    public List<String> lastKey(String owner, String table) {
        String folded = Store.indexable(Names.fold(table));
        List<Result> results = store.read(sql -> sql.list(Sql.document(Result.class), """
                        SELECT o.document FROM confirmation c JOIN outcome o ON o.run_id = c.run_id
                        WHERE c.owner = ? AND (o.target_folded = ? OR o.source_folded = ?) AND o.verdict IN ('MATCH', 'MISMATCH')
                        ORDER BY o.read_at DESC LIMIT 50""", owner, folded, folded));
        return results.stream()
                .filter(result -> result.keyOrigin().equals(UsedKey.Origin.DECLARED.name()))
                .map(Result::key)
                .filter(key ->
                        results.stream().noneMatch(result -> result.warnings().contains(UsedKey.warningOfRepeats(key))))
                .findFirst()
                .orElse(List.of());
    }
}

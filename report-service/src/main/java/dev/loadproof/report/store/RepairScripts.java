package dev.loadproof.report.store;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.schemas.events.internal.RepairWritten;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The repairs that were asked for, and their scripts in parts. */
public record RepairScripts(Store store) {
    /** A script holds rows, and is soon out of date. */
    private static final Duration LONGEST_KEPT = Duration.ofDays(1);

    /** Its {@code scriptId} is null until it has ended. */
    public record Repair(
            String source,
            String target,
            boolean readsAnyTable,
            @Nullable String scriptId,
            int parts,
            @Nullable String refusal) {}

    public void expect(RunRequest request, String source, String target, boolean readsAnyTable) {
        store.write(sql -> sql.update(
                "INSERT INTO repair (repair_id, requested_at, source, target, reads_any_table) VALUES (?, ?, ?, ?, ?)",
                request.runId(),
                request.requestedAt(),
                source,
                target,
                readsAnyTable ? 1 : 0));
    }

    /** The first script to end is the repair's. */
    public void record(RepairWritten event) {
        store.write(sql -> {
            if (event.getText() != null) {
                sql.update(
                        "INSERT INTO repair_part (script_id, part, written_at, content) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        event.getScriptId(),
                        event.getPart(),
                        Instant.now(),
                        event.getText());
            } else {
                sql.update(
                        "UPDATE repair SET script_id = ?, parts = ?, refusal = ? WHERE repair_id = ? AND script_id IS NULL",
                        event.getScriptId(),
                        event.getPart(),
                        event.getRefusal(),
                        event.getRepairId());
            }
        });
    }

    /** One that has ended shows only once all its parts are there. */
    public Optional<Repair> find(String repairId) {
        return store.read(sql -> sql.find(
                (row, number) -> new Repair(
                        row.getString(1),
                        row.getString(2),
                        row.getInt(3) == 1,
                        row.getInt(5) == row.getInt(7) ? row.getString(4) : null,
                        row.getInt(5),
                        row.getString(6)),
                "SELECT source, target, reads_any_table, script_id, parts, refusal, (SELECT count(*) FROM repair_part p WHERE p.script_id = r.script_id) FROM repair r WHERE repair_id = ?",
                Store.indexable(repairId)));
    }

    public String part(Repair repair, int part) {
        return store.read(sql -> sql.find(
                        String.class,
                        "SELECT content FROM repair_part WHERE script_id = ? AND part = ?",
                        repair.scriptId(),
                        part))
                .orElseThrow(() -> LoadproofException.invalid(
                        "The script has no part " + part + ", or is no longer kept. Ask for the repair again."));
    }

    /** Removes those from before that time, and any that is a day old. */
    public void prune(Instant rowsFrom, Instant now) {
        Instant from = Collections.max(List.of(rowsFrom, now.minus(LONGEST_KEPT)));
        store.write(sql -> {
            sql.update("DELETE FROM repair WHERE requested_at < ?", from);
            sql.update("DELETE FROM repair_part WHERE written_at < ?", from);
        });
    }
}

package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes staged rows into the table, and counts what became of each file's rows. */
record TableChange(Writer writer, LoadOptions options, Layout layout, TableReference table, Config config) {

    /**
     * What a change did.
     *
     * @param inserted by file, as is {@code updated}
     * @param partitions null for the whole table
     */
    record Outcome(
            List<Long> inserted,
            List<Long> updated,
            long deleted,
            long rowsToProve,
            @Nullable List<@Nullable String> partitions) {}

    /** {@code kept} is the table that the proof will read; the stage may be it already. */
    Outcome apply(StagedRows stage, Source.Staged staged, TableReference kept, long rowsInTable) {
        List<Long> good = IntStream.range(0, staged.parsed().size())
                .mapToObj(i -> staged.parsed().get(i) - staged.rejected().get(i))
                .toList();
        List<Long> none = Collections.nCopies(good.size(), 0L);
        long stagedRows = good.stream().reduce(0L, Long::sum);
        if (!writer.sql().isDryRun() && writer.sql().count(writer.nameOf(stage.table())) != stagedRows) {
            throw LoadproofException.invalid(
                    "The files changed while they were being read. Try again when they are complete.");
        }
        long deleted = options.fullRefresh() ? rowsInTable : 0;
        boolean keepsRows = !options.fullRefresh() && rowsInTable > 0;
        if (!options.byKey()) {
            StagedRows rows = stage.table().equals(kept)
                    ? stage
                    : stage.moveTo(kept, !options.metadata().isEmpty(), null);
            add(rows);
            return new Outcome(
                    good, none, deleted, stagedRows, options.fullRefresh() ? null : touchedBy(rows.converted()));
        }
        List<Column> key = layout.filledNamed(options.key(), "--key");
        NewestRows newest =
                new NewestRows(writer, layout, table, key, layout.filledNamed(options.orderBy(), "--order-by"));
        writer.staging().expectJoins(stage.table());
        StagedRows winners = stage.moveTo(kept, true, newest.fates(stage, keepsRows));
        long rowsToProve = writer.sql().count(writer.nameOf(kept));
        String changing = winners.converted()
                + (options.merges() ? " WHERE " + writer.quote(StagedRows.FATE) + " <> " + NewestRows.SAME : "");
        String replaced =
                "SELECT t.* FROM " + writer.nameOf(table) + " t JOIN (" + changing + ") s ON " + newest.sameKey();
        if (options.merges()) {
            List<Long> inserted = new ArrayList<>(none);
            List<Long> updated = new ArrayList<>(none);
            countFates(kept, inserted, updated);
            Outcome outcome = new Outcome(inserted, updated, deleted, rowsToProve, touchedBy(changing, replaced));
            writer.rows().merge(table, layout.filled(), changing, newest.sameKey(), newest.updatedColumns());
            return outcome;
        }
        long repeats = keepsRows ? newest.deleteRepeats() : 0;
        List<@Nullable String> touched = repeats > 0 || !keepsRows ? null : touchedBy(changing, replaced);
        long matching = keepsRows ? writer.rows().deleteMatching(table, changing, newest.sameKey()) : 0;
        add(winners);
        return new Outcome(good, none, deleted + stagedRows - rowsToProve + repeats + matching, rowsToProve, touched);
    }

    private @Nullable List<@Nullable String> touchedBy(String... queries) {
        return TouchedPartitions.in(List.of(queries), writer, layout, table, config);
    }

    private void add(StagedRows rows) {
        if (layout.replacesTable()) {
            writer.tables().recreate(table, layout.columns(), layout.primaryKey(), fresh -> {
                layout.syncTags(fresh);
                writer.rows().insert(fresh, layout.filled(), rows.converted());
            });
            writer.transaction().resumeAfterDdl();
        } else if (options.fullRefresh()) {
            writer.rows().replaceRows(table, layout.filled(), rows.converted());
        } else {
            writer.rows().insert(table, layout.filled(), rows.converted());
        }
    }

    private void countFates(TableReference kept, List<Long> inserted, List<Long> updated) {
        record Count(int file, int fate, long rows) {}
        String sql = "SELECT " + writer.quote(Source.FILE) + ", " + writer.quote(StagedRows.FATE) + ", count(*) FROM "
                + writer.nameOf(kept) + " GROUP BY 1, 2";
        for (Count count : writer.sql().query(sql, row -> new Count(row.getInt(1), row.getInt(2), row.getLong(3)))) {
            if (count.fate != NewestRows.SAME) {
                (count.fate == NewestRows.NEW ? inserted : updated).set(count.file, count.rows);
            }
        }
    }
}

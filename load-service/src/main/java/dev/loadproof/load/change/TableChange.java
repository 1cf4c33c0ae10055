package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Takes staged rows into the table, and counts what became of each file's rows. */
final class TableChange {
    private final Writer writer;
    private final LoadOptions options;
    private final Layout layout;
    private final TableReference table;
    private final Config config;
    private final Source.Staged staged;
    private final long[] inserted;
    private final long[] updated;
    private long deleted;
    private long rowsToProve;
    private @Nullable List<@Nullable String> partitions;

    TableChange(
            Writer writer,
            LoadOptions options,
            Layout layout,
            TableReference table,
            Config config,
            Source.Staged staged) {
        this.writer = writer;
        this.options = options;
        this.layout = layout;
        this.table = table;
        this.config = config;
        this.staged = staged;
        inserted = IntStream.range(0, staged.parsed().size())
                .mapToLong(i -> staged.parsed().get(i) - staged.rejected().get(i))
                .toArray();
        updated = new long[inserted.length];
        rowsToProve = LongStream.of(inserted).sum();
    }
    /** {@code kept} is the table that the proof will read; the stage may be it already. */
    void apply(StagedRows stage, TableReference kept, long rowsInTable) {
        long stagedRows = rowsToProve;
        if (!writer.sql().isDryRun() && writer.sql().count(writer.nameOf(stage.table())) != stagedRows) {
            throw LoadproofException.invalid(
                    "The files changed while they were being read. Try again when they are complete.");
        }
        deleted = options.fullRefresh() ? rowsInTable : 0;
        boolean keepsRows = !options.fullRefresh() && rowsInTable > 0;
        if (!options.byKey()) {
            StagedRows rows = stage.table().equals(kept)
                    ? stage
                    : stage.moveTo(kept, !options.metadata().isEmpty(), null);
            add(rows);
            partitions = options.fullRefresh()
                    ? null
                    : TouchedPartitions.in(List.of(rows.converted()), writer, layout, table, config);
            return;
        }
        NewestRows newest = new NewestRows(writer, layout, table, options);
        writer.staging().expectJoins(stage.table());
        StagedRows winners = stage.moveTo(kept, true, newest.fates(stage, keepsRows));
        rowsToProve = writer.sql().count(writer.nameOf(kept));
        String changing = winners.converted()
                + (options.merges() ? " WHERE " + writer.quote(StagedRows.FATE) + " <> " + NewestRows.SAME : "");
        String replaced =
                "SELECT t.* FROM " + writer.nameOf(table) + " t JOIN (" + changing + ") s ON " + newest.sameKey();
        if (options.merges()) {
            countFates(kept);
            partitions = TouchedPartitions.in(List.of(changing, replaced), writer, layout, table, config);
            writer.rows().merge(table, layout.filled(), changing, newest.sameKey(), newest.updatedColumns());
            return;
        }
        long repeats = keepsRows ? newest.deleteRepeats() : 0;
        List<@Nullable String> touched = repeats > 0 || !keepsRows
                ? null
                : TouchedPartitions.in(List.of(changing, replaced), writer, layout, table, config);
        deleted += stagedRows
                - rowsToProve
                + repeats
                + (keepsRows ? writer.rows().deleteMatching(table, changing, newest.sameKey()) : 0);
        add(winners);
        partitions = touched;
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

    private void countFates(TableReference kept) {
        Arrays.fill(inserted, 0);
        for (long[] count : writer.sql()
                .query(
                        "SELECT " + writer.quote(Source.FILE) + ", " + writer.quote(StagedRows.FATE)
                                + ", count(*) FROM " + writer.nameOf(kept) + " GROUP BY 1, 2",
                        row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)})) {
            if (count[1] != NewestRows.SAME) {
                (count[1] == NewestRows.NEW ? inserted : updated)[(int) count[0]] = count[2];
            }
        }
    }

    LedgerEntry.LoadedFile countsOf(int file, String path, String checksum) {
        long parsed = staged.parsed().get(file);
        long rejected = staged.rejected().get(file);
        long skipped = parsed - rejected - inserted[file] - updated[file];
        return new LedgerEntry.LoadedFile(
                path, checksum, false, parsed, inserted[file], updated[file], skipped, rejected);
    }

    long deleted() {
        return deleted;
    }

    long rowsToProve() {
        return rowsToProve;
    }

    @Nullable
    List<@Nullable String> partitions() {
        return partitions;
    }
}

package dev.loadproof.load.change;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows that go before a load writes its own: those that --replace-where selects, or the keys of --delete-when. */
final class Removal {
    private final TableChange change;
    private final Writer writer;
    private final List<String> paths;
    private final @Nullable String replaceWhere;
    private final List<Long> deletesByFile;
    private @Nullable List<@Nullable String> partitions = List.of();
    private long rows;

    Removal(TableChange change, List<String> paths) {
        this.change = change;
        this.paths = paths;
        writer = change.writer();
        replaceWhere = change.options().replaceWhere();
        deletesByFile = new ArrayList<>(Collections.nCopies(paths.size(), 0L));
    }

    /** May be called again once bad rows have been set aside, since that can leave a delete as its key's newest row. */
    void makeRoomFor(StagedRows chosen) {
        if (replaceWhere != null) {
            refuseOutside(chosen, replaceWhere);
            delete("SELECT 1 AS lp_one", "(" + replaceWhere + "\n)", "SELECT * FROM " + selectedBy(replaceWhere));
        } else if (change.options().deleteWhen() != null) {
            String found = " WHERE " + writer.quote(StagedRows.FATE) + " <> " + NewestRows.NEW;
            String file = writer.quote(Source.FILE);
            writer.sql()
                    .query(
                            "SELECT " + file + ", count(*) FROM ("
                                    + chosen.deletes().converted(Source.FILE) + found + ") d GROUP BY 1",
                            row -> Map.entry(row.getInt(1), row.getLong(2)))
                    .forEach(count ->
                            deletesByFile.set(count.getKey(), deletesByFile.get(count.getKey()) + count.getValue()));
            String keys = chosen.deletes().converted() + found;
            delete(keys, change.newest().sameKey(), change.replacedBy(keys));
        }
    }

    private void delete(String using, String condition, String leaving) {
        if (change.keepsRows()) {
            partitions = TouchedPartitions.together(partitions, change.touchedBy(leaving));
            rows += writer.rows().deleteMatching(change.table(), using, condition);
        }
    }

    private String selectedBy(String condition) {
        return writer.nameOf(change.table()) + " t WHERE (" + condition + "\n)";
    }

    /** A condition on a column that the files lack can only be tested once their rows are in the table. */
    private void refuseOutside(StagedRows chosen, String condition) {
        Names<String> words = Names.of(
                SqlText.tokensOf(condition).stream().map(Names::fold).distinct().toList());
        Layout layout = change.layout();
        if (layout.columns().stream()
                .allMatch(column -> layout.filled().contains(column)
                        || words.find(column.name()).isEmpty())) {
            String outside = "SELECT %s, %s FROM (%s) t WHERE CASE WHEN (%s\n) THEN 0 ELSE 1 END = 1 ORDER BY 1, 2"
                    .formatted(
                            writer.quote(Source.FILE),
                            writer.quote(Source.ROW),
                            chosen.converted(Source.FILE, Source.ROW),
                            condition);
            List<String> first;
            try {
                first = writer.sql()
                        .query(
                                writer.session().dialect().limited(outside, 1),
                                row -> "Row " + row.getLong(2) + " of " + new File(paths.get(row.getInt(1))).getName());
            } catch (LoadproofException e) {
                throw e.isOutage() ? e : e.andThat("--replace-where is the warehouse's SQL over the table's columns.");
            }
            if (!first.isEmpty()) {
                throw outside(first.get(0) + " lies");
            }
        }
    }

    private static LoadproofException outside(String subject) {
        return LoadproofException.invalid(
                subject
                        + " outside --replace-where, so loading it again would double it. Widen the condition, or load such rows separately.");
    }

    /** What the whole change came to, once the load's rows have been written. */
    TableChange.Outcome addedTo(TableChange.Outcome written) {
        if (replaceWhere != null
                && writer.sql().count(selectedBy(replaceWhere)) < written.rowsToProve()
                && !writer.sql().isDryRun()) {
            throw outside("As the table holds it, some row of the files lies");
        }
        return new TableChange.Outcome(
                written.inserted(),
                written.updated(),
                written.deleted() + rows,
                written.rowsToProve(),
                TouchedPartitions.together(partitions, written.partitions()));
    }

    /** How many of each file's rows deleted their key from the table. */
    List<Long> deletesByFile() {
        return deletesByFile;
    }

    /** For the proof to check; null if the load is of neither kind. */
    LedgerEntry.@Nullable Vacated vacated() {
        return replaceWhere == null && change.options().deleteWhen() == null
                ? null
                : new LedgerEntry.Vacated(
                        change.newest().key().stream().map(Column::name).toList(), replaceWhere);
    }

    /** A delete that has lost its time on the way would be passed over without a word. */
    Optional<String> warningOn(StagedRows stage) {
        List<Column> orderBy = change.newest().orderBy();
        long undated = change.options().deleteWhen() == null || orderBy.isEmpty()
                ? 0
                : writer.sql()
                        .count("(" + stage.deletes().converted() + ") d WHERE "
                                + writer.quote(orderBy.get(0).name()) + " IS NULL");
        return Optional.of(undated)
                .filter(count -> count > 0)
                .map(count -> "\"" + orderBy.get(0).name() + "\" is empty in " + count
                        + " of the deletes, which therefore lose to any row that has a value there.");
    }
}

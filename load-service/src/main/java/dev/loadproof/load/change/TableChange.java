package dev.loadproof.load.change;

import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.load.Incoming;
import dev.loadproof.warehouse.load.Refusal;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes staged rows into the table, and counts what became of each file's rows. */
record TableChange(
        Writer writer, LoadOptions options, Layout layout, TableReference table, Config config, long rowsInTable) {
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

    boolean keepsRows() {
        return !options.fullRefresh() && rowsInTable > 0;
    }

    NewestRows newest() {
        return new NewestRows(
                writer,
                layout,
                table,
                layout.filledNamed(options.key(), "--key"),
                layout.filledNamed(options.orderBy(), "--order-by"));
    }

    /** The rows that should end up in the table, in {@code kept}, which the proof will read. The stage may be it already. */
    StagedRows choose(StagedRows stage, TableReference kept, boolean numbered, MixedColumns mixed) {
        if (!options.byKey()) {
            return stage.table().equals(kept) ? stage : stage.moveTo(kept, numbered, null, false);
        }
        NewestRows newest = newest();
        writer.staging().expectJoins(stage.table());
        String inTable = "SELECT * FROM " + writer.nameOf(table);
        new Misorders(writer, newest, stage)
                .refuseNumbersAsText(!keepsRows() ? null : options.merges() ? replacedBy(stage.converted()) : inTable);
        StagedRows winners = stage.moveTo(kept, true, newest.fates(stage, keepsRows()), options.deleteWhen() != null);
        if (options.merges()) {
            mixed.refuseErasing(winners, newest, List.of(stage.converted(), inTable));
        }
        return winners;
    }

    /** Finds rows that the table would refuse, once those have gone that the load removes in any case. */
    List<Refusal> refusedAmong(StagedRows rows, TableRules rules, int most) {
        if (layout.replacesTable()) {
            writer.tables().recreate(table, layout.columns(), layout.primaryKey(), fresh -> {});
        } else if (options.fullRefresh()) {
            writer.rows().replaceRows(table, layout.written(), rows.toWrite() + " WHERE 1 = 0");
        }
        String sameKey = options.byKey() ? newest().sameKey() : null;

        Consumer<String> writing = part -> {
            if (options.merges()) {
                merge(part);
                return;
            } else if (sameKey != null) {
                writer.rows().deleteMatching(table, part, sameKey);
            }
            writer.rows().insert(table, layout.written(), part);
        };
        return rules.refusedAmong(
                new Incoming(
                        rows.table(),
                        layout.written(),
                        rows.converted(Source.FILE, Source.ROW),
                        sameKey,
                        options.merges(),
                        writing),
                most);
    }

    /** Finds rows whose value for a generated column is not the one that the table would compute. */
    List<Refusal> miscomputed(StagedRows rows, int most) {
        return layout.generated().entrySet().stream()
                .flatMap(column -> miscomputed(rows, column.getKey(), column.getValue(), most).stream())
                .toList();
    }

    /** An expression over a column that the files lack is left to the proof. */
    private List<Refusal> miscomputed(StagedRows rows, Column column, String expression, int most) {
        if (layout.columns().stream()
                .anyMatch(input -> !layout.filled().contains(input)
                        && Pattern.compile("(?<!\\w)" + Pattern.quote(input.name()) + "(?!\\w)")
                                .matcher(expression)
                                .find())) {
            return List.of();
        }
        ValueSql values = writer.values();
        String differs = values.different(
                values.comparable(writer.quote(column.name()), column.type()),
                values.comparable("CAST((" + expression + ") AS " + column.type() + ")", column.type()));
        return writer.sql()
                .query(
                        writer.session()
                                .dialect()
                                .limited(
                                        "SELECT %s, %s FROM (%s) s WHERE %s ORDER BY 1, 2"
                                                .formatted(
                                                        writer.quote(Source.FILE),
                                                        writer.quote(Source.ROW),
                                                        rows.converted(Source.FILE, Source.ROW),
                                                        differs),
                                        most),
                        Refusal.because("has another value for \"" + column.name() + "\" than the table computes"));
    }

    /** {@code good} is how many rows of each file were staged, and {@code rows} are those {@link #choose chosen}. */
    Outcome apply(StagedRows rows, List<Long> good) {
        List<Long> none = Collections.nCopies(good.size(), 0L);
        long stagedRows = good.stream().reduce(0L, Long::sum);
        long deleted = options.fullRefresh() ? rowsInTable : 0;
        if (!options.byKey()) {
            add(rows);
            return new Outcome(
                    good, none, deleted, stagedRows, options.fullRefresh() ? null : touchedBy(rows.converted()));
        }

        String changing = rows.converted()
                + (options.merges() ? " WHERE " + writer.quote(StagedRows.FATE) + " <> " + NewestRows.SAME : "");
        if (options.merges()) {
            List<Long> inserted = new ArrayList<>(none);
            List<Long> updated = new ArrayList<>(none);
            long rowsToProve = countFates(rows, inserted, updated);
            Outcome outcome =
                    new Outcome(inserted, updated, deleted, rowsToProve, touchedBy(changing, replacedBy(changing)));
            merge(changing);
            return outcome;
        }
        long rowsToProve = writer.sql().count(rows.from());
        long repeats = keepsRows() ? newest().deleteRepeats() : 0;
        List<@Nullable String> touched = repeats > 0 || !keepsRows() ? null : touchedBy(changing, replacedBy(changing));
        long matching = keepsRows() ? writer.rows().deleteMatching(table, changing, newest().sameKey()) : 0;
        add(rows);
        return new Outcome(good, none, deleted + stagedRows - rowsToProve + repeats + matching, rowsToProve, touched);
    }

    private void merge(String query) {
        writer.rows().merge(table, layout.written(), query, newest().sameKey(), newest().updatedColumns());
    }

    String replacedBy(String query) {
        return "SELECT t.* FROM " + writer.nameOf(table) + " t JOIN (" + query + ") s ON " + newest().sameKey();
    }

    @Nullable
    List<@Nullable String> touchedBy(String... queries) {
        return TouchedPartitions.in(List.of(queries), writer, layout, table, config);
    }

    private void add(StagedRows rows) {
        if (layout.replacesTable()) {
            writer.tables().recreate(table, layout.columns(), layout.primaryKey(), fresh -> {
                layout.syncTags(fresh);
                writer.rows().insert(fresh, layout.written(), rows.toWrite());
            });
        } else if (options.fullRefresh()) {
            writer.rows().replaceRows(table, layout.written(), rows.toWrite());
        } else {
            writer.rows().insert(table, layout.written(), rows.toWrite());
        }
    }

    /** Returns how many rows there are of all fates. */
    private long countFates(StagedRows rows, List<Long> inserted, List<Long> updated) {
        record Count(int file, int fate, long rows) {}
        String sql = "SELECT " + writer.quote(Source.FILE) + ", " + writer.quote(StagedRows.FATE) + ", count(*) FROM "
                + rows.from() + " GROUP BY 1, 2";
        List<Count> counts = writer.sql().query(sql, row -> new Count(row.getInt(1), row.getInt(2), row.getLong(3)));
        for (Count count : counts) {
            if (count.fate != NewestRows.SAME) {
                (count.fate == NewestRows.NEW ? inserted : updated).set(count.file, count.rows);
            }
        }
        return counts.stream().mapToLong(Count::rows).sum();
    }
}

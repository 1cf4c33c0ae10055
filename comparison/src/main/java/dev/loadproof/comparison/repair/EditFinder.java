package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.diff.KeyFinder;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Operand;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds every row that differs, and what would put it right. Unlike the diff, it keeps what a write needs: the source's
 * values in full, and a digest by which the target can find its row again.
 */
final class EditFinder {
    private final TargetTable target;
    private final PreparedComparison comparison;
    private final List<ColumnPair> hashed;
    private final RuleEvaluator rules;
    private final List<@Nullable String> noValues;
    private final Key key;
    private final boolean acceptsChanges;

    private @Nullable Surplus firstHalf;
    private List<@Nullable String> group = List.of();
    private long leftInGroup;

    /**
     * Identical rows of the side that has more rows with their compared values.
     *
     * @param twinsDiffer whether the target's rows with those values are not all identical
     */
    private record Surplus(
            Role side,
            List<@Nullable String> values,
            List<@Nullable String> texts,
            @Nullable String digest,
            long copies,
            long inSource,
            long inTarget,
            long keyInSource,
            long keyInTarget,
            @Nullable String twin,
            boolean twinsDiffer) {}

    private EditFinder(TargetTable target, ReadTransactions reads) {
        this.target = target;
        comparison = target.comparison;
        hashed = comparison.hashed();
        rules = new RuleEvaluator(comparison);
        noValues = Collections.nCopies(target.columns.size(), null);
        Key compared = comparison.givenKey().orElseGet(() -> KeyFinder.infer(comparison, reads, rules));
        acceptsChanges = !compared.columns().isEmpty();
        // Without a key a changed row is a delete and an insert, which the rows that refer to it would not survive.
        key = acceptsChanges
                ? compared
                : new Key(
                        target.plainColumns(comparison.target().relation().primaryKey()).orElse(List.of()).stream()
                                .map(RepairedColumn::compared)
                                .toList(),
                        UsedKey.Origin.PRIMARY_KEY);
    }

    static void fill(Edits edits, QueryContext context, long expectedRows, Warehouse scratch) {
        TargetTable target = edits.target;
        try (Session work = scratch.write(context)) {
            EditFinder finder;
            try (ReadTransactions reads = new ReadTransactions(context, target.comparison.sides())) {
                finder = new EditFinder(target, reads);
                finder.fetch(reads, expectedRows, work);
            }
            edits.fill(
                    finder.key.columns().stream()
                            .map(column -> target.columns.get(finder.hashed.indexOf(column)))
                            .toList(),
                    finder.acceptsChanges,
                    sink -> finder.cancel(work, sink));
        }
    }

    /** A fetched row has its canonical values, then the texts to write or the digest. */
    private int width() {
        return hashed.size() + target.columns.size() + 1;
    }

    private void fetch(ReadTransactions reads, long expectedRows, Session work) {
        Buckets buckets = new Buckets(comparison, reads, key, expectedRows);
        List<Integer> differing = buckets.differing();
        try (SpillTable spill = work.engine().spillTable(work, width())) {
            reads.onEach(differing.isEmpty() ? List.of() : comparison.sides(), side -> {
                Predicate<@Nullable String[]> isWanted = buckets.holding(differing);
                read(reads.of(side), side, buckets.from(side, differing), row -> {
                    if (isWanted.test(row)) {
                        spill.add(side.role().index(), row);
                    }
                });
            });
        }
    }

    private void read(Session session, Side side, String from, Consumer<@Nullable String[]> handler) {
        ValueSql sql = side.dialect().values();
        List<Operand> operands = side.operands(hashed);
        List<Integer> written = target.columns.stream()
                .map(column -> hashed.indexOf(column.written()))
                .toList();
        Stream<String> more = side.role() == Role.TARGET
                ? Stream.of(target.rowDigest())
                : target.columns.stream().flatMap(column -> Stream.ofNullable(column.ownText()));
        String select =
                Stream.concat(operands.stream().map(sql::toTextSql), more).collect(joining(", "));
        session.stream("SELECT " + select + " FROM " + from, row -> {
            @Nullable String[] spelled = new String[operands.size()];
            @Nullable String[] cells = new String[width()];
            int next = 1;
            for (int i = 0; i < spelled.length; i++) {
                String text = sql.read(row, next++, operands.get(i));
                spelled[i] = text;
                cells[i] = text == null ? null : operands.get(i).domain().canonical(text);
            }
            if (side.role() == Role.TARGET) {
                cells[cells.length - 1] = row.getString(next);
            } else {
                for (RepairedColumn column : target.columns) {
                    String text = spelled[written.get(column.position())];
                    cells[spelled.length + column.position()] = column.ownText() != null
                            ? row.getString(next++)
                            : text == null ? null : column.textOf(text);
                }
            }
            session.noteRow(cells);
            handler.accept(cells);
        });
    }

    private void cancel(Session work, Consumer<Edit> sink) {
        String values =
                IntStream.range(0, target.columns.size()).mapToObj(i -> "c" + i).collect(joining(", "));
        List<String> keys = key.columns().stream()
                .map(column -> "c" + hashed.indexOf(column))
                .toList();
        String sql = """
                SELECT * FROM (
                  SELECT copies, sum((1 - side) * copies) OVER same AS in_source, sum(side * copies) OVER same AS in_target,
                    sum((1 - side) * copies) OVER keyed, sum(side * copies) OVER keyed, min(%1$s) OVER same, max(%1$s) OVER same, * EXCLUDE (copies)
                  FROM (SELECT count(*) AS copies, * FROM %2$s GROUP BY ALL)
                  WINDOW same AS (PARTITION BY %3$s), keyed AS (PARTITION BY %4$s))
                WHERE CASE side WHEN 0 THEN in_source > in_target ELSE in_target > in_source END
                ORDER BY %5$s%3$s, %1$s""".formatted(
                        "c" + (width() - 1),
                        SpillTable.NAME,
                        values,
                        keys.isEmpty() ? values : String.join(", ", keys),
                        keys.stream()
                                .map(name -> "length(" + name + "), " + name + ", ")
                                .collect(joining()));
        work.stream(sql, row -> {
            List<@Nullable String> cells = Arrays.asList(Edits.textsOf(row, 9, width(), work));
            String twin = row.getString(6);
            take(
                    new Surplus(
                            row.getInt(8) == Role.SOURCE.index() ? Role.SOURCE : Role.TARGET,
                            cells.subList(0, hashed.size()),
                            cells.subList(hashed.size(), width() - 1),
                            cells.get(width() - 1),
                            row.getLong(1),
                            row.getLong(2),
                            row.getLong(3),
                            row.getLong(4),
                            row.getLong(5),
                            twin,
                            !Objects.equals(twin, row.getString(7))),
                    sink);
        });
    }

    private void take(Surplus row, Consumer<Edit> sink) {
        if (row.keyInSource != 1 || row.keyInTarget != 1) {
            takeCopies(row, sink);
        } else if (firstHalf == null) {
            firstHalf = row;
        } else {
            update(row.side == Role.SOURCE ? row : firstHalf, row.side == Role.SOURCE ? firstHalf : row)
                    .ifPresent(sink);
            firstHalf = null;
        }
    }

    private void takeCopies(Surplus row, Consumer<Edit> sink) {
        int width = target.columns.size();
        if (!group.equals(compared(row))) {
            group = compared(row);
            leftInGroup = Math.abs(row.inSource - row.inTarget);
        }
        if (row.side == Role.SOURCE && row.twinsDiffer) {
            throw target.refusal(
                    "a row lacks copies, and those that it has are equal but spelled differently. Name a key that tells them apart");
        }
        String all = String.valueOf(Edit.CHANGED).repeat(width);
        String twin = row.twin == null && row.keyInTarget > 0 ? "" : row.twin;
        for (long copy = row.copies; copy > 0 && leftInGroup > 0; copy--, leftInGroup--) {
            sink.accept(
                    row.side == Role.SOURCE
                            ? new Edit(
                                    Edit.Action.INSERT, twin, row.inTarget, 0, all, noValues, written(row), row.texts)
                            : new Edit(
                                    Edit.Action.DELETE,
                                    row.digest,
                                    row.copies,
                                    copy,
                                    all,
                                    compared(row),
                                    noValues,
                                    noValues));
        }
    }

    private Optional<Edit> update(Surplus source, Surplus stale) {
        List<Integer> unexcused = rules.unexcused(source.values, stale.values, 1);
        StringBuilder changes = new StringBuilder();
        for (int i = 0; i < target.columns.size(); i++) {
            changes.append(
                    Objects.equals(source.values.get(i), stale.values.get(i))
                            ? Edit.SAME
                            : acceptsChanges && !unexcused.contains(i) ? Edit.ACCEPTED : Edit.CHANGED);
        }
        return Optional.of(new Edit(
                        Edit.Action.UPDATE,
                        stale.digest,
                        1,
                        1,
                        changes.toString(),
                        compared(stale),
                        written(source),
                        source.texts))
                .filter(edit -> edit.changes().indexOf(Edit.CHANGED) >= 0);
    }

    private List<@Nullable String> compared(Surplus row) {
        return row.values.subList(0, target.columns.size());
    }

    private List<@Nullable String> written(Surplus row) {
        return target.columns.stream()
                .<@Nullable String>map(column -> row.values.get(
                        column.written().equals(column.compared())
                                ? column.position()
                                : hashed.indexOf(column.written())))
                .toList();
    }
}

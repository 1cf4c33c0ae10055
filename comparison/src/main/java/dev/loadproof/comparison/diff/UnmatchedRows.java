package dev.loadproof.comparison.diff;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Domain;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cancels identical rows one for one and streams what is left, in key order. It counts copies, since EXCEPT cannot see duplicates. */
final class UnmatchedRows {

    /** So few rows are quicker to fetch than to group and sort in SQL. */
    private static final long FEW_ROWS = 10_000;

    private final PreparedComparison comparison;
    private final List<ColumnPair> columns;
    private final List<Integer> key;
    private final boolean ignoresOtherRows;
    /** With {@code ignoresOtherRows}, target rows that have nothing to do with the source are not streamed. */
    UnmatchedRows(PreparedComparison comparison, Key key, boolean ignoresOtherRows) {
        this.comparison = comparison;
        this.columns = comparison.hashed();
        this.key = key.columns().stream().map(columns::indexOf).toList();
        this.ignoresOtherRows = ignoresOtherRows;
    }

    void forEach(
            ReadTransactions reads,
            Buckets buckets,
            List<Integer> differing,
            Warehouse scratch,
            Consumer<UnmatchedRow> handler) {
        if (comparison.isInOneWarehouse()
                && comparison.hashing().isInSql()
                && buckets.rowsIn(differing) > FEW_ROWS
                && columns.size() <= comparison.source().dialect().mostGroupedColumns()
                && columns.stream().allMatch(column -> column.domain().hasOneSpelling())) {
            cancel(
                    reads.of(comparison.source()),
                    comparison.sides().stream()
                            .map(side -> select(side, buckets.from(side, differing)))
                            .collect(joining(" UNION ALL ", "(", ")")),
                    handler);
            return;
        }
        try (FetchedRows rows = new FetchedRows(columns.size(), () -> scratch.write(reads.context()))) {
            reads.onEach(
                    comparison.sides(),
                    side -> buckets.read(reads.of(side), side, differing, row -> rows.add(side.role(), row)));
            rows.spilled()
                    .ifPresentOrElse(
                            session -> cancel(session, SpillTable.NAME, handler), () -> cancel(rows.copies(), handler));
        }
    }

    private String select(Side side, String from) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> ", " + side.toTextSql(columns.get(i)) + " AS c" + i)
                .collect(joining("", "SELECT " + side.role().index() + " AS side", " FROM " + from));
    }

    private void cancel(Session session, String bothSides, Consumer<UnmatchedRow> handler) {
        List<String> all =
                IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
        String listed = all.stream().map(name -> ", " + name).collect(joining());
        String perKey = key.isEmpty()
                ? "%s"
                : key.stream().map(all::get).collect(joining(", ", "sum(%s) OVER (PARTITION BY ", ")"));
        // Shorter digits first puts 9 before 10.
        String order = Stream.concat(
                        sortedBy().stream().map(i -> (isNumberInKey(i) ? "length(c" + i + "), c" : "c") + i),
                        Stream.of("in_target"))
                .collect(joining(", "));
        String sql = """
  SELECT * FROM (
    SELECT in_source, in_target, %s AS key_in_source, %s AS key_in_target%s
    FROM (SELECT sum(1 - side) AS in_source, sum(side) AS in_target%3$s FROM %s AS sides%s) AS copies
  ) AS keyed
  WHERE in_source <> in_target%s
  ORDER BY %s""".formatted(
                        perKey.formatted("in_source"),
                        perKey.formatted("in_target"),
                        listed,
                        bothSides,
                        all.isEmpty() ? "" : " GROUP BY " + String.join(", ", all),
                        ignoresOtherRows ? " AND (in_source > 0 OR (key_in_source = 1 AND key_in_target = 1))" : "",
                        order);
        List<Domain> domains = columns.stream().map(ColumnPair::domain).toList();
        session.stream(sql, row -> {
            @Nullable String[] values = new String[domains.size()];
            for (int i = 0; i < values.length; i++) {
                String spelled = row.getString(5 + i);
                values[i] = spelled == null ? null : domains.get(i).canonical(spelled);
            }
            session.noteRow(values);
            handler.accept(new UnmatchedRow(
                    Arrays.asList(values), row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4)));
        });
    }
    /** The same as the statement above, for rows that fit in memory. */
    void cancel(Map<List<@Nullable String>, long[]> copies, Consumer<UnmatchedRow> handler) {
        Map<List<@Nullable String>, long[]> perKey = new HashMap<>();
        UnaryOperator<List<@Nullable String>> keyOf =
                row -> key.isEmpty() ? row : key.stream().map(row::get).toList();
        copies.forEach((row, count) -> {
            if (count[0] != count[1]) {
                perKey.put(keyOf.apply(row), new long[2]);
            }
        });
        copies.forEach((row, count) -> {
            long[] total = perKey.get(keyOf.apply(row));
            if (total != null) {
                total[0] += count[0];
                total[1] += count[1];
            }
        });
        List<Integer> sortedBy = sortedBy();
        copies.entrySet().stream()
                .filter(row -> row.getValue()[0] != row.getValue()[1])
                .map(row -> {
                    long[] total = requireNonNull(perKey.get(keyOf.apply(row.getKey())));
                    return new UnmatchedRow(row.getKey(), row.getValue()[0], row.getValue()[1], total[0], total[1]);
                })
                .filter(row -> !ignoresOtherRows || row.inSource() > 0 || row.isHalfOfAChange())
                .sorted((one, other) -> compare(one, other, sortedBy))
                .forEachOrdered(handler);
    }

    private int compare(UnmatchedRow one, UnmatchedRow other, List<Integer> sortedBy) {
        for (int i : sortedBy) {
            String left = one.values().get(i);
            String right = other.values().get(i);
            int order = left == null || right == null
                    ? Boolean.compare(left == null, right == null)
                    : isNumberInKey(i) && left.length() != right.length()
                            ? left.length() - right.length()
                            : left.compareTo(right);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
    /** A key's rows are adjacent, as are rows that differ only before they are normalized. */
    private List<Integer> sortedBy() {
        return Stream.concat(key.stream(), IntStream.range(0, columns.size()).boxed())
                .distinct()
                .toList();
    }

    private boolean isNumberInKey(int position) {
        return key.contains(position) && columns.get(position).domain() == Domain.NUMBER;
    }
}

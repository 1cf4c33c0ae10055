package dev.loadproof.comparison.diff;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Hashing;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.RowReader;
import dev.loadproof.comparison.Side;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tables in two warehouses that have the same keys, each once, and differ all over: a column was rounded or shifted on
 * the way. The engines prove the other columns equal, and only the changed ones are read out, side by side in key order.
 *
 * @param read the key, then the columns that are not known to be equal
 */
record WholesaleChange(PreparedComparison comparison, Key key, List<ColumnPair> read, long rows) {
    /** One key in so many is hashed column by column, to guess which columns have changed. */
    private static final int SAMPLED = 61;

    /** Empty if the tables are not of that kind. */
    static Optional<WholesaleChange> find(PreparedComparison comparison, ReadTransactions reads, Key key) {
        if (comparison.isInOneWarehouse()
                || !comparison.hashing().isInSql()
                || key.columns().isEmpty()
                || !key.columns().stream().allMatch(column -> sortsAlike(column, comparison.hashing()))
                || comparison.sides().stream()
                        .anyMatch(side ->
                                comparison.hashed().size() > side.dialect().mostGroupedColumns())) {
            return Optional.empty();
        }
        List<ColumnPair> values = comparison.hashed().stream()
                .filter(column -> !key.columns().contains(column))
                .toList();
        Totals sample = Totals.of(
                comparison.where(side -> comparison.hashing().bucket(side, key.columns(), SAMPLED) + " = 0"),
                reads,
                key,
                values.stream().map(List::of).toList());
        if (!sample.keysAgree()) {
            return Optional.empty();
        }
        List<ColumnPair> unchanged = IntStream.range(0, values.size())
                .filter(sample::agree)
                .mapToObj(values::get)
                .toList();
        Totals whole = Totals.of(comparison, reads, key, List.of(unchanged));
        if (!whole.keysAgree() || distinctKeys(comparison, reads, key) != whole.rows()) {
            return Optional.empty();
        }
        Stream<ColumnPair> unproven = values.stream().filter(column -> !whole.agree(0) || !unchanged.contains(column));
        return Optional.of(new WholesaleChange(
                comparison, key, Stream.concat(key.columns().stream(), unproven).toList(), whole.rows()));
    }

    /** Engines print floats differently, and only a native or shared hash says that their texts have one encoding. */
    private static boolean sortsAlike(ColumnPair column, Hashing hashing) {
        return isInteger(column)
                || (column.domain().hasOneSpelling()
                        && column.domain() != Domain.DOUBLE
                        && column.domain() != Domain.REAL
                        && (hashing.strategy() == TableOption.Strategy.NATIVE
                                || !hashing.shared().isEmpty()));
    }

    private static boolean isInteger(ColumnPair column) {
        return column.source().type().kind() == Kind.INTEGER
                && column.target().type().kind() == Kind.INTEGER;
    }

    private static String sortedValue(Side side, ColumnPair column) {
        return isInteger(column) ? side.operand(column).sql() : side.toTextSql(column);
    }

    /** Both sides have the same keys, so the quicker one counts them. */
    private static long distinctKeys(PreparedComparison comparison, ReadTransactions reads, Key key) {
        Side side =
                comparison.source().hashes().orElseThrow().readsWholeRows() ? comparison.target() : comparison.source();
        return reads.of(side)
                .count(IntStream.range(0, key.columns().size())
                        .mapToObj(i -> sortedValue(side, key.columns().get(i)) + " AS c" + i)
                        .collect(joining(", ", "(SELECT DISTINCT ", " FROM " + side.rows() + ") AS distinct_keys")));
    }

    /** Hands over both halves of each changed row. They hold NULL in the columns that were not read. */
    void forEach(ReadTransactions reads, Consumer<UnmatchedRow> handler) {
        int[] positions = read.stream().mapToInt(comparison.hashed()::indexOf).toArray();
        int width = comparison.hashed().size();
        int keyWidth = key.columns().size();
        RowsInStep.pair(
                reads,
                comparison,
                (side, rowHandler) ->
                        new RowReader(side, read).forEachPacked(reads.of(side), inKeyOrder(side), rowHandler),
                (source, target) -> {
                    if (source == null || target == null || !Arrays.equals(source, 0, keyWidth, target, 0, keyWidth)) {
                        throw DiffAccumulator.rowsHaveChanged();
                    }
                    if (!Arrays.equals(source, target)) {
                        handler.accept(new UnmatchedRow(spread(source, positions, width), 1, 0, 1, 1));
                        handler.accept(new UnmatchedRow(spread(target, positions, width), 0, 1, 1, 1));
                    }
                });
    }

    private String inKeyOrder(Side side) {
        return key.columns().stream()
                .map(column -> side.dialect().values().ascendingNullsLast(sortedValue(side, column)))
                .collect(joining(", ", side.rows() + " ORDER BY ", ""));
    }

    private static List<@Nullable String> spread(@Nullable String[] values, int[] positions, int width) {
        @Nullable String[] row = new String[width];
        for (int i = 0; i < positions.length; i++) {
            row[positions[i]] = values[i];
        }
        return Arrays.asList(row);
    }

    /** Each side's row count, the hash of its keys, and the hash of each group of columns together with the key. */
    private record Totals(List<String> source, List<String> target) {
        private static final int OF_KEYS = 2;

        static Totals of(
                PreparedComparison comparison, ReadTransactions reads, Key key, List<List<ColumnPair>> groups) {
            List<List<String>> sides = List.of(new ArrayList<>(), new ArrayList<>());
            reads.onEach(
                    comparison.sides(),
                    side -> reads.of(side)
                            .forEach(
                                    Stream.concat(Stream.of(List.<ColumnPair>of()), groups.stream())
                                            .map(group -> comparison
                                                    .hashing()
                                                    .total(
                                                            side,
                                                            Stream.concat(key.columns().stream(), group.stream())
                                                                    .toList()))
                                            .collect(joining(", ", "SELECT count(*), ", " FROM " + side.rows())),
                                    row -> {
                                        for (int i = 1; i <= OF_KEYS + groups.size(); i++) {
                                            sides.get(side.role().index()).add(row.getString(i));
                                        }
                                    }));
            return new Totals(sides.get(0), sides.get(1));
        }

        long rows() {
            return Long.parseLong(source.get(0));
        }

        boolean keysAgree() {
            return source.subList(0, OF_KEYS).equals(target.subList(0, OF_KEYS));
        }

        boolean agree(int group) {
            return source.get(OF_KEYS + group).equals(target.get(OF_KEYS + group));
        }
    }
}

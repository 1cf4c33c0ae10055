package dev.loadproof.comparison;

import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * The lowest and the highest value of a whole-number key on both sides. Through an index, a part of that range is read
 * without a scan of the table.
 */
public record KeyRange(ColumnPair column, long first, long last) {
    /** So many neighbouring keys of a large table share a bucket. */
    static final int BLOCK = 128;

    private static final int MOST_BLOCKS = 1000;

    /** The key's one column, if its values fit 64 bits and may be shown: they travel in bucket numbers and in SQL. */
    static Optional<ColumnPair> wholeNumberIn(List<ColumnPair> key, PreparedComparison comparison) {
        return key.stream()
                .filter(column -> key.size() == 1 && comparison.disclosure().shows(column.name()))
                .filter(column ->
                        isWord(column.source().type()) && isWord(column.target().type()))
                .findFirst();
    }

    private static boolean isWord(ColumnType type) {
        return type.kind() == Kind.INTEGER && type.isBounded() && type.size() <= Long.SIZE;
    }

    /** Whether a side is slow to scan, and every such side has an index on the key. */
    public static boolean isIndexed(PreparedComparison comparison, Key key) {
        List<Side> slow =
                comparison.sides().stream().filter(KeyRange::needsIndex).toList();
        return comparison.hashing().isInSql()
                && !slow.isEmpty()
                && wholeNumberIn(key.columns(), comparison)
                        .filter(column -> column.normalize() == null)
                        .filter(column -> slow.stream()
                                .allMatch(side -> side.relation()
                                                .primaryKey()
                                                .indexOf(column.on(side.role()).name())
                                        == 0))
                        .isPresent();
    }

    private static boolean needsIndex(Side side) {
        return side.hashes().filter(HashSql::readsWholeRows).isPresent();
    }

    /** Empty without an index, and unless the keys lie between 0 and 2^62, where arithmetic on them cannot overflow. */
    public static Optional<KeyRange> of(PreparedComparison comparison, ReadTransactions reads, Key key) {
        if (!isIndexed(comparison, key)) {
            return Optional.empty();
        }
        ColumnPair column = key.columns().get(0);
        NavigableSet<BigDecimal> ends = new ConcurrentSkipListSet<>();
        // Without the filter, which would keep the engine from reading just the ends of the index.
        reads.union(
                comparison.sides(),
                (side, slot) -> "SELECT min(%1$s), max(%1$s) FROM %2$s t"
                        .formatted(side.valueOf(column), side.relation().from()),
                row -> Stream.of(row.getString(1), row.getString(2))
                        .filter(Objects::nonNull)
                        .map(BigDecimal::new)
                        .forEach(ends::add));
        return ends.isEmpty() || ends.first().signum() < 0 || ends.last().compareTo(BigDecimal.valueOf(1L << 62)) > 0
                ? Optional.empty()
                : Optional.of(new KeyRange(
                        column, ends.first().longValueExact(), ends.last().longValueExact()));
    }

    /** The comparison of the last of so many equal parts of the range. */
    public PreparedComparison lastPartOf(PreparedComparison comparison, int parts) {
        long from = (last - (last - first) / parts) / BLOCK * BLOCK;
        return comparison.where(side -> side.valueOf(column) + " >= " + from);
    }

    /** A condition that all rows of those buckets meet; empty if it would be long, or of no use on that side. */
    Optional<String> around(Side side, List<Integer> buckets, int bucketCount) {
        long firstBlock = first / BLOCK;
        long blocksPerBucket = (last / BLOCK - firstBlock) / bucketCount + 1;
        if (!needsIndex(side) || blocksPerBucket > MOST_BLOCKS / Math.max(1, buckets.size())) {
            return Optional.empty();
        }
        String key = side.valueOf(column);
        StringJoiner ranges = new StringJoiner(" OR ", "(", ")").add(key + " IS NULL");
        BitSet wanted = new BitSet();
        buckets.forEach(wanted::set);
        for (long start = firstBlock * BLOCK; start <= last; start += BLOCK) {
            if (wanted.get((int) (start % bucketCount))) {
                ranges.add(key + " BETWEEN " + start + " AND " + (start + BLOCK - 1));
            }
        }
        return Optional.of(ranges.toString());
    }
}

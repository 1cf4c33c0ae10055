package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Both sides' fingerprints, split by a hash of the key, so that only the buckets that differ need to be read. Never by key range: collations disagree about those. */
public final class Buckets {
    private static final long SMALL_TABLE = 100;
    private static final int ROWS_PER_BUCKET = 32;
    private static final int MOST_BUCKETS = 32_768;
    private static final int MOST_LISTED = 4096;
    private final Comparison comparison;
    private final List<ColumnPair> by;
    private final int count;
    private final List<Map<Integer, Fingerprint>> sides = List.of(new HashMap<>(), new HashMap<>());
    /** With no key and no expected rows there is one bucket, which is the plain fingerprint. */
    public Buckets(Comparison comparison, Snapshot snapshot, Key key, long expectedRows) {
        this.comparison = comparison;
        // Equal values that are spelled differently would part ways, and a key's rows must stay together.
        by = (key.columns().isEmpty() ? comparison.columns() : key.columns())
                .stream()
                        .filter(column -> !comparison.hashing().isInSql()
                                || column.domain().hasOneSpelling())
                        .toList();
        count = by.isEmpty() || expectedRows <= SMALL_TABLE
                ? 1
                : (int) Math.min(MOST_BUCKETS, expectedRows / ROWS_PER_BUCKET);
        if (comparison.hashing().isInSql()) {
            snapshot.union(
                    comparison.sides(),
                    (side, slot) -> select(side, slot),
                    row -> sides.get(row.getInt(1)).put(row.getInt(2), Fingerprint.read(row, 3)));
        } else {
            snapshot.onEach(comparison.sides(), side -> stream(side, snapshot.of(side)));
        }
    }

    private String select(Side side, int slot) {
        return "SELECT " + slot + ", "
                + (count == 1 ? "0" : comparison.hashing().bucket(side, by, count)) + ", "
                + Fingerprint.sql(comparison, side) + " FROM " + side.rows() + (count == 1 ? "" : " GROUP BY 2");
    }

    private void stream(Side side, Session session) {
        List<ColumnPair> columns = comparison.hashed();
        RowHasher ofRow = new RowHasher(columns, columns);
        RowHasher ofKey = new RowHasher(columns, by);
        long[] rows = new long[count];
        long[] sums = new long[count];
        new RowReader(side, columns).forEach(session, side.rows(), row -> {
            int bucket = ofKey.bucket(row, count);
            rows[bucket]++;
            sums[bucket] += ofRow.hash(row);
        });
        for (int bucket = 0; bucket < count; bucket++) {
            sides.get(side.role().index()).put(bucket, new Fingerprint(rows[bucket], Long.toString(sums[bucket])));
        }
    }

    private Fingerprint at(Role role, int bucket) {
        return sides.get(role.index()).getOrDefault(bucket, Fingerprint.EMPTY);
    }

    public long rows(Role role) {
        return sides.get(role.index()).values().stream()
                .mapToLong(Fingerprint::rows)
                .sum();
    }

    public List<Integer> differing() {
        return IntStream.range(0, count)
                .filter(bucket -> !at(Role.SOURCE, bucket).equals(at(Role.TARGET, bucket)))
                .boxed()
                .toList();
    }
    /** How many rows the two sides have in those buckets. */
    public long rowsIn(List<Integer> buckets) {
        return buckets.stream()
                .mapToLong(bucket ->
                        at(Role.SOURCE, bucket).rows() + at(Role.TARGET, bucket).rows())
                .sum();
    }
    /** What stands after FROM to read at least those buckets; all the rows, when a list would not pay. */
    public String from(Side side, List<Integer> buckets) {
        if (!comparison.hashing().isInSql() || buckets.size() > Math.min(MOST_LISTED, count / 2)) {
            return side.rows();
        }
        return side.rows() + " WHERE " + comparison.hashing().bucket(side, by, count)
                + buckets.stream().map(String::valueOf).collect(joining(", ", " IN (", ")"));
    }
    /** Reads at least the rows of those buckets out of the warehouse. */
    public void read(Session session, Side side, List<Integer> buckets, Consumer<@Nullable String[]> handler) {
        BitSet wanted = new BitSet();
        buckets.forEach(wanted::set);
        RowHasher ofKey = new RowHasher(comparison.hashed(), by);
        boolean isFiltered = comparison.hashing().isInSql();
        new RowReader(side, comparison.hashed()).forEach(session, from(side, buckets), row -> {
            if (isFiltered || wanted.get(ofKey.bucket(row, count))) {
                handler.accept(row);
            }
        });
    }
}

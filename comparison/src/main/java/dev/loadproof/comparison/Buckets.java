package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Both sides' fingerprints, split by a hash of the key, so that only the buckets that differ need to be read. Never by
 * key range: collations disagree about those.
 */
public final class Buckets {
    private static final long SMALL_TABLE = 20_000;
    private static final int ROWS_PER_BUCKET = 128;
    private static final int MOST_BUCKETS = 65_536;
    private static final int MOST_LISTED = 4096;

    private final List<ColumnPair> by;
    private final int count;
    private final Map<Integer, Fingerprint> source;
    private final Map<Integer, Fingerprint> target;
    private final List<Integer> differing;

    public Buckets(Comparison comparison, Snapshot snapshot, Key key, long expectedRows) {
        // Equal values that are spelled differently would part ways, and a key's rows must stay together.
        by = (key.columns().isEmpty() ? comparison.columns() : key.columns())
                .stream().filter(column -> column.domain().hasOneSpelling()).toList();
        count = by.isEmpty() || expectedRows <= SMALL_TABLE
                ? 1
                : (int) Math.min(MOST_BUCKETS, expectedRows / ROWS_PER_BUCKET);
        source = read(comparison, comparison.source(), snapshot);
        target = read(comparison, comparison.target(), snapshot);
        differing = IntStream.range(0, count)
                .boxed()
                .filter(bucket -> !Objects.equals(source.get(bucket), target.get(bucket)))
                .toList();
    }

    private Map<Integer, Fingerprint> read(Comparison comparison, Side side, Snapshot snapshot) {
        String bucket = count == 1 ? "CAST(0 AS INTEGER)" : side.bucket(by, count);
        Map<Integer, Fingerprint> buckets = new HashMap<>();
        snapshot.of(side)
                .forEach(
                        "SELECT " + bucket + ", " + Fingerprint.sql(side, comparison.columns()) + " FROM " + side.rows()
                                + " GROUP BY 1",
                        row -> buckets.put(row.getInt(1), Fingerprint.read(row, 2)));
        return buckets;
    }

    public long rows(Role role) {
        return (role == Role.SOURCE ? source : target)
                .values().stream().mapToLong(Fingerprint::rows).sum();
    }

    public boolean allEqual() {
        return differing.isEmpty();
    }

    /** What stands after FROM to read the differing buckets; all the rows, when a list would not pay. */
    public String differingRows(Side side) {
        if (differing.size() > Math.min(MOST_LISTED, count / 2)) {
            return side.rows();
        }
        return side.rows() + " WHERE " + side.bucket(by, count)
                + differing.stream().map(String::valueOf).collect(joining(", ", " IN (", ")"));
    }
}

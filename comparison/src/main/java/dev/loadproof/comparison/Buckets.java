package dev.loadproof.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loadproof.model.BucketHint;
import dev.loadproof.model.Role;
import dev.loadproof.warehouse.Session;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Both sides' fingerprints, split by a hash of the key, so that only the buckets that differ need to be read. Never by key range: collations disagree about those. */
public final class Buckets {
    private static final long SMALL_TABLE = 100;
    private static final int ROWS_PER_BUCKET = 32;
    private static final int ROWS_PER_LARGE_BUCKET = 128;
    private static final int MANY_BUCKETS = 2048;
    private static final int MOST_BUCKETS = 32_768;
    private static final int MOST_LISTED = 4096;
    private final PreparedComparison comparison;
    private final List<ColumnPair> by;
    private final int count;
    private final List<Map<Integer, Fingerprint>> sides = List.of(new HashMap<>(), new HashMap<>());
    private final @Nullable BucketHint followed;
    private final @Nullable KeyRange range;

    /** With no key and no expected rows there is one bucket, which is the plain fingerprint. */
    public Buckets(PreparedComparison comparison, ReadTransactions reads, Key key, long expectedRows) {
        this(comparison, reads, key, countFor(expectedRows), null);
    }

    /**
     * The buckets as an earlier scan saw them. Only those that differed are read again: while they are as they were,
     * their rows are all the differences that the tables had then. Empty if they have changed.
     */
    public static Optional<Buckets> following(
            BucketHint hint, PreparedComparison comparison, ReadTransactions reads, Key key) {
        if (!comparison.hashing().isInSql() || hint.equals(BucketHint.MOST_DIFFER)) {
            return Optional.empty();
        }
        return Optional.of(new Buckets(comparison, reads, key, hint.buckets(), hint))
                .filter(buckets -> buckets.hint().equals(Optional.of(hint)));
    }

    /** A prime, since whole numbers go into buckets as they are, and keys often have a stride. */
    private static int countFor(long rows) {
        long wanted = Math.max(
                Math.min(MANY_BUCKETS, rows / ROWS_PER_BUCKET), Math.min(MOST_BUCKETS, rows / ROWS_PER_LARGE_BUCKET));
        return rows <= SMALL_TABLE
                ? 1
                : BigInteger.valueOf(wanted).nextProbablePrime().intValue();
    }

    private Buckets(
            PreparedComparison comparison, ReadTransactions reads, Key key, int wanted, @Nullable BucketHint followed) {
        this.comparison = comparison;
        this.followed = followed;
        // Equal values that are spelled differently would part ways, and a key's rows must stay together.
        by = (key.columns().isEmpty() ? comparison.columns() : key.columns())
                .stream()
                        .filter(column -> !comparison.hashing().isInSql()
                                || column.domain().hasOneSpelling())
                        .toList();
        count = by.isEmpty() ? 1 : wanted;
        range = hasBlocks() ? KeyRange.of(comparison, reads, key).orElse(null) : null;
        if (comparison.hashing().isInSql()) {
            expectFewGroups(reads, true);
            reads.union(
                    comparison.sides(),
                    (side, slot) ->
                            select(side, slot, followed == null ? side.rows() : from(side, followed.differing())),
                    row -> sides.get(row.getInt(1)).put(row.getInt(2), Fingerprint.read(row, 3)));
            expectFewGroups(reads, false);
        } else {
            reads.onEach(comparison.sides(), side -> stream(side, reads.of(side)));
        }
    }

    private void expectFewGroups(ReadTransactions reads, boolean expected) {
        if (count >= MANY_BUCKETS) {
            comparison.sides().forEach(side -> side.hashes().orElseThrow().expectFewGroups(reads.of(side), expected));
        }
    }

    private String select(Side side, int slot, String from) {
        return "SELECT " + slot + ", "
                + (count == 1 ? "0" : bucketOf(side)) + ", "
                + Fingerprint.sql(comparison, side) + " FROM " + from + (count == 1 ? "" : " GROUP BY 2");
    }

    /** A whole number needs no hash. */
    private String bucketOf(Side side) {
        return KeyRange.wholeNumberIn(by, comparison)
                .map(side::valueOf)
                .map(key -> hasBlocks() ? "(%1$s - %1$s %% %2$d)".formatted(key, KeyRange.BLOCK) : key)
                .map(number -> "coalesce(" + side.hashes().orElseThrow().bucketOf(number, count) + ", 0)")
                .orElseGet(() -> comparison.hashing().bucket(side, by, count));
    }

    /** Rows that lie together are quicker to group, and can be read back by an index. */
    private boolean hasBlocks() {
        return count > 2 * MANY_BUCKETS;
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
        if (followed != null) {
            return role == Role.SOURCE ? followed.sourceRows() : followed.targetRows();
        }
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
    /** Whether a large table differs all over. */
    public boolean mostDiffer() {
        return count >= MANY_BUCKETS / 4 && differing().size() > count / 2;
    }

    /** Empty if nothing differs, or more than is worth listing. */
    public Optional<BucketHint> hint() {
        if (mostDiffer()) {
            return Optional.of(BucketHint.MOST_DIFFER);
        }
        List<Integer> differing = differing();
        if (differing.isEmpty() || !isWorthListing(differing)) {
            return Optional.empty();
        }
        String seen = comparison.sides().stream()
                .map(side -> select(side, 0, side.rows())
                        + differing.stream()
                                .map(bucket -> at(side.role(), bucket))
                                .toList())
                .collect(joining());
        return Optional.of(new BucketHint(
                count,
                rows(Role.SOURCE),
                rows(Role.TARGET),
                UUID.nameUUIDFromBytes(seen.getBytes(UTF_8)).toString(),
                differing));
    }

    private boolean isWorthListing(List<Integer> buckets) {
        return comparison.hashing().isInSql() && buckets.size() <= Math.min(MOST_LISTED, count / 2);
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
        if (!isWorthListing(buckets)) {
            return side.rows();
        }
        return side.rows() + " WHERE " + bucketOf(side)
                + buckets.stream().map(String::valueOf).collect(joining(", ", " IN (", ")"))
                + Optional.ofNullable(range)
                        .flatMap(keys -> keys.around(side, buckets, count))
                        .map(near -> " AND " + near)
                        .orElse("");
    }
    /** Reads at least the rows of those buckets out of the warehouse. */
    public void read(Session session, Side side, List<Integer> buckets, Consumer<@Nullable String[]> handler) {
        Predicate<@Nullable String[]> isWanted = holding(buckets);
        new RowReader(side, comparison.hashed()).forEach(session, from(side, buckets), row -> {
            if (isWanted.test(row)) {
                handler.accept(row);
            }
        });
    }

    /** Picks those buckets' rows of canonical text, where {@link #from} cannot. For one thread. */
    public Predicate<@Nullable String[]> holding(List<Integer> buckets) {
        BitSet wanted = new BitSet();
        buckets.forEach(wanted::set);
        RowHasher ofKey = new RowHasher(comparison.hashed(), by);
        return comparison.hashing().isInSql() ? row -> true : row -> wanted.get(ofKey.bucket(row, count));
    }
}

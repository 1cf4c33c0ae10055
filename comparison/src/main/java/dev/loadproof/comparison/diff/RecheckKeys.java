package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.ColumnPair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the reads so far have seen of the keys that differed in all of them. With the option recheck, no others are reported. */
final class RecheckKeys {
    /** What a key that differs in this read counts as. */
    enum Fate {
        /** It was equal in an earlier read. */
        FORGIVEN,
        /** It has differed in every read, and both sides have changed it since the last one. */
        IN_FLIGHT,
        REPORTED
    }

    /** Digests of a key's row on each side, 0 where there is none. */
    private record Seen(int source, int target, boolean repeats) {
        /** A side that stood still for a whole pause is not merely behind. The rows of a repeated key cannot be followed. */
        boolean hasMovedFrom(Seen earlier) {
            return !repeats && !earlier.repeats && source != earlier.source && target != earlier.target;
        }
    }

    /** The rows that the two sides had when they were read. */
    record RowCounts(long source, long target) {}

    /** With more than this the source is not merely being written, and nothing is forgiven. */
    private static final int MOST_KEYS = 500_000;

    private final boolean isLastRead;
    private final List<RowCounts> newestFirst;
    private List<ColumnPair> key;
    private @Nullable Map<Long, Seen> earlier;
    private @Nullable Map<Long, Seen> found;
    private long forgiven;

    private RecheckKeys(
            List<ColumnPair> key, @Nullable Map<Long, Seen> earlier, List<RowCounts> counts, boolean isLastRead) {
        this.key = key;
        this.earlier = earlier;
        this.newestFirst = new ArrayList<>(counts);
        this.isLastRead = isLastRead;
        this.found = isLastRead ? null : new HashMap<>();
    }

    static RecheckKeys everyone() {
        return new RecheckKeys(List.of(), null, List.of(), true);
    }

    /** For a read that another will follow. */
    RecheckKeys remembering() {
        return new RecheckKeys(key, earlier, newestFirst, false);
    }

    RecheckKeys next() {
        return new RecheckKeys(key, found, newestFirst, true);
    }

    /** An inferred key may be another in the next read, and what is known of the old one's values then forgives nothing. */
    void readBy(List<ColumnPair> columns) {
        if (!columns.equals(key)) {
            key = columns;
            earlier = null;
        }
    }

    boolean areTracked() {
        return earlier != null || found != null;
    }

    Fate of(long keyHash, long sourceHash, long targetHash, boolean repeats) {
        Seen before = earlier == null ? null : earlier.get(keyHash);
        if (earlier != null && before == null) {
            forgiven++;
            return Fate.FORGIVEN;
        }
        Seen now = new Seen(Long.hashCode(sourceHash), Long.hashCode(targetHash), repeats);
        if (found != null && found.put(keyHash, now) == null && found.size() > MOST_KEYS) {
            found = null;
        }
        return isLastRead && before != null && now.hasMovedFrom(before) ? Fate.IN_FLIGHT : Fate.REPORTED;
    }

    boolean hasForgiven() {
        return forgiven > 0;
    }

    void note(RowCounts read) {
        newestFirst.add(0, read);
    }

    /**
     * Rows come and go between the reads, so the last one's counts may not add up with the differences that are reported.
     * These are the newest counts that do, of one read if possible; else the last read's.
     */
    RowCounts countsThat(Predicate<RowCounts> addUp) {
        Stream<RowCounts> mixed = newestFirst.stream()
                .flatMap(one -> newestFirst.stream().map(other -> new RowCounts(other.source, one.target)));
        return Stream.concat(newestFirst.stream(), mixed)
                .filter(addUp)
                .findFirst()
                .orElse(newestFirst.get(0));
    }
}

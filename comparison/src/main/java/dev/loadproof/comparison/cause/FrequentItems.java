package dev.loadproof.comparison.cause;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts how often things occur, in bounded memory: when there are too many, the rare ones are forgotten. */
final class FrequentItems<T> {

    /** How often one thing was seen, and on how many different values. */
    static final class Count {
        private static final int SEVERAL = 3;

        private long votes;
        private int distinctValues;
        private int first;
        private int second;

        long votes() {
            return votes;
        }

        void seenOn(String value) {
            if (distinctValues == SEVERAL) {
                return;
            }
            int hash = value.hashCode();
            if (distinctValues == 0) {
                first = hash;
                distinctValues = 1;
            } else if (distinctValues == 1 && hash != first) {
                second = hash;
                distinctValues = 2;
            } else if (distinctValues == 2 && hash != first && hash != second) {
                distinctValues = SEVERAL;
            }
        }

        boolean wasSeenOnSeveralValues() {
            return distinctValues == SEVERAL;
        }
    }

    private final int kept;
    private final Map<T, Count> counts = new LinkedHashMap<>();

    FrequentItems(int kept) {
        this.kept = kept;
    }

    static boolean isNineInTen(long part, long whole) {
        return whole > 0 && 10 * part >= 9 * whole;
    }

    Count add(T thing, long votes) {
        if (counts.size() >= 4 * kept) {
            counts.keySet()
                    .retainAll(Set.copyOf(commonestFirst().stream()
                            .limit(kept)
                            .map(Map.Entry::getKey)
                            .toList()));
        }
        Count count = counts.computeIfAbsent(thing, unseen -> new Count());
        count.votes += votes;
        return count;
    }

    /** No count is too high, and that of a thing which makes up most of the votes is exact or very nearly so. */
    List<Map.Entry<T, Count>> commonestFirst() {
        List<Map.Entry<T, Count>> entries = new ArrayList<>(counts.entrySet());
        entries.sort(Comparator.comparingLong(entry -> -entry.getValue().votes));
        return entries;
    }
}

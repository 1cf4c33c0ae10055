package dev.loadproof.fingerprint.twin;

import dev.loadproof.model.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The latest few things that have happened to a pair, as eight bytes each. The oldest make room for the next. */
final class RecentFacts {

    private static final int CAPACITY = 2000;

    final List<Long> digests = new ArrayList<>();

    boolean has(String... fact) {
        return digests.contains(digestOf(fact));
    }

    /** False if it was known. */
    boolean add(String... fact) {
        if (has(fact)) {
            return false;
        }
        digests.add(digestOf(fact));
        if (digests.size() >= CAPACITY + PairState.FACTS_PER_PAGE) {
            digests.subList(0, PairState.FACTS_PER_PAGE).clear();
        }
        return true;
    }

    /** False if it was not known. */
    boolean remove(String... fact) {
        return digests.remove(digestOf(fact));
    }

    private static Long digestOf(String... fact) {
        return UUID.fromString(Ids.derivedFrom(fact)).getLeastSignificantBits();
    }
}

package dev.loadproof.fingerprint.twin;

import dev.loadproof.fingerprint.twin.CoordinatorInput.Ended;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the coordinator knows of one pair of tables. Only {@link PairStateMachine} changes it. */
public final class PairState {
    /** So many recent facts are stored together, and forgotten together. */
    public static final int FACTS_PER_PAGE = 50;

    /** The pair's one comparison that is under way. It runs under the id of the last load that it serves. */
    static final class Scan {
        final List<PendingLoad> served;
        final @Nullable List<@Nullable String> partitions;
        final boolean isPinned;

        /** The id of a later load, which a difference may be due to. */
        @Nullable
        String overtakenBy;

        /** Held back until it has settled. */
        @Nullable
        Ended mismatch;

        /** When the mismatch has settled; without one, when an answer is to be expected. */
        Instant dueAt;

        int repeats;

        Scan(List<PendingLoad> served, @Nullable List<@Nullable String> partitions, boolean isPinned, Instant dueAt) {
            this.served = new ArrayList<>(served);
            this.partitions = partitions;
            this.isPinned = isPinned;
            this.dueAt = dueAt;
        }

        PendingLoad last() {
            return served.get(served.size() - 1);
        }
    }

    /** For their twins. */
    final List<PendingLoad> waiting = new ArrayList<>();

    /** For the next scan. */
    final List<PendingLoad> queued = new ArrayList<>();

    final RecentFacts seenLoads = new RecentFacts();
    final RecentFacts reportedBatches = new RecentFacts();

    @Nullable
    Scan scan;

    /** Loaded, and covered by no verdict yet; null for the whole table. */
    @Nullable
    List<@Nullable String> uncheckedPartitions = List.of();

    List<PendingLoad> waiting() {
        return List.copyOf(waiting);
    }

    Stream<PendingLoad> loads() {
        return Stream.of(waiting, queued, scan == null ? List.<PendingLoad>of() : scan.served)
                .flatMap(List::stream);
    }
}

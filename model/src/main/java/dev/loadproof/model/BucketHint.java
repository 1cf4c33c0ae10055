package dev.loadproof.model;

import java.util.List;
import java.util.UUID;

/**
 * What a scan in buckets hands to the diff, which then need not hash the whole tables again.
 *
 * @param digest of the scan's SQL and of the fingerprints of the differing buckets
 */
public record BucketHint(int buckets, long sourceRows, long targetRows, String digest, List<Integer> differing) {
    /** The tables differ all over, so that buckets would not narrow the search. */
    public static final BucketHint MOST_DIFFER = new BucketHint(1, 0, 0, new UUID(0, 0).toString(), List.of(0));
}

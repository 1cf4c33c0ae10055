package dev.loadproof.model;

import java.util.List;

/**
 * What a scan in buckets hands to the diff, which then need not hash the whole tables again.
 *
 * @param digest of the scan's SQL and of the fingerprints of the differing buckets
 */
public record BucketHint(int buckets, long sourceRows, long targetRows, String digest, List<Integer> differing) {}

package dev.loadproof.model.outcome;

/**
 * source = unchanged + accepted + changed + removed; target likewise, with added.
 *
 * @param exact false when the differences are only a lower bound
 */
public record Counts(
        long source,
        long target,
        long unchanged,
        long accepted,
        long changed,
        long added,
        long removed,
        boolean exact) {}

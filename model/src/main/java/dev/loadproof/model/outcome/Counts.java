package dev.loadproof.model.outcome;

/**
 * source = unchanged + accepted + changed + removed, and any keys {@linkplain Scope#IN_FLIGHT in flight}; target likewise, with added.
 *
 * @param exact false when not everything was compared. The differences are then a lower bound, no row counts as
 *     unchanged, and the sums do not hold. They do not either if rows came or went between a recheck's reads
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

package dev.loadproof.load;

/** Where a load stands. Its proof is a result of its own, which the report service keeps. */
public enum LoadState {
    PENDING,
    COMPLETED,
    FAILED
}

package dev.loadproof.model;

/** How many batches of comparisons run at once, and how many pairs of tables each may hold. */
public record Pace(int atOnce, int pairsPerBatch) {}

package dev.loadproof.model;

/**
 * How many batches of comparisons run at once, and how many pairs of tables each may hold.
 *
 * @param leastSmallPairs so few are quicker together than shared out among the threads
 */
public record Pace(int atOnce, int pairsPerBatch, int leastSmallPairs) {
    public Pace(int atOnce, int pairsPerBatch) {
        this(atOnce, pairsPerBatch, 1);
    }
}

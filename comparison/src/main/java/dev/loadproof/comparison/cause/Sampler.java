package dev.loadproof.comparison.cause;

import java.util.Random;

/** Keeps the work on millions of differences small: the first ones are all examined, and a random share of the rest. */
final class Sampler {

    static final int EXAMINED_IN_FULL = 100_000;
    private static final int THEN_ONE_IN = 32;

    /** Seeded, so that the same tables always get the same answer. */
    private final Random random = new Random(1);

    private long seen;

    /** How many differences the next one stands for; 0 if it is to be skipped. */
    int nextWeight() {
        if (++seen <= EXAMINED_IN_FULL) {
            return 1;
        }
        return random.nextInt(THEN_ONE_IN) == 0 ? THEN_ONE_IN : 0;
    }
}

package dev.loadproof.report.operations;

import dev.loadproof.report.store.Store;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Skips a step that reads the store while this instance has written nothing there, so that an idle service costs little. */
final class Dozing implements Runnable {
    /** What the clock or another instance brings about is noticed after this at the latest. */
    static final Duration LONGEST = Duration.ofSeconds(2);

    private final Store store;
    private final LongSupplier nanos;
    private final Runnable step;
    private long writesSeen = -1;
    private long doneAt;

    Dozing(Store store, LongSupplier nanos, Runnable step) {
        this.store = store;
        this.nanos = nanos;
        this.step = step;
    }

    @Override
    public void run() {
        long writes = store.writes();
        if (writes != writesSeen || nanos.getAsLong() - doneAt >= LONGEST.toNanos()) {
            step.run();
            writesSeen = writes;
            doneAt = nanos.getAsLong();
        }
    }
}

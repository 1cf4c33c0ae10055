package dev.loadproof.platform.work;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Work that shares threads. Queues with different names never wait for each other.
 *
 * @param atOnce how many batches run together
 * @param slowAfter a batch that has run this long gives its turn to the next; null where {@code atOnce} is a hard limit
 */
public record WorkQueue(
        String name, int atOnce, int batchSize, @Nullable Duration slowAfter) {
    /** One large batch at a time, in the order of arrival. */
    public static final WorkQueue PLAIN = new WorkQueue("", 1, 5000, null);

    /** So that work which keeps failing takes no turn from the rest. */
    WorkQueue forRetries() {
        return new WorkQueue(name + " (retries)", atOnce, batchSize, slowAfter);
    }
}

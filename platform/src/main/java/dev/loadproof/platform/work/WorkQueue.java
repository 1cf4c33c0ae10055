package dev.loadproof.platform.work;

import dev.loadproof.model.Pace;
import java.time.Duration;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Work that shares threads. A queue is known by its name, and queues never wait for each other.
 *
 * @param pace for work of so many rows; it is asked whenever a batch might start, and must not block
 * @param slowAfter a batch that has run this long gives its turn to the next; null where the pace is a hard limit
 */
public record WorkQueue(
        String name, LongFunction<Pace> pace, @Nullable Duration slowAfter) {
    /** One large batch at a time, in the order of arrival. */
    public static final WorkQueue PLAIN = new WorkQueue("", 1, 5000, null);

    public WorkQueue(String name, int atOnce, int batchSize, @Nullable Duration slowAfter) {
        this(name, rows -> new Pace(atOnce, batchSize), slowAfter);
    }

    /** So that work which keeps failing takes no turn from the rest. */
    WorkQueue forRetries() {
        return new WorkQueue(name + " (retries)", pace, slowAfter);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WorkQueue queue && name.equals(queue.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}

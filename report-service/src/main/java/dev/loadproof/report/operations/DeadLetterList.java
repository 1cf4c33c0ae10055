package dev.loadproof.report.operations;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The newest dead letters.
 *
 * @param total how many the topic holds
 */
public record DeadLetterList(List<Entry> letters, long total) {
    /**
     * One letter.
     *
     * @param topic with the partition and the offset, where it was found
     * @param preview its first bytes, as text
     */
    public record Entry(
            String id,
            Instant time,
            String topic,
            String partition,
            String offset,
            String reason,
            int size,
            String preview,
            @Nullable Instant replayedAt) {}
}

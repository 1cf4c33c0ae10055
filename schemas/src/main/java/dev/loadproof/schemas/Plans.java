package dev.loadproof.schemas;

import dev.loadproof.schemas.events.internal.RunPlanned;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** Announces which comparisons a run consists of. */
public final class Plans {
    private static final int IDS_PER_CHUNK = 5000;
    private static final int LONGEST_TITLE = 500;

    private Plans() {}

    public static List<RunPlanned> of(String runId, String title, List<String> comparisonIds) {
        String planId = Ids.derivedFrom(comparisonIds.toArray(String[]::new));
        Instant now = Instant.now();
        int chunks = Math.max(1, (comparisonIds.size() + IDS_PER_CHUNK - 1) / IDS_PER_CHUNK);
        return IntStream.range(0, chunks)
                .mapToObj(chunk -> new RunPlanned(
                        runId,
                        planId,
                        now,
                        title.substring(0, Math.min(title.length(), LONGEST_TITLE)),
                        chunk,
                        chunks,
                        comparisonIds.subList(
                                chunk * IDS_PER_CHUNK, Math.min(comparisonIds.size(), (chunk + 1) * IDS_PER_CHUNK))))
                .toList();
    }
}

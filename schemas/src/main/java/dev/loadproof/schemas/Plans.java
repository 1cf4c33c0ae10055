package dev.loadproof.schemas;

import static java.util.Objects.requireNonNull;

import dev.loadproof.schemas.events.internal.RunPlanned;
import dev.loadproof.schemas.events.internal.Sides;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Announces which comparisons a run consists of. */
public final class Plans {
    /** So that a chunk of the longest names still fits a record. */
    public static final int COMPARISONS_PER_CHUNK = 100;

    private static final int LONGEST_NAME = 500;

    private Plans() {}

    /** For a run that cannot be retried. */
    public static List<RunPlanned> of(String runId, String title, List<String> comparisonIds) {
        return chunks(runId, title, comparisonIds);
    }

    /** The origin is what the planner needs to plan the run again. */
    public static List<RunPlanned> of(
            String runId, String title, int attempt, @Nullable String origin, List<ComparisonRef> subjects) {
        Map<String, ComparisonRef> byId = new LinkedHashMap<>();
        subjects.forEach(subject -> byId.put(subject.comparisonId(), subject));
        List<RunPlanned> chunks = chunks(runId, title, List.copyOf(byId.keySet()));
        for (RunPlanned chunk : chunks) {
            chunk.setAttempt(attempt);
            chunk.getComparisonIds().forEach(id -> chunk.getSides().put(id, sidesOf(requireNonNull(byId.get(id)))));
        }
        chunks.get(0).setOrigin(origin);
        return chunks;
    }

    private static Sides sidesOf(ComparisonRef subject) {
        return new Sides(
                subject.pair() == null ? null : shortened(subject.pair()),
                subject.source() == null ? null : shortened(subject.source()),
                shortened(subject.target()));
    }

    private static List<RunPlanned> chunks(String runId, String title, List<String> ids) {
        String planId = Ids.derivedFrom(ids.toArray(String[]::new));
        Instant now = Instant.now();
        int size = COMPARISONS_PER_CHUNK;
        int chunks = Math.max(1, (ids.size() + size - 1) / size);
        return IntStream.range(0, chunks)
                .mapToObj(chunk -> new RunPlanned(
                        runId,
                        planId,
                        now,
                        shortened(title),
                        chunk,
                        chunks,
                        ids.subList(chunk * size, Math.min(ids.size(), (chunk + 1) * size)),
                        new HashMap<>(),
                        1,
                        null,
                        List.of()))
                .toList();
    }

    private static String shortened(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_NAME));
    }
}

package dev.loadproof.report.result;

import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's checks, and the times when it differed.
 *
 * @param pairs one for each table that it was compared with, and one for the files of its loads
 * @param results newest first, without differing rows
 * @param truncated whether there are older results, in which case the oldest episode may have begun earlier
 */
public record History(String table, List<Pairing> pairs, List<Result> results, boolean truncated) {
    /**
     * The checks of one pair, and its episodes, both newest first.
     *
     * @param source null for the files that were loaded, which are others each time
     */
    public record Pairing(@Nullable String source, String target, List<Check> checks, List<Episode> episodes) {}

    /** One result, and the load that called for it, if any. */
    public record Check(
            String comparisonId,
            @Nullable String loadId,
            @Nullable String batchId,
            String verdict,
            Instant readAt) {
        static Check of(Result result) {
            return new Check(
                    result.comparisonId(), result.loadId(), result.batchId(), result.verdict(), result.readAt());
        }
    }

    /** From a first mismatch to the match that cleared the last one. */
    public record Episode(Check began, @Nullable Check healed) {}

    private record Sides(@Nullable String source, String target) {}

    public static History of(String table, List<Result> newestFirst, boolean truncated) {
        Map<Sides, List<Result>> bySides = newestFirst.stream()
                .collect(Collectors.groupingBy(History::sidesOf, LinkedHashMap::new, Collectors.toList()));
        List<Pairing> pairs = bySides.entrySet().stream()
                .map(pair -> new Pairing(
                        pair.getKey().source,
                        pair.getKey().target,
                        pair.getValue().stream().map(Check::of).toList(),
                        episodesIn(pair.getValue())))
                .toList();
        return new History(table, pairs, newestFirst, truncated);
    }

    private static Sides sidesOf(Result result) {
        return new Sides(result.provesLoad() ? null : result.source(), result.target());
    }

    private static List<Episode> episodesIn(List<Result> newestFirst) {
        Deque<Episode> episodes = new ArrayDeque<>();
        List<OpenMismatch> open = new ArrayList<>();
        for (int index = newestFirst.size() - 1; index >= 0; index--) {
            Result result = newestFirst.get(index);
            if (result.is(Verdict.MISMATCH)) {
                if (open.isEmpty()) {
                    episodes.addFirst(new Episode(Check.of(result), null));
                }
                open.add(new OpenMismatch(result));
            } else if (result.is(Verdict.MATCH)
                    && open.removeIf(mismatch -> mismatch.isSettledBy(result))
                    && open.isEmpty()) {
                episodes.addFirst(new Episode(episodes.removeFirst().began, Check.of(result)));
            }
        }
        return List.copyOf(episodes);
    }
}

package dev.loadproof.report.result;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's checks, and the times when it differed.
 *
 * @param pairs one for each table that it was compared with, and one for the files of its loads
 * @param results newest first, without differing rows
 * @param truncated whether there are older results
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

    /** From a first mismatch to the match that cleared the last one. It ends without one if the pair leaves the state. */
    public record Episode(
            Check began, @Nullable Check healed, @Nullable Instant endedAt) {}

    private record Sides(@Nullable String source, String target) {}

    /** The function gives the episodes of the pair that a result is about. */
    public static History of(
            String table, List<Result> newestFirst, boolean truncated, Function<Result, List<Episode>> episodes) {
        Map<Sides, List<Result>> bySides = newestFirst.stream()
                .collect(Collectors.groupingBy(History::sidesOf, LinkedHashMap::new, Collectors.toList()));
        List<Pairing> pairs = bySides.entrySet().stream()
                .map(pair -> new Pairing(
                        pair.getKey().source,
                        pair.getKey().target,
                        pair.getValue().stream().map(Check::of).toList(),
                        episodes.apply(pair.getValue().get(0))))
                .toList();
        return new History(table, pairs, newestFirst, truncated);
    }

    private static Sides sidesOf(Result result) {
        return new Sides(result.provesLoad() ? null : result.source(), result.target());
    }
}

package dev.loadproof.report.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loadproof.config.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run: the document of {@code --format json} and of {@code GET /api/v1/runs/{id}}.
 *
 * @param summary how many results have each verdict, by its name in lower case
 * @param planned how many results there will be; 0 until that is known
 * @param matchPercent the share of the results that match, rounded down so that 100 means all
 * @param results left out of lists of runs
 */
public record Run(
        String runId,
        Status status,
        String title,
        Instant startedAt,
        Map<String, Long> summary,
        long planned,
        @Nullable BigDecimal matchPercent,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Result> results) {

    /** How far a run has come. */
    public enum Status {
        PENDING,
        EXECUTING,
        PAUSED,
        COMPLETED,
        CANCELLED;

        /** Whether every comparison has its final outcome. */
        public boolean hasEnded() {
            return this == COMPLETED || this == CANCELLED;
        }
    }

    public static Run of(
            String runId,
            Status status,
            String title,
            Instant startedAt,
            long planned,
            Map<String, Long> countsByVerdict) {
        Map<String, Long> summary = new LinkedHashMap<>();
        Stream.of("match", "mismatch", "error").forEach(always -> summary.put(always, 0L));
        new TreeMap<>(countsByVerdict).forEach((verdict, count) -> summary.put(Names.fold(verdict), count));
        long finished = sum(summary);
        BigDecimal percent = finished == 0
                ? null
                : BigDecimal.valueOf(100 * summary.getOrDefault("match", 0L))
                        .divide(BigDecimal.valueOf(finished), 1, RoundingMode.DOWN);
        return new Run(runId, status, title, startedAt, summary, planned, percent, null);
    }

    /** A completed run of exactly these results. */
    public static Run of(String runId, String title, Instant startedAt, Collection<Result> results) {
        return of(runId, Status.COMPLETED, title, startedAt, results.size(), countByVerdict(results))
                .with(results.stream().sorted(Result.BY_NAME).toList());
    }

    public Run with(List<Result> listed) {
        return new Run(runId, status, title, startedAt, summary, planned, matchPercent, listed);
    }

    public List<Result> listedResults() {
        return results == null ? List.of() : results;
    }

    /** The mismatches by cause; left out wherever the results are. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable List<CauseGroup> causes() {
        return results == null ? null : CauseGroup.of(results);
    }

    public long finished() {
        return sum(summary) - summary.getOrDefault("waiting", 0L);
    }

    private static long sum(Map<String, Long> summary) {
        return summary.values().stream().mapToLong(Long::longValue).sum();
    }

    public static Map<String, Long> countByVerdict(Collection<Result> results) {
        return results.stream().collect(Collectors.groupingBy(Result::verdict, Collectors.counting()));
    }
}

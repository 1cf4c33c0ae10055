package dev.loadproof.report.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.loadproof.config.Names;
import dev.loadproof.model.run.Provenance;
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
 * @param results left out of lists of runs, like the provenance, whose members stand beside the others in JSON
 * @param followup set by a command that was asked to check earlier failures again
 */
public record Run(
        String runId,
        Status status,
        String title,
        Instant startedAt,
        Map<String, Long> summary,
        long planned,
        @Nullable BigDecimal matchPercent,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Result> results,
        @JsonUnwrapped Provenance provenance,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Followup followup) {
    @JsonCreator
    public Run {
        provenance = requireNonNullElse(provenance, Provenance.NONE);
    }

    /** Programs written for the first release call this. */
    public Run(
            String runId,
            Status status,
            String title,
            Instant startedAt,
            Map<String, Long> summary,
            long planned,
            @Nullable BigDecimal matchPercent,
            @Nullable List<Result> results) {
        this(runId, status, title, startedAt, summary, planned, matchPercent, results, Provenance.NONE, null);
    }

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
        return new Run(runId, status, title, startedAt, summary, planned, matchPercent, listed, provenance, followup);
    }

    public Run with(Provenance known) {
        return new Run(runId, status, title, startedAt, summary, planned, matchPercent, results, known, followup);
    }

    public Run with(Followup found) {
        return new Run(runId, status, title, startedAt, summary, planned, matchPercent, results, provenance, found);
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

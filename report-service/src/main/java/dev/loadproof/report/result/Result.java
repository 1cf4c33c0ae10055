package dev.loadproof.report.result;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The final outcome of one comparison. This is both the public JSON and what the store keeps.
 *
 * @param earlierAttempts the ids of the results that retries have put this one in place of, oldest first
 * @param stale whether its table has had a later load, or its pair a later mismatch
 */
public record Result(
        String comparisonId,
        String runId,
        @Nullable String pair,
        @Nullable String loadId,
        @Nullable String batchId,
        @Nullable String source,
        String target,
        String verdict,
        List<String> kinds,
        List<String> key,
        String keyOrigin,
        @Nullable Rows rows,
        List<ChangedColumn> columns,
        List<Finding> schema,
        List<Difference> differences,
        boolean differencesTruncated,
        List<String> warnings,
        @Nullable String error,
        Checked scope,
        Instant readAt,
        @Nullable String strategy,
        List<Rule> rules,
        List<Evidence.Metric> metrics,
        List<Evidence.Partition> partitions,
        List<String> patterns,
        List<String> suggestedRules,
        List<String> sql,
        List<String> queryIds,
        List<String> statements,
        int attempt,
        List<String> earlierAttempts,
        boolean stale) {

    /** Documents of the first release lack the last three members. */
    @JsonCreator
    public Result {
        attempt = Math.max(1, attempt);
        earlierAttempts = requireNonNullElse(earlierAttempts, List.of());
    }

    /** A first attempt. Programs written for the first release call this. */
    public Result(
            String comparisonId,
            String runId,
            @Nullable String pair,
            @Nullable String loadId,
            @Nullable String batchId,
            @Nullable String source,
            String target,
            String verdict,
            List<String> kinds,
            List<String> key,
            String keyOrigin,
            @Nullable Rows rows,
            List<ChangedColumn> columns,
            List<Finding> schema,
            List<Difference> differences,
            boolean differencesTruncated,
            List<String> warnings,
            @Nullable String error,
            Checked scope,
            Instant readAt,
            @Nullable String strategy,
            List<Rule> rules,
            List<Evidence.Metric> metrics,
            List<Evidence.Partition> partitions,
            List<String> patterns,
            List<String> suggestedRules,
            List<String> sql,
            List<String> queryIds,
            List<String> statements) {
        this(
                comparisonId,
                runId,
                pair,
                loadId,
                batchId,
                source,
                target,
                verdict,
                kinds,
                key,
                keyOrigin,
                rows,
                columns,
                schema,
                differences,
                differencesTruncated,
                warnings,
                error,
                scope,
                readAt,
                strategy,
                rules,
                metrics,
                partitions,
                patterns,
                suggestedRules,
                sql,
                queryIds,
                statements,
                1,
                List.of(),
                false);
    }

    /** The id of one attempt at a comparison, which no retry takes over. */
    public static String attemptId(String comparisonId, int attempt) {
        return comparisonId + "~" + attempt;
    }

    /** With what only the store knows of it. */
    public Result asAttempt(String id, int number, List<String> earlier, boolean isStale) {
        return new Result(
                id,
                runId,
                pair,
                loadId,
                batchId,
                source,
                target,
                verdict,
                kinds,
                key,
                keyOrigin,
                rows,
                columns,
                schema,
                differences,
                differencesTruncated,
                warnings,
                error,
                scope,
                readAt,
                strategy,
                rules,
                metrics,
                partitions,
                patterns,
                suggestedRules,
                sql,
                queryIds,
                statements,
                number,
                earlier,
                isStale);
    }

    /** The order in which a run lists its results. */
    public static final Comparator<Result> BY_NAME = Comparator.comparing(Result::target)
            .thenComparing(result -> String.valueOf(result.source))
            .thenComparing(Result::comparisonId);

    /**
     * source = unchanged + accepted + changed + inFlight + removed; target likewise, with added.
     *
     * @param inFlight null without the option recheck
     */
    public record Rows(
            long source,
            long target,
            long unchanged,
            long accepted,
            long changed,
            long added,
            long removed,
            boolean exact,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long inFlight) {
        @JsonCreator
        public Rows {}

        /** Programs written for the first release call this. */
        public Rows(
                long source,
                long target,
                long unchanged,
                long accepted,
                long changed,
                long added,
                long removed,
                boolean exact) {
            this(source, target, unchanged, accepted, changed, added, removed, exact, null);
        }
    }

    /** How many changed rows differ in a column. */
    public record ChangedColumn(
            String name,
            long changed,
            @Nullable String cause,
            @Nullable String detail) {}

    /** A rule that applied, and in how many rows it excused a difference. */
    public record Rule(String rule, long excused) {}

    /** A difference between the two declarations. */
    public record Finding(@Nullable String column, String level, String message) {}

    /** What was checked. */
    public record Checked(
            String coverage,
            @Nullable String filter,
            List<String> excludedColumns,
            List<String> files,
            List<@Nullable String> partitions,
            boolean pinned,
            Map<String, String> options) {}

    public boolean is(Verdict expected) {
        return verdict.equals(expected.name());
    }

    public Result with(Evidence evidence) {
        return copy(evidence, differencesTruncated, scope, statements);
    }

    /** For a reader who may see counts but no cell values. */
    public Result withoutValues() {
        Disclosure reader = Disclosure.NO_VALUES;
        Checked shown = new Checked(
                scope.coverage,
                scope.filter,
                scope.excludedColumns,
                scope.files,
                reader.partitions(scope.partitions),
                scope.pinned,
                reader.options(scope.options));
        return copy(Evidence.NONE, differencesTruncated || !differences.isEmpty(), shown, List.of());
    }

    private Result copy(Evidence evidence, boolean isListCut, Checked shownScope, List<String> shownStatements) {
        return new Result(
                comparisonId,
                runId,
                pair,
                loadId,
                batchId,
                source,
                target,
                verdict,
                kinds,
                key,
                keyOrigin,
                rows,
                columns,
                schema,
                evidence.differences(),
                isListCut,
                warnings,
                error,
                shownScope,
                readAt,
                strategy,
                rules,
                evidence.metrics(),
                evidence.partitions(),
                evidence.patterns(),
                evidence.suggestedRules(),
                evidence.sql(),
                queryIds,
                shownStatements,
                attempt,
                earlierAttempts,
                stale);
    }

    /** Whether it compares a table with the files of a load. */
    public boolean provesLoad() {
        return loadId != null && pair == null;
    }
}

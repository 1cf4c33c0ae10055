package dev.loadproof.report.result;

import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The final outcome of one comparison. This is both the public JSON and what the store keeps. */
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
        Instant readAt) {

    /** The order in which a run lists its results. */
    public static final Comparator<Result> BY_NAME = Comparator.comparing(Result::target)
            .thenComparing(result -> String.valueOf(result.source))
            .thenComparing(Result::comparisonId);

    /** source = unchanged + accepted + changed + removed; target likewise, with added. */
    public record Rows(
            long source,
            long target,
            long unchanged,
            long accepted,
            long changed,
            long added,
            long removed,
            boolean exact) {}

    /** How many changed rows differ in a column. */
    public record ChangedColumn(
            String name, long changed, @Nullable String cause) {}

    /** A difference between the two declarations. */
    public record Finding(@Nullable String column, String level, String message) {}

    /** What was checked. */
    public record Checked(String coverage, @Nullable String filter, List<String> excludedColumns, List<String> files) {}

    public boolean is(Verdict expected) {
        return verdict.equals(expected.name());
    }

    public Result with(List<Difference> listed) {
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
                listed,
                differencesTruncated,
                warnings,
                error,
                scope,
                readAt);
    }
}

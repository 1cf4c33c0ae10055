package dev.loadproof.model.outcome;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an outcome that may hold cell values, and so travel and are stored apart from it.
 *
 * @param patterns where whole rows concentrate, in sentences
 * @param suggestedRules YAML that would excuse the differences
 * @param sql queries that show the differing rows
 */
public record CellValues(
        List<Row> rows,
        List<Metric> metrics,
        List<Partition> partitions,
        List<String> patterns,
        List<String> suggestedRules,
        List<String> sql) {
    public static final CellValues NONE = ofMetrics(List.of(), List.of());

    /** How a row differs. An accepted one is listed only on request. */
    public enum Change {
        CHANGED,
        ADDED,
        REMOVED,
        ACCEPTED
    }

    /** Where a row's key occurs more than once. */
    public enum Duplicate {
        DUPLICATE_SOURCE,
        DUPLICATE_TARGET,
        DUPLICATE_BOTH_SIDES
    }

    /** How a partition differs. */
    public enum Status {
        DIFFERENT,
        SOURCE_ONLY,
        TARGET_ONLY
    }

    /** A changed row has only the columns that changed; an added or removed one has all, on its own side. */
    public record Row(
            Change change,
            @Nullable Duplicate duplicate,
            Map<String, @Nullable String> key,
            @Nullable Map<String, @Nullable String> source,
            @Nullable Map<String, @Nullable String> target) {
        public Row map(UnaryOperator<Map<String, @Nullable String>> cells) {
            return new Row(
                    change,
                    duplicate,
                    cells.apply(key),
                    source == null ? null : cells.apply(source),
                    target == null ? null : cells.apply(target));
        }
    }

    /**
     * One measure of both sides, of the table or of a partition, whose own value may be null.
     *
     * @param declared true for a control total, else null
     */
    public record Metric(
            boolean ofPartition,
            @Nullable String partition,
            @Nullable String column,
            String name,
            @Nullable String source,
            @Nullable String target,
            boolean equal,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean declared) {
        public Metric(
                boolean ofPartition,
                @Nullable String partition,
                @Nullable String column,
                String name,
                @Nullable String source,
                @Nullable String target,
                boolean equal) {
            this(ofPartition, partition, column, name, source, target, equal, null);
        }
    }

    /** A partition that differs. */
    public record Partition(@Nullable String value, Status status, long sourceRows, long targetRows) {}

    public CellValues withMetrics(List<Metric> others) {
        return new CellValues(rows, others, partitions, patterns, suggestedRules, sql);
    }

    public static CellValues ofMetrics(List<Metric> metrics, List<Partition> partitions) {
        return new CellValues(List.of(), metrics, partitions, List.of(), List.of(), List.of());
    }
}

package dev.loadproof.report.result;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.loadproof.platform.events.ValueChunks;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What may hold cell values, and so travels and is stored apart from its outcome, in chunks.
 *
 * @param patterns where whole rows concentrate, in sentences
 * @param suggestedRules YAML that would excuse the differences
 * @param sql queries that show the differing rows
 */
public record Evidence(
        List<Difference> differences,
        List<Metric> metrics,
        List<Partition> partitions,
        List<String> patterns,
        List<String> suggestedRules,
        List<String> sql) {
    public static final Evidence NONE = joined(List.of());

    /**
     * One measure of both sides.
     *
     * @param ofPartition false for the table as a whole; a partition's own value may be null
     * @param declared whether it is a control total, which the user declared under metrics
     */
    public record Metric(
            boolean ofPartition,
            @Nullable String partition,
            @Nullable String column,
            String name,
            @Nullable String source,
            @Nullable String target,
            boolean equal,
            boolean declared) {
        @JsonCreator
        public Metric {}

        /** Programs written for the first release call this. */
        public Metric(
                boolean ofPartition,
                @Nullable String partition,
                @Nullable String column,
                String name,
                @Nullable String source,
                @Nullable String target,
                boolean equal) {
            this(ofPartition, partition, column, name, source, target, equal, false);
        }
    }

    /** A partition that differs. Its status is DIFFERENT, SOURCE_ONLY or TARGET_ONLY. */
    public record Partition(@Nullable String value, String status, long sourceRows, long targetRows) {}

    public static Evidence in(DifferencesFound chunk) {
        return Results.evidenceOf(ValueChunks.in(chunk));
    }

    /** Only what every format shows. */
    public Evidence controlTotals() {
        return new Evidence(
                List.of(),
                metrics.stream().filter(Metric::declared).toList(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }

    /** The chunks of one outcome, in their order, as one. */
    public static Evidence joined(List<Evidence> chunks) {
        return new Evidence(
                all(chunks, Evidence::differences),
                all(chunks, Evidence::metrics),
                all(chunks, Evidence::partitions),
                all(chunks, Evidence::patterns),
                all(chunks, Evidence::suggestedRules),
                all(chunks, Evidence::sql));
    }

    private static <T> List<T> all(List<Evidence> chunks, Function<Evidence, List<T>> part) {
        return chunks.stream().flatMap(chunk -> part.apply(chunk).stream()).toList();
    }
}

package dev.loadproof.report.result;

import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.ColumnChanges;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.RuleEffect;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.ValidationFailed;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Reads the three kinds of final outcome as results, which lack only their differing rows. */
public final class Outcomes {
    private Outcomes() {}

    /** Empty for an event that ends nothing. */
    public static Optional<Result> resultOf(SpecificRecord event) {
        if (event instanceof TableMatched matched) {
            return Optional.of(result(matched, Verdict.MATCH.name(), null, List.of()));
        }
        if (event instanceof MismatchExplained explained) {
            return Optional.of(result(explained, Verdict.MISMATCH.name(), null, List.of()));
        }
        if (event instanceof ValidationFailed failed) {
            boolean isError = failed.getVerdict().equals(Verdict.ERROR.name());
            return Optional.of(result(
                    failed,
                    failed.getVerdict(),
                    isError ? failed.getReason() : null,
                    isError ? List.of() : List.of(failed.getReason())));
        }
        return Optional.empty();
    }

    /** How many chunks of {@link Evidence} belong to a final outcome; 0 for any other event. */
    public static int chunksOf(SpecificRecord event) {
        return field((GenericRecord) event, "differenceChunks", Integer.class).orElse(0);
    }

    private static Result result(GenericRecord event, String verdict, @Nullable String error, List<String> remarks) {
        ComparisonRef subject = ComparisonRef.of(event);
        Scope scope = (Scope) event.get("scope");
        return new Result(
                subject.comparisonId(),
                subject.runId(),
                subject.pair(),
                subject.loadId(),
                subject.batchId(),
                subject.source(),
                subject.target(),
                verdict,
                list(event, "kinds", String.class),
                list(event, "key", String.class),
                field(event, "keyOrigin", String.class).orElse("NONE"),
                field(event, "rows", RowCounts.class).map(Outcomes::rows).orElse(null),
                list(event, "columns", ColumnChanges.class).stream()
                        .map(column -> new Result.ChangedColumn(
                                column.getName(), column.getChanged(), column.getCause(), column.getDetail()))
                        .toList(),
                list(event, "schemaFindings", SchemaFinding.class).stream()
                        .map(finding ->
                                new Result.Finding(finding.getColumn(), finding.getLevel(), finding.getMessage()))
                        .toList(),
                List.of(),
                field(event, "differencesTruncated", Boolean.class).orElse(false),
                Stream.concat(list(event, "warnings", String.class).stream(), remarks.stream())
                        .toList(),
                error,
                new Result.Checked(
                        scope.getCoverage(),
                        scope.getFilter(),
                        scope.getExcludedColumns(),
                        scope.getFiles(),
                        scope.getPartitions(),
                        scope.getPinned(),
                        new TreeMap<>(scope.getOptions())),
                (Instant) event.get("readAt"),
                (String) event.get("strategy"),
                list(event, "rules", RuleEffect.class).stream()
                        .map(rule -> new Result.Rule(rule.getRule(), rule.getExcused()))
                        .toList(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                list(event, "queryIds", String.class),
                list(event, "statements", String.class));
    }

    private static Result.Rows rows(RowCounts rows) {
        return new Result.Rows(
                rows.getSource(),
                rows.getTarget(),
                rows.getUnchanged(),
                rows.getAccepted(),
                rows.getChanged(),
                rows.getAdded(),
                rows.getRemoved(),
                rows.getExact());
    }

    /** The outcome records name their common fields alike, and each has only those that it needs. */
    private static <T> Optional<T> field(GenericRecord event, String name, Class<T> type) {
        return event.hasField(name) ? Optional.ofNullable(type.cast(event.get(name))) : Optional.empty();
    }

    private static <T> List<T> list(GenericRecord event, String name, Class<T> type) {
        return event.hasField(name)
                ? ((List<?>) event.get(name)).stream().map(type::cast).toList()
                : List.of();
    }
}

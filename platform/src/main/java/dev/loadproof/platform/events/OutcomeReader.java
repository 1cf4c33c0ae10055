package dev.loadproof.platform.events;

import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Finding;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.RuleEffect;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.ValidationFailed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** Events as outcomes and suspected mismatches. An outcome's cell values come apart from it, in {@link ValueChunks}. */
public final class OutcomeReader {
    private OutcomeReader() {}

    /** Empty for an event that ends nothing. */
    public static Optional<Outcome> outcomeIn(SpecificRecord event) {
        if (event instanceof TableMatched matched) {
            return Optional.of(new Outcome.Match(
                    Refs.of(event),
                    matched.getReadAt(),
                    detailsIn(matched),
                    counts(matched.getRows()),
                    key(matched.getKey(), matched.getKeyOrigin())));
        }
        if (event instanceof MismatchExplained explained) {
            List<ChangedColumn> columns = explained.getColumns().stream()
                    .map(column -> new ChangedColumn(
                            column.getName(),
                            column.getChanged(),
                            column.getCause() == null ? null : Cause.valueOf(column.getCause()),
                            column.getDetail()))
                    .toList();
            return Optional.of(new Outcome.Mismatch(
                    Refs.of(event),
                    explained.getReadAt(),
                    detailsIn(explained),
                    explained.getRows() == null ? null : counts(explained.getRows()),
                    key(explained.getKey(), explained.getKeyOrigin()),
                    explained.getKinds().stream().map(MismatchKind::valueOf).toList(),
                    columns,
                    explained.getDifferencesTruncated()));
        }
        if (event instanceof ValidationFailed failed) {
            return Optional.of(new Outcome.NoProof(
                    Refs.of(event),
                    failed.getReadAt(),
                    detailsIn(failed),
                    failed.getRows() == null ? null : counts(failed.getRows()),
                    Outcome.Why.valueOf(failed.getVerdict()),
                    failed.getReason(),
                    failed.getOutage()));
        }
        return Optional.empty();
    }

    public static SuspectedMismatch suspectedIn(TableMismatched event) {
        return new SuspectedMismatch(
                Refs.of(event),
                event.getReadAt(),
                detailsIn(event),
                SpecText.specIn(event.getTask()),
                event.getProvisional(),
                event.getSourceRows(),
                event.getTargetRows(),
                SpecText.hintIn(event.getLead()));
    }

    /** How many chunks of cell values belong to a final outcome's event. */
    public static int chunksOf(SpecificRecord outcome) {
        return (Integer) ((GenericRecord) outcome).get("differenceChunks");
    }

    /** The four records name these fields alike, though one lacks the last two. */
    private static Details detailsIn(SpecificRecordBase event) {
        var scope = (dev.loadproof.schemas.events.Scope) event.get("scope");
        Map<String, Long> rules = new LinkedHashMap<>();
        itemsOf(event, "rules", RuleEffect.class).forEach(rule -> rules.put(rule.getRule(), rule.getExcused()));
        return new Details(
                new Scope(
                        Scope.Part.valueOf(scope.getCoverage()),
                        scope.getFilter(),
                        scope.getExcludedColumns(),
                        scope.getFiles(),
                        scope.getPartitions(),
                        scope.getPinned(),
                        new TreeMap<>(scope.getOptions())),
                itemsOf(event, "schemaFindings", SchemaFinding.class).stream()
                        .map(finding -> new Finding(
                                finding.getColumn(), Finding.Level.valueOf(finding.getLevel()), finding.getMessage()))
                        .toList(),
                itemsOf(event, "warnings", String.class),
                event.hasField("strategy") && event.get("strategy") instanceof String name
                        ? TableOption.Strategy.valueOf(name)
                        : null,
                rules,
                itemsOf(event, "queryIds", String.class),
                itemsOf(event, "statements", String.class),
                CellValues.NONE);
    }

    private static <T> List<T> itemsOf(SpecificRecordBase event, String field, Class<T> type) {
        return event.hasField(field)
                ? ((List<?>) event.get(field)).stream().map(type::cast).toList()
                : List.of();
    }

    private static Counts counts(RowCounts rows) {
        return new Counts(
                rows.getSource(),
                rows.getTarget(),
                rows.getUnchanged(),
                rows.getAccepted(),
                rows.getChanged(),
                rows.getAdded(),
                rows.getRemoved(),
                rows.getExact());
    }

    private static UsedKey key(List<String> columns, String origin) {
        return new UsedKey(columns, UsedKey.Origin.valueOf(origin));
    }
}

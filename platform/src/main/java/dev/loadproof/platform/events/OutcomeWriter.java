package dev.loadproof.platform.events;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.schemas.events.ColumnChanges;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.RuleEffect;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.wire.Models;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Outcomes and suspected mismatches as events. {@link OutcomeReader} takes them back. */
public final class OutcomeWriter {
    static {
        Models.trust();
    }

    private OutcomeWriter() {}

    /** The chunks of its cell values, and last its own event, which must not be sent before them. */
    public static List<SpecificRecord> eventsOf(StageResult result) {
        List<SpecificRecord> events = new ArrayList<>(
                ValueChunks.of(result.ref(), readAt(result), result.details().values()));
        if (result instanceof Outcome.Match match) {
            events.add(matched(match, events.size()));
        } else if (result instanceof Outcome.Mismatch mismatch) {
            events.add(explained(mismatch, events.size()));
        } else if (result instanceof Outcome.NoProof noProof) {
            events.add(failed(noProof, events.size()));
        } else {
            events.add(suspected((SuspectedMismatch) result));
        }
        return events;
    }

    /** For an outcome that has no cell values. */
    public static ValidationFailed eventOf(Outcome.NoProof outcome) {
        return failed(outcome, 0);
    }

    private static TableMatched matched(Outcome.Match match, int chunks) {
        ComparisonRef ref = match.ref();
        Details details = match.details();
        return new TableMatched(
                ref.comparisonId(),
                ref.runId(),
                ref.pair(),
                ref.source(),
                ref.target(),
                ref.loadId(),
                ref.batchId(),
                ref.attempt(),
                readAt(match),
                scope(details),
                rows(match),
                match.key().columns(),
                match.key().origin().name(),
                findings(details),
                details.warnings(),
                strategy(details),
                rules(details),
                details.queryIds(),
                details.statements(),
                chunks);
    }

    private static MismatchExplained explained(Outcome.Mismatch mismatch, int chunks) {
        ComparisonRef ref = mismatch.ref();
        Details details = mismatch.details();
        List<ColumnChanges> columns = mismatch.columns().stream()
                .map(column -> new ColumnChanges(
                        column.name(), column.changed(), Objects.toString(column.cause(), null), column.detail()))
                .toList();
        return new MismatchExplained(
                ref.comparisonId(),
                ref.runId(),
                ref.pair(),
                ref.source(),
                ref.target(),
                ref.loadId(),
                ref.batchId(),
                ref.attempt(),
                readAt(mismatch),
                scope(details),
                mismatch.kinds().stream().map(MismatchKind::name).toList(),
                rows(mismatch),
                columns,
                mismatch.key().columns(),
                mismatch.key().origin().name(),
                findings(details),
                details.warnings(),
                chunks,
                mismatch.listIsCut(),
                strategy(details),
                rules(details),
                details.queryIds(),
                details.statements());
    }

    private static ValidationFailed failed(Outcome.NoProof outcome, int chunks) {
        ComparisonRef ref = outcome.ref();
        Details details = outcome.details();
        return new ValidationFailed(
                ref.comparisonId(),
                ref.runId(),
                ref.pair(),
                ref.source(),
                ref.target(),
                ref.loadId(),
                ref.batchId(),
                ref.attempt(),
                readAt(outcome),
                scope(details),
                outcome.verdict(),
                outcome.reason(),
                outcome.isOutage(),
                rows(outcome),
                findings(details),
                details.warnings(),
                strategy(details),
                rules(details),
                details.queryIds(),
                details.statements(),
                chunks);
    }

    private static TableMismatched suspected(SuspectedMismatch mismatch) {
        ComparisonRef ref = mismatch.ref();
        Details details = mismatch.details();
        return new TableMismatched(
                ref.comparisonId(),
                ref.runId(),
                ref.pair(),
                ref.source(),
                ref.target(),
                ref.loadId(),
                ref.batchId(),
                ref.attempt(),
                readAt(mismatch),
                scope(details),
                mismatch.provisional(),
                mismatch.sourceRows(),
                mismatch.targetRows(),
                findings(details),
                details.warnings(),
                SpecText.of(mismatch.spec()),
                details.queryIds(),
                details.statements(),
                SpecText.of(mismatch.hint()));
    }

    private static Instant readAt(StageResult result) {
        return result.readAt().truncatedTo(ChronoUnit.MICROS);
    }

    private static Scope scope(Details details) {
        var scope = details.scope();
        return new Scope(
                scope.part().name(),
                scope.filter(),
                scope.excludedColumns(),
                scope.files(),
                scope.partitions(),
                scope.pinned(),
                scope.options());
    }

    private static @Nullable RowCounts rows(Outcome outcome) {
        Counts rows = outcome.rows();
        return rows == null
                ? null
                : new RowCounts(
                        rows.source(),
                        rows.target(),
                        rows.unchanged(),
                        rows.accepted(),
                        rows.changed(),
                        rows.added(),
                        rows.removed(),
                        rows.exact());
    }

    private static List<SchemaFinding> findings(Details details) {
        return details.findings().stream()
                .map(finding ->
                        new SchemaFinding(finding.column(), finding.level().name(), finding.message()))
                .toList();
    }

    private static @Nullable String strategy(Details details) {
        return Objects.toString(details.strategy(), null);
    }

    private static List<RuleEffect> rules(Details details) {
        return details.rules().entrySet().stream()
                .map(rule -> new RuleEffect(rule.getKey(), rule.getValue()))
                .toList();
    }
}

package dev.loadproof.report.result;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.UsedKey;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Words an outcome as the public result document. */
public final class Results {
    private Results() {}

    public static Result of(Outcome outcome) {
        ComparisonRef ref = outcome.ref();
        Details details = outcome.details();
        Scope scope = details.scope();
        Counts rows = outcome.rows();
        Optional<Outcome.Mismatch> mismatch =
                outcome instanceof Outcome.Mismatch found ? Optional.of(found) : Optional.empty();
        UsedKey key = outcome instanceof Outcome.Match match
                ? match.key()
                : mismatch.map(Outcome.Mismatch::key).orElse(UsedKey.NONE);
        String error =
                outcome instanceof Outcome.NoProof failed && failed.why() == Outcome.Why.ERROR ? failed.reason() : null;
        Stream<String> remark = outcome instanceof Outcome.NoProof noProof && error == null
                ? Stream.of(noProof.reason())
                : Stream.empty();
        Evidence evidence = evidenceOf(details.values());
        return new Result(
                ref.comparisonId(),
                ref.runId(),
                ref.pair(),
                ref.loadId(),
                ref.batchId(),
                ref.source(),
                ref.target(),
                outcome.verdict(),
                mismatch.stream()
                        .flatMap(found -> found.kinds().stream())
                        .map(MismatchKind::name)
                        .toList(),
                key.columns(),
                key.origin().name(),
                rows == null
                        ? null
                        : new Result.Rows(
                                rows.source(),
                                rows.target(),
                                rows.unchanged(),
                                rows.accepted(),
                                rows.changed(),
                                rows.added(),
                                rows.removed(),
                                rows.exact(),
                                scope.options().containsKey(TableOption.RECHECK.key())
                                        ? Long.valueOf(scope.options().getOrDefault(Scope.IN_FLIGHT, "0"))
                                        : null),
                mismatch.stream()
                        .flatMap(found -> found.columns().stream())
                        .map(column -> new Result.ChangedColumn(
                                column.name(),
                                column.changed(),
                                Objects.toString(column.cause(), null),
                                column.detail()))
                        .toList(),
                details.findings().stream()
                        .map(finding -> new Result.Finding(
                                finding.column(), finding.level().name(), finding.message()))
                        .toList(),
                evidence.differences(),
                mismatch.filter(Outcome.Mismatch::listIsCut).isPresent(),
                Stream.concat(details.warnings().stream(), remark).toList(),
                error,
                new Result.Checked(
                        scope.part().name(),
                        scope.filter(),
                        scope.excludedColumns(),
                        scope.files(),
                        scope.partitions(),
                        scope.pinned(),
                        scope.options()),
                outcome.readAt().truncatedTo(ChronoUnit.MICROS),
                Objects.toString(details.strategy(), null),
                details.rules().entrySet().stream()
                        .map(rule -> new Result.Rule(rule.getKey(), rule.getValue()))
                        .toList(),
                evidence.metrics(),
                evidence.partitions(),
                evidence.patterns(),
                evidence.suggestedRules(),
                evidence.sql(),
                details.queryIds(),
                details.statements());
    }

    static Evidence evidenceOf(CellValues values) {
        return new Evidence(
                values.rows().stream()
                        .map(row -> new Difference(
                                row.change().name(),
                                Objects.toString(row.duplicate(), null),
                                row.key(),
                                row.source(),
                                row.target()))
                        .toList(),
                values.metrics().stream()
                        .map(metric -> new Evidence.Metric(
                                metric.ofPartition(),
                                metric.partition(),
                                metric.column(),
                                metric.name(),
                                metric.source(),
                                metric.target(),
                                metric.equal(),
                                metric.declared() != null))
                        .toList(),
                values.partitions().stream()
                        .map(part -> new Evidence.Partition(
                                part.value(), part.status().name(), part.sourceRows(), part.targetRows()))
                        .toList(),
                values.patterns(),
                values.suggestedRules(),
                values.sql());
    }
}

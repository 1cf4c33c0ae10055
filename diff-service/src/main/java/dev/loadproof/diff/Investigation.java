package dev.loadproof.diff;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.BucketHint;
import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.Extent;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.metrics.Metrics;
import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.diff.cause.Causes;
import dev.loadproof.diff.rows.DiffAccumulator;
import dev.loadproof.diff.rows.MismatchKind;
import dev.loadproof.diff.rows.RecheckKeys;
import dev.loadproof.diff.rows.RowDiff;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.Recheck;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EvidenceChunks;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Domain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Looks into one mismatch, at the levels that its options ask for. */
final class Investigation {
    /** Counting distinct values sorts the table once per column. */
    private static final long MOST_ROWS_FOR_DISTINCT = 100_000;

    private final TableMismatched mismatch;
    private final PreparedComparison comparison;
    private final QueryContext context;
    private final Warehouse scratch;
    private final @Nullable Consumer<RowDifference> everyDifference;
    private final Map<String, List<String>> notes = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private boolean followsHint;

    Investigation(
            TableMismatched mismatch,
            PreparedComparison comparison,
            QueryContext context,
            Warehouse scratch,
            @Nullable Consumer<RowDifference> everyDifference) {
        this.mismatch = mismatch;
        this.comparison = comparison;
        this.context = context;
        this.scratch = scratch;
        this.everyDifference = everyDifference;
    }

    List<SpecificRecord> events() {
        Optional<Recheck> recheck = comparison
                .option(TableOption.RECHECK)
                .filter(any -> comparison.depth().readsEveryRow());
        RecheckKeys recheckKeys = RecheckKeys.everyone();
        for (int left = recheck.map(Recheck::times).orElse(0); left > 0; left--) {
            DiffAccumulator diff;
            try (ReadTransactions reads = new ReadTransactions(context, comparison.sides())) {
                diff = new RowDiff(comparison, new Coverage.WholeTable(), reads, scratch)
                        .count(expectedRows(), recheckKeys.remembering(), null);
                if (diff.differingRows() == 0) {
                    return concluded(diff, comparison, new Coverage.WholeTable(), reads);
                }
            }
            recheckKeys = diff.recheckKeys().next();
            context.pause(recheck.orElseThrow().after());
        }
        try (ReadTransactions reads = new ReadTransactions(context, comparison.sides())) {
            return lastLook(reads, recheckKeys);
        }
    }

    private long expectedRows() {
        return Math.max(
                requireNonNullElse(mismatch.getSourceRows(), 0L), requireNonNullElse(mismatch.getTargetRows(), 0L));
    }

    private List<SpecificRecord> lastLook(ReadTransactions reads, RecheckKeys recheckKeys) {
        Coverage coverage = Coverage.of(comparison, reads);
        Depth depth = comparison.depth();
        if (coverage instanceof Coverage.Superseded superseded) {
            return List.of(ComparisonRef.of(mismatch).failed(Verdict.SUPERSEDED, superseded.reason()));
        }
        if (coverage instanceof Coverage.Proved) {
            return List.of(ComparisonRef.of(mismatch)
                    .failed(Verdict.SUPERSEDED, "Another check has proved this load in the meantime."));
        }
        if (depth.readsEveryRow() && !depth.alwaysMeasures()) {
            DiffAccumulator diff = new RowDiff(comparison, coverage, reads, scratch)
                    .count(expectedRows(), recheckKeys, everyDifference, key -> byHint(key, reads));
            if (depth.measuresMismatches()
                    && diff.differingRows() > 0
                    && diff.counts().getExact()
                    && comparison.spec().load() == null) {
                measure(diff, reads);
            }
            return concluded(diff, comparison, coverage, reads);
        }
        Metrics metrics = Metrics.asCheck(comparison, reads);
        notes.putAll(metrics.notes());
        PreparedComparison read = metrics.sampled();
        DiffAccumulator diff = depth.rows()
                ? new RowDiff(read, coverage, reads, scratch).count(expectedRows(), recheckKeys, everyDifference)
                : DiffAccumulator.withoutRows(comparison);
        if (!depth.readsEveryRow()) {
            diff.extendTo(metrics.rows(Role.SOURCE), metrics.rows(Role.TARGET), metrics.differ());
        }
        return concluded(diff, read, coverage, reads);
    }

    private Optional<Buckets> byHint(Key key, ReadTransactions reads) {
        Optional<Buckets> buckets = BucketHint.fromText(mismatch.getLead())
                .filter(hint -> comparison.option(TableOption.RECHECK).isEmpty())
                .flatMap(hint -> Buckets.following(hint, comparison, reads, key));
        followsHint = buckets.isPresent();
        return buckets;
    }

    /** The verdict stands without these, so a failure is only a warning. */
    private void measure(DiffAccumulator diff, ReadTransactions reads) {
        try {
            notes.putAll(Metrics.explaining(
                            comparison, reads, diff.affectedColumns(), expectedRows() <= MOST_ROWS_FOR_DISTINCT)
                    .notes());
        } catch (LoadproofException e) {
            warnings.add("The metrics could not be computed: " + e.message());
        }
    }

    private List<SpecificRecord> concluded(
            DiffAccumulator diff, PreparedComparison read, Coverage coverage, ReadTransactions reads) {
        Optional<String> doubt = comparison.whyUnproven().or(() -> unseenByText(diff));
        RowCounts counts = diff.counts();
        boolean isRefused = diff.differingRows() > diff.differences().size()
                && comparison.depth().rows()
                && everyDifference == null
                && comparison.option(TableOption.ON_TOO_MANY) == TableOption.TooMany.FAIL;
        boolean differs = !diff.kinds().isEmpty();
        SpecificRecordBase outcome = ComparisonRef.of(mismatch)
                .<SpecificRecordBase>newOutcome(
                        isRefused || (!differs && doubt.isPresent())
                                ? ValidationFailed::new
                                : differs ? MismatchExplained::new : TableMatched::new,
                        followsHint ? mismatch.getReadAt() : reads.takenAt());
        if (outcome instanceof ValidationFailed failed) {
            failed.setVerdict((isRefused ? Verdict.ERROR : Verdict.UNPROVEN).name());
            failed.setReason(isRefused ? tooMany(diff) : doubt.orElseThrow());
        } else {
            outcome.put("key", diff.key().names());
            outcome.put("keyOrigin", diff.key().origin().name());
        }
        if (outcome instanceof MismatchExplained explained) {
            explain(explained, diff, reads);
        }
        Extent extent = read.extent(coverage);
        outcome.put(
                "scope",
                Scope.newBuilder(mismatch.getScope())
                        .setCoverage(extent.coverage())
                        .setExcludedColumns(extent.excludedColumns())
                        .setPartitions(extent.partitions())
                        .setPinned(extent.pinned())
                        .build());
        outcome.put("rows", counts);
        outcome.put(
                "strategy",
                comparison.depth().rows() ? comparison.hashing().strategy().name() : null);
        outcome.put("rules", diff.rules());
        outcome.put(
                "schemaFindings",
                comparison.pairing().findings().stream()
                        .map(finding -> new SchemaFinding(
                                finding.column(), finding.level().name(), finding.message()))
                        .toList());
        outcome.put(
                "warnings",
                Stream.of(comparison.warnings(counts.getSource(), counts.getTarget()), diff.warnings(), warnings)
                        .flatMap(List::stream)
                        .toList());
        outcome.put(
                "queryIds",
                Stream.concat(mismatch.getQueryIds().stream(), context.queryIds().stream())
                        .toList());
        outcome.put(
                "statements",
                comparison.option(TableOption.SHOW_SQL)
                        ? Stream.concat(mismatch.getStatements().stream(), context.statements().stream())
                                .toList()
                        : List.of());
        return isRefused ? List.of(outcome) : EvidenceChunks.before(outcome, diff.differences(), notes);
    }

    private String tooMany(DiffAccumulator diff) {
        return (diff.counts().getExact() ? "" : "At least ") + diff.differingRows()
                + " rows differ, which is more than the " + comparison.option(TableOption.MAX_DIFFERENCES)
                + " that may be listed, so none is. Narrow the comparison with where, raise max-differences, or set on-too-many to truncate.";
    }

    private void explain(MismatchExplained explained, DiffAccumulator diff, ReadTransactions reads) {
        Causes causes = diff.causes();
        explained.setKinds(diff.kinds().stream().map(MismatchKind::name).toList());
        explained.setColumns(diff.changedColumns());
        explained.setDifferencesTruncated(diff.isListCut());
        boolean mayLook = diff.counts().getExact() && warnings.isEmpty();
        Map.of(
                        "suggestedRules",
                        causes.suggestedRules(),
                        "sql",
                        causes.sql(diff.differences()),
                        "patterns",
                        mayLook ? causes.patterns(reads) : List.<String>of())
                .forEach((member, texts) ->
                        notes.put(member, texts.stream().map(Json::write).toList()));
    }

    private Optional<String> unseenByText(DiffAccumulator diff) {
        boolean mayBeUnseen = diff.metAnAlarm()
                && diff.counts().getAccepted() == 0
                && comparison.hashing().strategy() == TableOption.Strategy.NATIVE
                && !comparison.source().dialect().values().spellsStructuresExactly()
                && comparison.columns().stream().anyMatch(column -> column.domain() == Domain.STRUCTURE);
        return mayBeUnseen
                ? Optional.of(
                        "The hashes differ, but the rows print alike. A float within a VARIANT may differ in its last digits; compare it as a column of its own with select.")
                : Optional.empty();
    }
}

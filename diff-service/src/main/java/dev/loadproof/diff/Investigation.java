package dev.loadproof.diff;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.Extent;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.Lead;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.comparison.metrics.Metrics;
import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.diff.cause.Causes;
import dev.loadproof.diff.rows.MismatchKind;
import dev.loadproof.diff.rows.RowDiff;
import dev.loadproof.diff.rows.Suspects;
import dev.loadproof.diff.rows.Tally;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.Recheck;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.schemas.EvidenceChunks;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.warehouse.Errand;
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
    private final Comparison comparison;
    private final Errand errand;
    private final Warehouse scratch;
    private final @Nullable Consumer<RowDifference> everyDifference;
    private final Map<String, List<String>> notes = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private boolean followsLead;

    Investigation(
            TableMismatched mismatch,
            Comparison comparison,
            Errand errand,
            Warehouse scratch,
            @Nullable Consumer<RowDifference> everyDifference) {
        this.mismatch = mismatch;
        this.comparison = comparison;
        this.errand = errand;
        this.scratch = scratch;
        this.everyDifference = everyDifference;
    }

    List<SpecificRecord> events() {
        Optional<Recheck> recheck = comparison
                .option(TableOption.RECHECK)
                .filter(any -> comparison.depth().readsEveryRow());
        Suspects suspects = Suspects.everyone();
        for (int left = recheck.map(Recheck::times).orElse(0); left > 0; left--) {
            Tally tally;
            try (Snapshot snapshot = new Snapshot(errand, comparison.sides())) {
                tally = new RowDiff(comparison, new Coverage.WholeTable(), snapshot, scratch)
                        .count(expectedRows(), suspects.remembering(), null);
                if (tally.differingRows() == 0) {
                    return concluded(tally, comparison, new Coverage.WholeTable(), snapshot);
                }
            }
            suspects = tally.suspects().next();
            errand.pause(recheck.orElseThrow().after());
        }
        try (Snapshot snapshot = new Snapshot(errand, comparison.sides())) {
            return lastLook(snapshot, suspects);
        }
    }

    private long expectedRows() {
        return Math.max(
                requireNonNullElse(mismatch.getSourceRows(), 0L), requireNonNullElse(mismatch.getTargetRows(), 0L));
    }

    private List<SpecificRecord> lastLook(Snapshot snapshot, Suspects suspects) {
        Coverage coverage = Coverage.of(comparison, snapshot);
        Depth depth = comparison.depth();
        if (coverage instanceof Coverage.Superseded superseded) {
            return List.of(Subject.of(mismatch).failed(Verdict.SUPERSEDED, superseded.reason()));
        }
        if (coverage instanceof Coverage.Proved) {
            return List.of(Subject.of(mismatch)
                    .failed(Verdict.SUPERSEDED, "Another check has proved this load in the meantime."));
        }
        if (depth.readsEveryRow() && !depth.alwaysMeasures()) {
            Tally tally = new RowDiff(comparison, coverage, snapshot, scratch)
                    .count(expectedRows(), suspects, everyDifference, key -> byLead(key, snapshot));
            if (depth.measuresMismatches()
                    && tally.differingRows() > 0
                    && tally.counts().getExact()
                    && comparison.task().load() == null) {
                measure(tally, snapshot);
            }
            return concluded(tally, comparison, coverage, snapshot);
        }
        Metrics metrics = Metrics.asCheck(comparison, snapshot);
        notes.putAll(metrics.notes());
        Comparison read = metrics.sampled();
        Tally tally = depth.rows()
                ? new RowDiff(read, coverage, snapshot, scratch).count(expectedRows(), suspects, everyDifference)
                : Tally.withoutRows(comparison);
        if (!depth.readsEveryRow()) {
            tally.extendTo(metrics.rows(Role.SOURCE), metrics.rows(Role.TARGET), metrics.differ());
        }
        return concluded(tally, read, coverage, snapshot);
    }

    private Optional<Buckets> byLead(Key key, Snapshot snapshot) {
        Optional<Buckets> buckets = Lead.fromText(mismatch.getLead())
                .filter(lead -> comparison.option(TableOption.RECHECK).isEmpty())
                .flatMap(lead -> Buckets.following(lead, comparison, snapshot, key));
        followsLead = buckets.isPresent();
        return buckets;
    }

    /** The verdict stands without these, so a failure is only a warning. */
    private void measure(Tally tally, Snapshot snapshot) {
        try {
            notes.putAll(Metrics.explaining(
                            comparison, snapshot, tally.affectedColumns(), expectedRows() <= MOST_ROWS_FOR_DISTINCT)
                    .notes());
        } catch (LoadproofException e) {
            warnings.add("The metrics could not be computed: " + e.message());
        }
    }

    private List<SpecificRecord> concluded(Tally tally, Comparison read, Coverage coverage, Snapshot snapshot) {
        Optional<String> doubt = comparison.whyUnproven().or(() -> unseenByText(tally));
        RowCounts counts = tally.counts();
        boolean isRefused = tally.differingRows() > tally.differences().size()
                && comparison.depth().rows()
                && everyDifference == null
                && comparison.option(TableOption.ON_TOO_MANY) == TableOption.TooMany.FAIL;
        boolean differs = !tally.kinds().isEmpty();
        SpecificRecordBase outcome = Subject.of(mismatch)
                .<SpecificRecordBase>newOutcome(
                        isRefused || (!differs && doubt.isPresent())
                                ? ValidationFailed::new
                                : differs ? MismatchExplained::new : TableMatched::new,
                        followsLead ? mismatch.getReadAt() : snapshot.takenAt());
        if (outcome instanceof ValidationFailed failed) {
            failed.setVerdict((isRefused ? Verdict.ERROR : Verdict.UNPROVEN).name());
            failed.setReason(isRefused ? tooMany(tally) : doubt.orElseThrow());
        } else {
            outcome.put("key", tally.key().names());
            outcome.put("keyOrigin", tally.key().origin().name());
        }
        if (outcome instanceof MismatchExplained explained) {
            explain(explained, tally, snapshot);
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
        outcome.put("rules", tally.rules());
        outcome.put(
                "schemaFindings",
                comparison.pairing().findings().stream()
                        .map(finding -> new SchemaFinding(
                                finding.column(), finding.level().name(), finding.message()))
                        .toList());
        outcome.put(
                "warnings",
                Stream.of(comparison.warnings(counts.getSource(), counts.getTarget()), tally.warnings(), warnings)
                        .flatMap(List::stream)
                        .toList());
        outcome.put(
                "queryIds",
                Stream.concat(mismatch.getQueryIds().stream(), errand.queryIds().stream())
                        .toList());
        outcome.put(
                "statements",
                comparison.option(TableOption.SHOW_SQL)
                        ? Stream.concat(mismatch.getStatements().stream(), errand.statements().stream())
                                .toList()
                        : List.of());
        return isRefused ? List.of(outcome) : EvidenceChunks.before(outcome, tally.differences(), notes);
    }

    private String tooMany(Tally tally) {
        return (tally.counts().getExact() ? "" : "At least ") + tally.differingRows()
                + " rows differ, which is more than the " + comparison.option(TableOption.MAX_DIFFERENCES)
                + " that may be listed, so none is. Narrow the comparison with where, raise max-differences, or set on-too-many to truncate.";
    }

    private void explain(MismatchExplained explained, Tally tally, Snapshot snapshot) {
        Causes causes = tally.causes();
        explained.setKinds(tally.kinds().stream().map(MismatchKind::name).toList());
        explained.setColumns(tally.changedColumns());
        explained.setDifferencesTruncated(tally.isListCut());
        boolean mayLook = tally.counts().getExact() && warnings.isEmpty();
        Map.of(
                        "suggestedRules",
                        causes.suggestedRules(),
                        "sql",
                        causes.sql(tally.differences()),
                        "patterns",
                        mayLook ? causes.patterns(snapshot) : List.<String>of())
                .forEach((member, texts) ->
                        notes.put(member, texts.stream().map(Json::write).toList()));
    }

    private Optional<String> unseenByText(Tally tally) {
        boolean mayBeUnseen = tally.metAnAlarm()
                && tally.counts().getAccepted() == 0
                && comparison.hashing().strategy() == TableOption.Strategy.NATIVE
                && !comparison.source().dialect().values().spellsStructuresExactly()
                && comparison.columns().stream().anyMatch(column -> column.domain() == Domain.STRUCTURE);
        return mayBeUnseen
                ? Optional.of(
                        "The hashes differ, but the rows print alike. A float within a VARIANT may differ in its last digits; compare it as a column of its own with select.")
                : Optional.empty();
    }
}

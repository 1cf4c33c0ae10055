package dev.loadproof.comparison.diff;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.cause.Causes;
import dev.loadproof.comparison.cause.Trials;
import dev.loadproof.comparison.failure.Failures;
import dev.loadproof.comparison.metrics.ControlTotals;
import dev.loadproof.comparison.metrics.Metrics;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.BucketHint;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.Recheck;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Differences;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.Domain;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks into one suspected mismatch, at the levels that its options ask for. */
final class Investigation {
    /** Counting distinct values sorts the table once per column. */
    private static final long MOST_ROWS_FOR_DISTINCT = 100_000;

    private final SuspectedMismatch mismatch;
    private final PreparedComparison comparison;
    private final QueryContext context;
    private final Warehouses warehouses;
    private final @Nullable Consumer<CellValues.Row> everyDifference;
    private CellValues metrics = CellValues.NONE;
    private @Nullable LoadproofException metricsFailure;
    private boolean followsHint;
    private boolean locatesDifferences;

    Investigation(
            SuspectedMismatch mismatch,
            PreparedComparison comparison,
            QueryContext context,
            Warehouses warehouses,
            @Nullable Consumer<CellValues.Row> everyDifference) {
        this.mismatch = mismatch;
        this.comparison = comparison;
        this.context = context;
        this.warehouses = warehouses;
        this.everyDifference = everyDifference;
    }

    Outcome outcome() {
        Optional<Recheck> recheck = comparison
                .option(TableOption.RECHECK)
                .filter(any -> comparison.depth().readsEveryRow());
        RecheckKeys recheckKeys = RecheckKeys.everyone();
        for (int left = recheck.map(Recheck::times).orElse(0); left > 0; left--) {
            DiffAccumulator diff;
            try (ReadTransactions reads = new ReadTransactions(context, comparison.sides())) {
                diff = new RowDiff(comparison, new Coverage.WholeTable(), reads, warehouses.spill())
                        .count(expectedRows(), recheckKeys.remembering(), null, key -> Optional.empty());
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

    /** For a comparison that is not rechecked, from rows that have been fetched. */
    Outcome outcomeFrom(ReadTransactions reads) {
        return lastLook(reads, RecheckKeys.everyone());
    }

    private long expectedRows() {
        return Math.max(requireNonNullElse(mismatch.sourceRows(), 0L), requireNonNullElse(mismatch.targetRows(), 0L));
    }

    private Outcome lastLook(ReadTransactions reads, RecheckKeys recheckKeys) {
        Coverage coverage = Coverage.of(comparison, reads);
        Depth depth = comparison.depth();
        if (coverage instanceof Coverage.Superseded superseded) {
            return Outcome.noProof(mismatch.ref(), Outcome.Why.SUPERSEDED, superseded.reason());
        }
        if (coverage instanceof Coverage.Proved) {
            return Outcome.noProof(
                    mismatch.ref(), Outcome.Why.SUPERSEDED, "Another check has proved this load in the meantime.");
        }
        if (depth.isRowsAlone()) {
            DiffAccumulator diff = new RowDiff(
                            comparison,
                            coverage,
                            reads,
                            warehouses.spill(),
                            BucketHint.MOST_DIFFER.equals(mismatch.hint()))
                    .count(expectedRows(), recheckKeys, everyDifference, key -> byHint(key, reads));
            if (depth.measuresMismatches()
                    && diff.differingRows() > 0
                    && diff.isExact()
                    && comparison.spec().load() == null) {
                measure(diff, reads);
            }
            return concluded(diff, comparison, coverage, reads);
        }
        Metrics measured = Metrics.asCheck(comparison, reads);
        metrics = measured.values();
        PreparedComparison read = measured.sampled();
        DiffAccumulator diff = depth.rows()
                ? new RowDiff(read, coverage, reads, warehouses.spill())
                        .count(expectedRows(), recheckKeys, everyDifference, key -> Optional.empty())
                : DiffAccumulator.withoutRows(comparison);
        if (!depth.readsEveryRow()) {
            diff.extendTo(measured.rows(Role.SOURCE), measured.rows(Role.TARGET), measured.differ());
        }
        return concluded(diff, read, coverage, reads);
    }

    private Optional<Buckets> byHint(Key key, ReadTransactions reads) {
        Optional<Buckets> buckets = Optional.ofNullable(mismatch.hint())
                .filter(hint -> comparison.option(TableOption.RECHECK).isEmpty())
                .flatMap(hint -> Buckets.following(hint, comparison, reads, key));
        followsHint = buckets.isPresent();
        return buckets;
    }

    /** The verdict stands without these, so a failure is only a warning. */
    private void measure(DiffAccumulator diff, ReadTransactions reads) {
        try {
            Metrics measured = Metrics.explaining(
                    comparison, reads, diff.affectedColumns(), expectedRows() <= MOST_ROWS_FOR_DISTINCT);
            metrics = measured.values();
            locatesDifferences = measured.locatesDifferences();
        } catch (LoadproofException e) {
            metricsFailure = e;
        }
    }

    private Outcome concluded(
            DiffAccumulator diff, PreparedComparison read, Coverage coverage, ReadTransactions reads) {
        List<String> uncompared = joined(comparison.depth().shortfall(), unseenInText(diff));
        Differences found = diff.differences(uncompared);
        boolean isRefused = found.rows() > found.listed()
                && comparison.depth().rows()
                && everyDifference == null
                && comparison.option(TableOption.ON_TOO_MANY) == TableOption.TooMany.FAIL;
        // Taken before the search for patterns, whose SQL quotes cells: statements travel with the outcome.
        List<String> statements = joined(mismatch.details().statements(), read.statementsOf(context));
        CellValues values = isRefused ? CellValues.NONE : valuesOf(diff, reads);
        ControlTotals totals = ControlTotals.of(comparison, reads, found.rows() + found.accepted() == 0);
        // Trying a rule out and wording a failure take connections of their own.
        reads.close();
        if (!isRefused) {
            values = diff.causes()
                    .withSuggestions(
                            values, new Trials(diff.key(), found, diff.rows(Role.SOURCE), this::differencesUnder));
            found = diff.differences(uncompared);
        }
        List<String> warnings =
                joined(comparison.warnings(diff.rows(Role.SOURCE), diff.rows(Role.TARGET)), diff.warnings());
        if (metricsFailure != null) {
            warnings = joined(
                    warnings,
                    List.of("The metrics could not be computed: "
                            + new Failures(warehouses)
                                    .outcomeOf(mismatch.ref(), comparison.spec(), metricsFailure)
                                    .reason()));
        }
        Details details = read.details(
                coverage,
                warnings,
                diff.rules(),
                joined(mismatch.details().queryIds(), context.queryIds()),
                statements,
                values);
        // The same faulty SQL is not reported twice.
        details = metricsFailure != null && totals.failure() != null ? details : totals.addedTo(details);
        Outcome outcome = Verdicts.decide(
                mismatch.ref(),
                followsHint ? mismatch.readAt() : reads.takenAt(),
                read.reading(Role.SOURCE, diff.rows(Role.SOURCE)),
                read.reading(Role.TARGET, diff.rows(Role.TARGET)),
                found,
                diff.key().used(),
                locatesDifferences
                        ? details.within(details.scope().noting(Map.of(Scope.DIFFERENCES_LOCATED, "true")))
                        : details);
        return isRefused
                ? new Outcome.NoProof(
                        outcome.ref(),
                        outcome.readAt(),
                        details,
                        outcome.rows(),
                        Outcome.Why.ERROR,
                        tooMany(found),
                        false)
                : outcome;
    }

    private CellValues valuesOf(DiffAccumulator diff, ReadTransactions reads) {
        Causes causes = diff.causes();
        return new CellValues(
                diff.listed(),
                metrics.metrics(),
                metrics.partitions(),
                diff.isExact() && metricsFailure == null ? causes.patterns(reads) : List.of(),
                List.of(),
                causes.sql(diff.listed()));
    }

    /** No rule applies to the proof of a load, and one that fails is not to be offered. */
    private Optional<Differences> differencesUnder(TableOptions more) {
        if (comparison.spec().load() != null) {
            return Optional.empty();
        }
        try {
            PreparedComparison tried = comparison.trying(more);
            try (ReadTransactions reads = new ReadTransactions(context, tried.sides())) {
                return Optional.of(new RowDiff(tried, new Coverage.WholeTable(), reads, warehouses.spill())
                        .count(expectedRows(), RecheckKeys.everyone(), null, key -> Optional.empty())
                        .differences(List.of()));
            }
        } catch (LoadproofException e) {
            return Optional.empty();
        }
    }

    private String tooMany(Differences found) {
        return (found.exact() ? "" : "At least ") + found.rows() + " rows differ, which is more than the "
                + comparison.option(TableOption.MAX_DIFFERENCES)
                + " that may be listed, so none is. Narrow the comparison with where, raise max-differences, or set on-too-many to truncate.";
    }

    /** The native hash sees more of a structure than its text shows, on an engine that rounds floats as it prints them. */
    private List<String> unseenInText(DiffAccumulator diff) {
        boolean mayBeUnseen = diff.hashesDifferUnexcused()
                && comparison.hashing().strategy() == TableOption.Strategy.NATIVE
                && !comparison.source().dialect().values().spellsStructuresExactly()
                && comparison.columns().stream().anyMatch(column -> column.domain() == Domain.STRUCTURE);
        return mayBeUnseen
                ? List.of(
                        "the hashes differ. A float within a structure may differ in digits that are not printed; compare it as a column of its own with select")
                : List.of();
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}

package dev.loadproof.comparison.diff;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Query;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.RowsInHand;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.batch.Batches;
import dev.loadproof.comparison.batch.Descriptions;
import dev.loadproof.comparison.failure.Failures;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.warehouse.PackedRow;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.types.Domain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fetches both sides of many small mismatches with one statement, and explains each from the rows in hand. */
final class SmallDiffs {
    /** In one statement, and so in one pair. Beyond this it is quicker to narrow the search in the warehouse. */
    private static final long MOST_ROWS = 10_000;

    private static final long MOST_CELLS_PER_PAIR = 200_000;
    /** Shared out among a statement's rows. A longer row is cut short in the warehouse, so no result can fill the heap. */
    private static final long MOST_CHARACTERS =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 64);

    private record Small(MismatchGroup group, PreparedComparison comparison) {
        /** Leaves room for a table that has grown since it was hashed. */
        int rowLimit(Role role) {
            SuspectedMismatch mismatch = group.mismatch();
            long rows = requireNonNull(role == Role.SOURCE ? mismatch.sourceRows() : mismatch.targetRows());
            return (int) (rows + rows / 8 + 10);
        }
    }

    private final Explainer explainer;
    private final Predicate<ComparisonRef> stopped;
    private final Map<MismatchGroup, Outcome> outcomes = new HashMap<>();

    SmallDiffs(Explainer explainer, Predicate<ComparisonRef> stopped) {
        this.explainer = explainer;
        this.stopped = stopped;
    }

    /** Whether the tables are small, and the options ask for nothing that takes SQL of its own or depends on buckets. */
    static boolean mayTake(SuspectedMismatch mismatch) {
        ComparisonSpec spec = mismatch.spec();
        TableOptions options = spec.options();
        return spec.absent() == null
                && spec.load() == null
                && spec.tables().size() == 2
                && mismatch.sourceRows() != null
                && mismatch.targetRows() != null
                && mismatch.hint() == null
                && mismatch.rows() <= MOST_ROWS
                && Depth.of(options).isRowsAlone()
                && !options.get(TableOption.SHOW_SQL)
                && options.get(TableOption.METRICS).isEmpty()
                && Stream.of(TableOption.RECHECK, TableOption.STOP_AFTER, TableOption.PARTITION_BY)
                        .allMatch(option -> options.get(option).isEmpty());
    }

    /** Each batch has one time limit. */
    static List<List<MismatchGroup>> batchesOf(List<MismatchGroup> groups, int mostPairs) {
        List<List<MismatchGroup>> batches = new ArrayList<>();
        for (List<MismatchGroup> alike : groups.stream()
                .collect(Collectors.groupingBy(SmallDiffs::timeLimitOf))
                .values()) {
            long room = -1;
            for (MismatchGroup group : alike) {
                if (group.mismatch().rows() > room
                        || batches.get(batches.size() - 1).size() == mostPairs) {
                    batches.add(new ArrayList<>());
                    room = MOST_ROWS;
                }
                batches.get(batches.size() - 1).add(group);
                room -= group.mismatch().rows();
            }
        }
        return batches;
    }

    private static Duration timeLimitOf(MismatchGroup group) {
        return group.spec().options().get(TableOption.TIME_LIMIT);
    }

    /** Those without an outcome here are to be diffed in the warehouse, which also finds the words for their failures. */
    Map<MismatchGroup, Outcome> outcomesOf(List<MismatchGroup> batch) {
        List<MismatchGroup> wanted =
                batch.stream().filter(group -> !group.isStopped(stopped)).toList();
        Descriptions tables =
                new Descriptions(wanted.stream().map(MismatchGroup::spec).toList(), explainer.warehouses());
        List<Small> small = new ArrayList<>();
        try {
            for (MismatchGroup group : wanted) {
                try {
                    small.add(new Small(
                            group, PreparedComparison.prepare(group.spec(), explainer.warehouses(), tables::of)));
                } catch (RuntimeException e) {
                    fail(group, LoadproofException.from(e));
                }
            }
            Batches.isolating(
                    small.stream().filter(SmallDiffs::canBeFetched).toList(),
                    some -> diffTogether(some, tables),
                    (one, failure) -> fail(one.group, failure));
        } finally {
            small.forEach(one -> one.comparison.close());
        }
        return outcomes;
    }

    /** What has been waited for once is not waited for again. */
    private void fail(MismatchGroup group, LoadproofException failure) {
        if (!group.isStopped(stopped) && (failure.isOutage() || QueryContext.isTimeLimit(failure))) {
            outcomes.put(
                    group,
                    new Failures(explainer.warehouses())
                            .outcomeOf(group.mismatch().ref(), group.spec(), failure));
        }
    }

    private static boolean canBeFetched(Small one) {
        List<ColumnPair> columns = one.comparison.hashed();
        boolean hasStructures = columns.stream().anyMatch(column -> column.domain() == Domain.STRUCTURE);
        return !columns.isEmpty()
                && columns.size() * one.group.mismatch().rows() <= MOST_CELLS_PER_PAIR
                && one.comparison.sides().stream()
                        .allMatch(side -> side.hashes()
                                .filter(sql -> !hasStructures || sql.spellsStructuresExactly())
                                .isPresent());
    }

    private void diffTogether(List<Small> pairs, Descriptions tables) {
        QueryContext context = new QueryContext(
                pairs.get(0).group.mismatch().ref().runId(),
                timeLimitOf(pairs.get(0).group),
                () -> pairs.stream().anyMatch(one -> one.group.isStopped(stopped)));
        long longestRow = MOST_CHARACTERS
                / pairs.stream()
                        .mapToLong(one -> one.rowLimit(Role.SOURCE) + one.rowLimit(Role.TARGET))
                        .sum();
        List<Side> sides = new ArrayList<>();
        List<Query> queries = new ArrayList<>();
        for (Small one : pairs) {
            for (Side side : one.comparison.sides()) {
                String row = PackedRow.sql(side.hashes().orElseThrow(), side.operands(one.comparison.hashed()));
                String select = "SELECT left(" + row + ", " + longestRow + ") AS lp_row FROM " + side.rows();
                queries.add(new Query(
                        side.warehouse(),
                        "SELECT " + sides.size() + ", 1, lp_row FROM ("
                                + side.dialect().limited(select, one.rowLimit(side.role())) + ") lp_rows"));
                sides.add(side);
            }
        }
        List<List<String>> rows = Stream.<List<String>>generate(ArrayList::new)
                .limit(sides.size())
                .toList();
        ReadTransactions reads = new ReadTransactions(context, sides);
        Predicate<ComparisonSpec> changed;
        try (reads) {
            changed = tables.read(
                    reads,
                    pairs.stream().map(one -> one.group.spec()).toList(),
                    queries,
                    row -> rows.get(row.getInt(1)).add(row.getString(3)));
        }
        for (int i = 0; i < pairs.size(); i++) {
            Small one = pairs.get(i);
            List<List<String>> own = rows.subList(2 * i, 2 * i + 2);
            if (!changed.test(one.group.spec())
                    && Stream.of(Role.values())
                            .allMatch(role -> own.get(role.index()).size() < one.rowLimit(role))) {
                explain(one, own, reads);
            }
        }
    }

    /** The listener hears of no row until the outcome is sure, or a second diff would repeat them. */
    private void explain(Small one, List<List<String>> rows, ReadTransactions reads) {
        SuspectedMismatch mismatch = one.group.mismatch();
        BiConsumer<ComparisonRef, CellValues.Row> listener = explainer.everyDifference();
        List<CellValues.Row> differences = new ArrayList<>();
        try {
            Outcome outcome = new Investigation(
                            mismatch,
                            one.comparison,
                            reads.context(),
                            explainer.warehouses(),
                            listener == null ? null : differences::add)
                    .outcomeFrom(reads.leaving(new RowsInHand(one.comparison, rows)));
            differences.forEach(row -> requireNonNull(listener).accept(mismatch.ref(), row));
            outcomes.put(one.group, outcome);
        } catch (RowsInHand.NeedsWarehouse e) {
            // It is left without an outcome.
        } catch (RuntimeException e) {
            outcomes.put(
                    one.group,
                    new Failures(explainer.warehouses())
                            .outcomeOf(mismatch.ref(), mismatch.spec(), LoadproofException.from(e)));
        }
    }
}

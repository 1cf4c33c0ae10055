package dev.loadproof.comparison.diff;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.AlikeSides;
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
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
        int[] limits = pairs.stream()
                .flatMapToInt(one -> Stream.of(Role.values()).mapToInt(one::rowLimit))
                .toArray();
        ToIntFunction<AlikeSides> limitOf =
                alike -> alike.slots().stream().mapToInt(slot -> limits[slot]).sum();
        long longestRow = MOST_CHARACTERS / IntStream.of(limits).sum();
        List<AlikeSides> groups =
                AlikeSides.of(pairs.stream().map(Small::comparison).toList(), any -> true);
        List<Query> queries = groups.stream()
                .map(alike -> fetching(alike, limitOf.applyAsInt(alike), longestRow))
                .toList();
        List<List<String>> rows = Stream.<List<String>>generate(ArrayList::new)
                .limit(limits.length)
                .toList();
        ReadTransactions reads = new ReadTransactions(
                context, groups.stream().map(AlikeSides::side).toList());
        Predicate<ComparisonSpec> changed;
        try (reads) {
            changed = tables.read(
                    reads,
                    pairs.stream().map(one -> one.group.spec()).toList(),
                    queries,
                    row -> rows.get(row.getInt(1)).add(row.getString(3)));
        }
        Set<Integer> cutShort = groups.stream()
                .filter(alike -> alike.slots().stream()
                                .mapToInt(slot -> rows.get(slot).size())
                                .sum()
                        == limitOf.applyAsInt(alike))
                .flatMap(alike -> alike.slots().stream().map(slot -> slot / 2))
                .collect(Collectors.toSet());
        for (int i = 0; i < pairs.size(); i++) {
            if (!cutShort.contains(i) && !changed.test(pairs.get(i).group.spec())) {
                explain(pairs.get(i), rows.subList(2 * i, 2 * i + 2), reads);
            }
        }
    }

    private static Query fetching(AlikeSides alike, int mostRows, long longestRow) {
        Side side = alike.side();
        String row = PackedRow.sql(
                side.hashes().orElseThrow(), side.operands(alike.comparison().hashed()));
        String select = "SELECT " + alike.slot() + " AS lp_side, left(" + row + ", " + longestRow + ") AS lp_row FROM "
                + alike.rows();
        return new Query(
                side.warehouse(),
                "SELECT lp_side, 1, lp_row FROM (" + side.dialect().limited(select, mostRows) + ") lp_rows");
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

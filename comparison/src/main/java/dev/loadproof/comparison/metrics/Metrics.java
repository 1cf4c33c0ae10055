package dev.loadproof.comparison.metrics;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Partitioning;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.metrics.Measure.Sort;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.Sample;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.CellValues.Metric;
import dev.loadproof.model.outcome.CellValues.Partition;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Both sides' metrics: all those of the table, and those that differ in a partition. */
public final class Metrics {

    private static final int MOST_LISTED = 5000;
    private static final int LONGEST_VALUE = 200;
    private final PreparedComparison comparison;
    private final List<Metric> metrics = new ArrayList<>();
    private final List<Partition> partitions = new ArrayList<>();
    private final SortedSet<Optional<String>> partitionNames = new TreeSet<>(
            Comparator.comparing((Optional<String> name) -> name.orElse("")).thenComparing(Optional::isPresent));
    private final long[] rows = new long[2];
    private final boolean hashesPartitions;

    private Metrics(
            PreparedComparison comparison, ReadTransactions reads, List<Measure> measures, boolean hashesPartitions) {
        this.comparison = comparison;
        this.hashesPartitions = hashesPartitions;
        List<Map<Optional<String>, @Nullable Object[]>> whole = read(reads, measures, null);
        @Nullable Object[] source = requireNonNull(whole.get(0).get(Optional.<String>empty()));
        @Nullable Object[] target = requireNonNull(whole.get(1).get(Optional.<String>empty()));
        rows[0] = rowsIn(source);
        rows[1] = rowsIn(target);
        judge(false, null, measures, source, target);
        comparison
                .partitioning()
                .ifPresent(by -> measurePartitions(
                        reads,
                        by,
                        hashesPartitions
                                ? Stream.concat(
                                                measures.stream(),
                                                Stream.of(new Measure(
                                                        "hash",
                                                        null,
                                                        Sort.HASH,
                                                        side -> comparison
                                                                .hashing()
                                                                .total(side, comparison.columns()))))
                                        .toList()
                                : measures));
    }
    /** As a check of their own. A column that has an accept rule is left out, since only rows can be excused. */
    public static Metrics asCheck(PreparedComparison comparison, ReadTransactions reads) {
        RuleEvaluator evaluator = new RuleEvaluator(comparison);
        List<ColumnPair> columns = IntStream.range(0, comparison.columns().size())
                .filter(i -> !evaluator.mayAccept(i))
                .mapToObj(comparison.columns()::get)
                .toList();
        return new Metrics(
                comparison,
                reads,
                comparison.depth().alwaysMeasures() ? Measures.of(comparison, columns, true) : List.of(Measures.ROWS),
                false);
    }
    /** To show where rows that are known to differ do so. */
    public static Metrics explaining(
            PreparedComparison comparison, ReadTransactions reads, List<ColumnPair> columns, boolean countsDistinct) {
        boolean hashIsExact = comparison.hashing().isInSql()
                && new RuleEvaluator(comparison).isEmpty()
                && comparison.columns().stream()
                        .allMatch(column -> column.domain().hasOneSpelling());
        return new Metrics(comparison, reads, Measures.of(comparison, columns, countsDistinct), hashIsExact);
    }

    private List<Map<Optional<String>, @Nullable Object[]>> read(
            ReadTransactions reads, List<Measure> measures, @Nullable Partitioning by) {
        if (by == null && reads.inHand().isPresent()) {
            return comparison.sides().stream()
                    .map(side -> Map.<Optional<String>, @Nullable Object[]>of(
                            Optional.empty(), ReadingsInHand.of(reads.inHand().orElseThrow(), side, measures)))
                    .toList();
        }
        List<Map<Optional<String>, @Nullable Object[]>> sides = List.of(new HashMap<>(), new HashMap<>());
        reads.onEach(
                comparison.sides(),
                side -> sides.get(side.role().index())
                        .putAll(Readings.of(reads.of(side), side, measures, by == null ? null : by.on(side.role()))));
        return sides;
    }

    private void measurePartitions(ReadTransactions reads, Partitioning by, List<Measure> measures) {
        List<Map<Optional<String>, @Nullable Object[]>> sides = read(reads, measures, by);
        sides.forEach(side -> partitionNames.addAll(side.keySet()));
        for (Optional<String> name : partitionNames) {
            @Nullable Object[] source = sides.get(0).get(name);
            @Nullable Object[] target = sides.get(1).get(name);
            String shown = comparison.disclosure().partition(name.orElse(null));
            if (source == null || target == null) {
                partitions.add(new Partition(
                        shown,
                        source == null ? CellValues.Status.TARGET_ONLY : CellValues.Status.SOURCE_ONLY,
                        source == null ? 0 : rowsIn(source),
                        target == null ? 0 : rowsIn(target)));
            } else if (!judge(true, shown, measures, source, target)) {
                partitions.add(new Partition(shown, CellValues.Status.DIFFERENT, rowsIn(source), rowsIn(target)));
            }
        }
    }

    private static long rowsIn(@Nullable Object[] readings) {
        return Long.parseLong(String.valueOf(readings[0]));
    }
    /** Lists the group's metrics, and returns whether all of them agree. */
    private boolean judge(
            boolean ofPartition,
            @Nullable String partition,
            List<Measure> measures,
            @Nullable Object[] source,
            @Nullable Object[] target) {
        Judge judge =
                new Judge(comparison.option(TableOption.TOLERANCE), Judge.DEFAULT_TOLERANCE, measures, source, target);
        boolean allAgree = true;
        for (int i = 0; i < measures.size(); i++) {
            Measure measure = measures.get(i);
            boolean equal = judge.agree(i);
            allAgree &= equal;
            if (measure.sort() != Sort.HASH
                    && (!ofPartition || (!equal && metrics.size() < measures.size() + MOST_LISTED))) {
                metrics.add(comparison
                        .disclosure()
                        .metric(
                                new Metric(
                                        ofPartition,
                                        partition,
                                        measure.column() == null
                                                ? null
                                                : measure.column().name(),
                                        measure.name(),
                                        textOf(measure, source[i], Role.SOURCE),
                                        textOf(measure, target[i], Role.TARGET),
                                        equal),
                                measure.computedFrom()));
            }
        }
        return allAgree;
    }

    static @Nullable String textOf(Measure measure, @Nullable Object reading, Role role) {
        ColumnPair column = measure.column();

        if (reading == null) {
            return null;
        }
        String text = reading instanceof Double
                ? Domain.DOUBLE.display(reading.toString(), ColumnType.of(Kind.FLOAT, "DOUBLE"))
                : column != null && (measure.sort() == Sort.VALUE || measure.sort() == Sort.EXACT)
                        ? requireNonNull(column.display(reading.toString(), role))
                        : reading.toString();
        return text.codePointCount(0, text.length()) <= LONGEST_VALUE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE)) + "…";
    }

    /** Whether a partition that is not listed is known to be equal, row for row. */
    public boolean locatesDifferences() {
        return hashesPartitions && !partitions.isEmpty();
    }

    public boolean differ() {
        return !partitions.isEmpty() || metrics.stream().anyMatch(metric -> !metric.equal());
    }

    public long rows(Role role) {
        return rows[role.index()];
    }
    /** The comparison of those rows that are to be read: with sample-partitions, some partitions spread evenly, the last among them. */
    public PreparedComparison sampled() {
        if (comparison.depth().sample().isEmpty()) {
            return comparison;
        }
        if (comparison.partitioning().isEmpty()) {
            throw LoadproofException.invalid("sample-partitions needs partition-by, with a column of "
                    + comparison.spec().target() + ". Add it, or drop the sample.");
        }
        Sample sample = comparison.depth().sample().orElseThrow();
        List<Optional<String>> all = List.copyOf(partitionNames);
        int count = Math.min(sample.count(), all.size());
        return comparison.limitedTo(
                sample.count() == 0
                        ? sample.listed()
                        : IntStream.rangeClosed(1, count)
                                .<@Nullable String>mapToObj(
                                        i -> all.get(i * all.size() / count - 1).orElse(null))
                                .toList());
    }

    public CellValues values() {
        return CellValues.ofMetrics(metrics, partitions);
    }

    /** Has each warehouse check the filter and the custom metrics, without reading a row. */
    public static void describe(PreparedComparison comparison) {
        List<Measure> measures = Measures.of(comparison, List.of(), false);
        comparison
                .sides()
                .forEach(side -> side.typesOf(measures.stream()
                        .map(measure -> measure.sql().apply(side))
                        .toList()));
    }
}

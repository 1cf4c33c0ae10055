package dev.loadproof.comparison.metrics;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues.Metric;
import dev.loadproof.model.outcome.Details;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The metrics that the user declared. Every result has them, and one that differs is a warning beside the verdict.
 *
 * @param failure why they could not be computed
 */
public record ControlTotals(List<Metric> totals, @Nullable String failure) {
    public static final ControlTotals NONE = new ControlTotals(List.of(), null);

    /** Where rows differ, even if rules excuse them, only the noise of adding floats in another order is let pass. */
    private static final double NOISE = 1e-9;

    /** Ask last: a query that fails may spoil the snapshot. */
    public static ControlTotals of(PreparedComparison comparison, ReadTransactions reads, boolean rowsAreEqual) {
        if (comparison.option(TableOption.METRICS).isEmpty()) {
            return NONE;
        }
        try {
            return new ControlTotals(read(comparison, reads, rowsAreEqual ? Judge.DEFAULT_TOLERANCE : NOISE), null);
        } catch (LoadproofException e) {
            reads.context().check();
            if (e.isOutage()) {
                throw e;
            }
            return new ControlTotals(List.of(), comparison.disclosure().reasonOf(e));
        }
    }

    private static List<Metric> read(PreparedComparison comparison, ReadTransactions reads, double floatTolerance) {
        List<Measure> measures = Measures.of(comparison, List.of(), false);
        Map<Role, @Nullable Object[]> sides = new ConcurrentHashMap<>();
        reads.onEach(
                comparison.sides(),
                side -> sides.put(
                        side.role(),
                        requireNonNull(Readings.of(reads.of(side), side, measures, null)
                                .get(Optional.<String>empty()))));
        @Nullable Object[] source = requireNonNull(sides.get(Role.SOURCE));
        @Nullable Object[] target = requireNonNull(sides.get(Role.TARGET));
        Judge judge = new Judge(comparison.option(TableOption.TOLERANCE), floatTolerance, measures, source, target);
        return IntStream.range(0, measures.size())
                .filter(i -> measures.get(i).sort() == Measure.Sort.CUSTOM)
                .mapToObj(i -> {
                    Measure measure = measures.get(i);
                    return comparison
                            .disclosure()
                            .metric(
                                    new Metric(
                                            false,
                                            null,
                                            measure.column() == null
                                                    ? null
                                                    : measure.column().name(),
                                            measure.name(),
                                            Metrics.textOf(measure, source[i], Role.SOURCE),
                                            Metrics.textOf(measure, target[i], Role.TARGET),
                                            judge.agree(i),
                                            true),
                                    measure.computedFrom());
                })
                .toList();
    }

    /** They come first among the metrics, in place of any other reading of them. */
    public Details addedTo(Details details) {
        Stream<String> warnings = failure != null
                ? Stream.of("The control totals could not be computed: " + failure)
                : totals.stream()
                        .filter(total -> !total.equal())
                        .map(total -> "The control total " + total.name()
                                + (total.column() == null ? "" : " of " + total.column())
                                + " differs between the two sides.");
        Stream<Metric> others = details.values().metrics().stream()
                .filter(other -> other.ofPartition()
                        || totals.stream()
                                .noneMatch(total -> total.name().equals(other.name())
                                        && Objects.equals(total.column(), other.column())));
        return details.with(
                Stream.concat(details.warnings().stream(), warnings).toList(),
                details.values()
                        .withMetrics(Stream.concat(totals.stream(), others).toList()));
    }
}

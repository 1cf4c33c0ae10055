package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Differences;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A time in the key that has been shifted, so that rows are paired with their neighbours or with nothing.
 *
 * @param rules those that undo it; none if they might spoil a row that matches
 */
record KeyShift(ColumnPair column, TimeShift shift, List<SuggestedRule> rules) {
    /** Guesses the shift from the two sides' earliest and latest times, and believes it if it ends nine differences in ten. */
    static Optional<KeyShift> find(List<ColumnPair> key, List<CellValues.Metric> metrics, Trials trials) {
        Differences before = trials.before();
        if (before.added() == 0 || before.removed() == 0) {
            return Optional.empty();
        }
        for (ColumnPair column : key) {
            List<Duration> ends = metrics.stream()
                    .filter(metric -> !metric.ofPartition()
                            && column.name().equals(metric.column())
                            && List.of("min", "max").contains(metric.name()))
                    .flatMap(metric -> distanceIn(metric).stream())
                    .toList();
            // A trial reads the whole table, which one late row does not call for.
            boolean isLikely =
                    ends.size() == 2 && (ends.get(0).equals(ends.get(1)) || 2 * before.rows() >= trials.sourceRows());
            for (Duration amount :
                    isLikely && column.normalize() == null ? new LinkedHashSet<>(ends) : Set.<Duration>of()) {
                TimeShift shift = new TimeShift(amount, null);
                List<SuggestedRule> rules = amount.isZero() || (shift.isCheap() && trials.sourceRows() < 3)
                        ? List.of()
                        : shift.rules(column);
                Optional<Differences> after = rules.isEmpty()
                        ? Optional.empty()
                        : trials.differing(before.rows() / 10, SuggestedRule.asOptions(rules, column.name()));
                if (after.isPresent()) {
                    boolean isHarmless = after.get().rows() == 0 || before.changed() == trials.paired();
                    return Optional.of(new KeyShift(column, shift, isHarmless ? rules : List.of()));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<Duration> distanceIn(CellValues.Metric metric) {
        Function<@Nullable String, Optional<LocalDateTime>> time =
                shown -> Optional.ofNullable(shown).map(text -> Moment.parse(text.replace("+00", "")));
        return time.apply(metric.source())
                .flatMap(source -> time.apply(metric.target()).map(target -> Duration.between(source, target)));
    }

    String detail() {
        return column.name() + " is " + shift.detail() + ", so rows miss their partners";
    }
}

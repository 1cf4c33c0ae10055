package dev.loadproof.report.state;

import dev.loadproof.model.outcome.Finding;
import dev.loadproof.report.result.Result;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How badly a pair of tables differs.
 *
 * @param traits its kinds, columns and causes
 */
public record Extent(Set<String> traits, long rows) {
    static final Extent NONE = new Extent(Set.of(), 0);

    static Extent of(Result result) {
        Set<String> traits = new TreeSet<>(result.kinds());
        for (Result.ChangedColumn column : result.columns()) {
            traits.add("column " + column.name());
            Optional.ofNullable(column.cause()).ifPresent(traits::add);
        }
        result.schema().stream()
                .filter(finding -> finding.column() != null && finding.level().equals(Finding.Level.FAILURE.name()))
                .forEach(finding -> traits.add("column " + finding.column()));
        Result.Rows rows = result.rows();
        return new Extent(traits, rows == null ? 0 : rows.changed() + rows.added() + rows.removed());
    }

    public boolean isWorseThan(Extent known) {
        return !known.traits.containsAll(traits) || (known.rows > 0 && rows >= 2 * known.rows);
    }

    /** What the next worsening is measured against, once this one is known: every trait so far, and the rows of now. */
    public Extent following(Extent known) {
        return plus(new Extent(known.traits, 0));
    }

    /** In words, for an extent that is worse than the known one. */
    public String growthSince(Extent known) {
        List<String> gained = traits.stream()
                .filter(trait -> !known.traits.contains(trait))
                .sorted()
                .toList();
        Stream<String> doubled = known.rows > 0 && rows >= 2 * known.rows
                ? Stream.of(rows + " differing rows, up from " + known.rows)
                : Stream.empty();
        return Stream.concat(doubled, gained.stream().limit(10))
                .collect(Collectors.joining(
                        ", ", "New: ", gained.size() > 10 ? " and " + (gained.size() - 10) + " more." : "."));
    }

    Extent plus(Extent other) {
        Set<String> both = new TreeSet<>(traits);
        both.addAll(other.traits);
        return new Extent(both, rows + other.rows);
    }

    Extent less(long otherRows) {
        return new Extent(traits, Math.max(0, rows - otherRows));
    }
}

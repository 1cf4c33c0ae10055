package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.model.Role;
import dev.loadproof.warehouse.types.Domain;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the missing, the extra or the repeated rows of a comparison have in common. */
final class Surplus {

    /** The rows that are looked at together. */
    enum Group {
        MISSING(Role.SOURCE, "missing row"),
        EXTRA(Role.TARGET, "extra row"),
        COPIES_IN_SOURCE(Role.SOURCE, "lost duplicate"),
        COPIES_IN_TARGET(Role.TARGET, "duplicate row");

        final Role side;
        final String noun;

        Group(Role side, String noun) {
            this.side = side;
            this.noun = noun;
        }

        static Group of(Role side, boolean isCopy) {
            if (side == Role.SOURCE) {
                return isCopy ? COPIES_IN_SOURCE : MISSING;
            }
            return isCopy ? COPIES_IN_TARGET : EXTRA;
        }
    }

    /** A condition, and the share of the rows that meet it. */
    record Common(RowCondition condition, double share, boolean isUniversal) {}

    private static final int VALUES_KEPT = 8;
    private static final int LONGEST_VALUE = 100;
    private static final int DAY_LENGTH = "2026-03-01".length();
    private static final int DIGITS_IN_A_LONG = 18;

    /** The values of one column. Timestamps are taken by their day. */
    private final class Values {
        private final int position;
        private final boolean byDay;
        private final FrequentItems<Optional<String>> votes = new FrequentItems<>(VALUES_KEPT);
        private @Nullable String first;
        private boolean varies;

        Values(int position) {
            Domain domain = columns.get(position).domain();
            this.position = position;
            this.byDay = domain == Domain.TIMESTAMP || domain == Domain.INSTANT;
        }

        void add(@Nullable String whole, long weight) {
            if (varies && weight == 0) {
                return;
            }
            String value = byDay && whole != null && whole.length() > DAY_LENGTH && !whole.endsWith("BC")
                    ? whole.substring(0, DAY_LENGTH)
                    : whole;
            boolean isShort = value == null || value.length() <= LONGEST_VALUE;
            if (distinctRows == 0 && isShort) {
                first = value;
            }
            varies |= !isShort || !Objects.equals(first, value);
            if (weight > 0 && isShort) {
                votes.add(Optional.ofNullable(value), weight);
            }
        }

        Optional<Common> common() {
            return votes.commonestFirst().stream()
                    .findFirst()
                    .filter(top -> FrequentItems.isNineInTen(top.getValue().votes(), weighed))
                    .flatMap(top -> RowCondition.ofValue(
                                    columns.get(position),
                                    group.side,
                                    top.getKey().orElse(null),
                                    byDay)
                            .map(condition -> new Common(
                                    condition, (double) top.getValue().votes() / weighed, !varies)));
        }
    }

    private final Group group;
    private final List<ColumnPair> columns;
    private final List<Values> watched;
    private final int serial;
    private final Sampler sampler = new Sampler();
    private long rows;
    private long distinctRows;
    private long mostCopies;
    private long weighed;
    private long digest;
    private long lowest = Long.MAX_VALUE;
    private long highest = Long.MIN_VALUE;
    private boolean hasRange;

    Surplus(Group group, List<ColumnPair> columns, Key key, Predicate<ColumnPair> mayShow) {
        this.group = group;
        this.columns = columns;
        this.watched = IntStream.range(0, columns.size())
                .filter(position ->
                        mayShow.test(columns.get(position)) && RowCondition.canTest(columns.get(position), group.side))
                .mapToObj(Values::new)
                .toList();
        this.serial = key.columns().size() == 1 ? columns.indexOf(key.columns().get(0)) : -1;
        this.hasRange = serial >= 0
                && mayShow.test(columns.get(serial))
                && columns.get(serial).on(group.side).type().kind().isExactNumber();
    }

    void add(List<@Nullable String> values, long copies) {
        long weight = sampler.nextWeight() * copies;
        for (Values column : watched) {
            column.add(values.get(column.position), weight);
        }
        if (hasRange) {
            extendRange(values.get(serial));
        }
        weighed += weight;
        rows += copies;
        distinctRows++;
        mostCopies = Math.max(mostCopies, copies);
        digest += copies * digestOf(values);
    }

    private void extendRange(@Nullable String value) {
        hasRange = value != null
                && value.length() <= DIGITS_IN_A_LONG
                && value.chars().allMatch(digit -> digit == '-' || Character.isDigit(digit));
        if (hasRange) {
            long number = Long.parseLong(value);
            lowest = Math.min(lowest, number);
            highest = Math.max(highest, number);
        }
    }

    /** Summed over rows, this tells two sets of rows apart well enough for a remark. */
    static long digestOf(List<@Nullable String> values) {
        long hash = 0;
        for (String value : values) {
            hash = (hash + Objects.hashCode(value)) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash;
    }

    /** What nine in ten of the rows share; whether the table's other rows do too is not known here. */
    List<Common> conditions() {
        Stream<Common> range = hasRange
                ? Stream.of(new Common(new RowCondition.Between(columns.get(serial), lowest, highest), 1, true))
                : Stream.empty();
        return Stream.concat(watched.stream().flatMap(column -> column.common().stream()), range)
                .toList();
    }

    Group group() {
        return group;
    }

    long rows() {
        return rows;
    }

    long distinctRows() {
        return distinctRows;
    }

    boolean hasEqualCopies() {
        return rows == distinctRows * mostCopies;
    }

    long digest() {
        return digest;
    }
}

package dev.loadproof.comparison.cause;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.model.Role;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where in the source the rows lie in which one column has changed: in a period, under one value, or in a range of the key. */
final class ChangedPart {
    private static final int MOST_PERIODS = 3;
    private static final int MOST_VALUES = 30;
    private static final int LONGEST_VALUE = 100;
    private static final int DAY_LENGTH = "2026-03-01".length();

    /** The lowest and the highest value of a column in those rows. */
    private static final class Span {
        final int position;
        final ColumnPair column;
        String lowest = "";
        String highest = "";

        Span(int position, ColumnPair column) {
            this.position = position;
            this.column = column;
        }

        List<RowCondition> outside() {
            return List.of(
                    new RowCondition.Beyond(column, lowest, -1),
                    new RowCondition.Beyond(column, highest, 1),
                    new RowCondition.IsNull(column));
        }
    }

    private final List<ColumnPair> columns;
    private final List<Span> spans;
    /** The positions of the columns that have had one value so far. */
    private final List<Integer> constant;

    private final List<@Nullable String> first;
    private long rows;

    /** Starts from the first such row. The changed column's own period says most, and the key's range least. */
    ChangedPart(
            int changed,
            List<@Nullable String> first,
            List<ColumnPair> columns,
            Key key,
            Predicate<ColumnPair> mayShow) {
        this.columns = columns;
        this.first = first;
        Supplier<IntStream> usable = () -> IntStream.concat(
                        IntStream.of(changed),
                        IntStream.range(0, columns.size()).filter(i -> i != changed))
                .filter(i -> RowCondition.canTest(columns.get(i), Role.SOURCE)
                        && columns.get(i).domain() != Domain.TEXT_FORM
                        && mayShow.test(columns.get(i)));
        IntStream periods = usable.get()
                .filter(i -> columns.get(i).source().type().kind().hasDate())
                .limit(MOST_PERIODS);
        IntStream serial = usable.get()
                .filter(i -> key.columns().equals(List.of(columns.get(i)))
                        && columns.get(i).domain() == Domain.NUMBER
                        && columns.get(i).source().type().kind() == Kind.INTEGER);
        spans = IntStream.concat(periods, serial)
                .mapToObj(i -> new Span(i, columns.get(i)))
                .collect(Collectors.toCollection(ArrayList::new));
        // NULL tells nothing: a diff may leave the columns that did not change unread.
        constant = usable.get()
                .filter(i ->
                        first.get(i) != null && requireNonNull(first.get(i)).length() <= LONGEST_VALUE)
                .limit(MOST_VALUES)
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
    }

    void add(List<@Nullable String> row) {
        constant.removeIf(position -> !Objects.equals(first.get(position), row.get(position)));
        for (Iterator<Span> each = spans.iterator(); each.hasNext(); ) {
            Span span = each.next();
            String value = row.get(span.position);
            if (value == null) {
                each.remove();
            } else {
                span.lowest = rows == 0 || RowCondition.Beyond.compare(value, span.lowest, span.column) < 0
                        ? value
                        : span.lowest;
                span.highest = rows == 0 || RowCondition.Beyond.compare(value, span.highest, span.column) > 0
                        ? value
                        : span.highest;
            }
        }
        rows++;
    }

    /** What {@link #words} needs to have counted. Fewer than three rows lie together by chance. */
    List<RowCondition> conditions() {
        return rows < 3
                ? List.of()
                : Stream.concat(spans.stream().flatMap(span -> span.outside().stream()), values())
                        .toList();
    }

    private Stream<RowCondition> values() {
        return constant.stream()
                .flatMap(i -> RowCondition.ofValue(columns.get(i), Role.SOURCE, first.get(i), false).stream());
    }

    /** A part of the table in which nine rows in ten have changed, if there is one. */
    Optional<String> words(Census source) {
        if (rows < 3) {
            return Optional.empty();
        }
        LongPredicate isThePart =
                inPart -> inPart >= rows && inPart < source.rows() && FrequentItems.isNineInTen(rows, inPart);
        Function<Boolean, Stream<String>> ranges = ofDates -> spans.stream()
                .filter(span -> ofDates == (span.column.domain() != Domain.NUMBER))
                .filter(span -> isThePart.test(source.rows()
                        - span.outside().stream().mapToLong(source::count).sum()))
                .flatMap(span ->
                        wordsOf(
                                span,
                                source.count(span.outside().get(0)) == 0,
                                source.count(span.outside().get(1)) == 0)
                                .stream());
        Stream<String> values = values().filter(value -> isThePart.test(source.count(value)))
                .map(value -> "rows that have " + value.column().name() + " " + value.words());
        return Stream.of(ranges.apply(true), values, ranges.apply(false))
                .flatMap(Function.identity())
                .findFirst();
    }

    private static Optional<String> wordsOf(Span span, boolean isFirst, boolean isLast) {
        if (isFirst && isLast) {
            return Optional.empty();
        }
        Function<UnaryOperator<String>, String> range = shown -> isLast
                ? "from " + shown.apply(span.lowest) + " on"
                : (isFirst ? "up to " : "from " + shown.apply(span.lowest) + " to ") + shown.apply(span.highest);
        String exactly = span.column.name() + " "
                + range.apply(value -> requireNonNull(span.column.display(value, Role.SOURCE)));
        return Optional.of(
                span.column.domain() == Domain.NUMBER
                        ? "rows with " + exactly
                        : "rows " + range.apply(value -> value.substring(0, Math.min(value.length(), DAY_LENGTH)))
                                + " (" + (span.column.domain() == Domain.DATE ? "by " + span.column.name() : exactly)
                                + ")");
    }
}

package dev.loadproof.comparison;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.OnlyKeys;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The option only-keys as a condition on each side. Both select the same keys, by the equality that rows are compared with. */
final class KeyFilter {
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d[\\d:.]*) ?(Z|[-+][\\d:]+)?)?");
    /** How a file of differences keeps a spreadsheet from running a text. */
    private static final Pattern GUARDED = Pattern.compile("(?s)'[-+=@\\t\\r].*");

    private final List<ColumnPair> columns;
    private final List<List<@Nullable String>> keys;

    KeyFilter(OnlyKeys given, ComparisonSpec spec, Pairing pairing) {
        columns = given.columns().stream()
                .map(name -> pairing.findAny(name)
                        .orElseThrow(() -> LoadproofException.invalid("The keys are given by \"" + name
                                + "\", which is not a column of both " + spec.source() + " and " + spec.target() + "."
                                + new Names<>(pairing.pairs(), ColumnPair::name).suggestionFor(name)
                                + " A file of keys names its columns in its first line.")))
                .toList();
        ZoneId zone = spec.options().get(TableOption.TIMEZONE);
        keys = given.rows().stream()
                .map(row -> IntStream.range(0, columns.size())
                        .<@Nullable String>mapToObj(i -> canonical(row.get(i), columns.get(i), zone))
                        .toList())
                .toList();
    }

    /** The column with the most values gets a list, under each combination of the others. */
    Side appliedTo(Side side) {
        int listed = IntStream.range(0, columns.size())
                .boxed()
                .max(Comparator.comparingInt(i -> valuesOf(i, keys).size()))
                .orElseThrow();
        List<Integer> others = IntStream.range(0, columns.size())
                .filter(i -> i != listed)
                .boxed()
                .toList();
        Collection<List<List<@Nullable String>>> groups = keys.stream()
                .collect(Collectors.groupingBy(
                        key -> others.stream().map(key::get).toList(), LinkedHashMap::new, Collectors.toList()))
                .values();
        String exactly = groups.stream()
                .map(group -> Stream.concat(others.stream(), Stream.of(listed))
                        .map(i -> among(side, columns.get(i), valuesOf(i, group)))
                        .collect(joining(" AND ", "(", ")")))
                .collect(joining(" OR "));
        return side.where(
                groups.size() == 1
                        ? exactly
                        : among(side, columns.get(listed), valuesOf(listed, keys)) + " AND (" + exactly + ")");
    }

    private static Set<@Nullable String> valuesOf(int column, List<List<@Nullable String>> keys) {
        Set<@Nullable String> values = new LinkedHashSet<>();
        keys.forEach(key -> values.add(key.get(column)));
        return values;
    }

    private static String among(Side side, ColumnPair column, Set<@Nullable String> values) {
        Operand operand = side.operand(column);
        List<String> present = values.stream()
                .filter(Objects::nonNull)
                .flatMap(value ->
                        GUARDED.matcher(value).matches() ? Stream.of(value, value.substring(1)) : Stream.of(value))
                .toList();
        return Stream.of(
                        present.isEmpty() ? null : isOneOf(side.dialect(), operand, present),
                        values.contains(null) ? operand.sql() + " IS NULL" : null)
                .filter(Objects::nonNull)
                .collect(joining(" OR ", "(", ")"));
    }

    private static String isOneOf(Dialect dialect, Operand operand, List<String> values) {
        ValueSql sql = dialect.values();
        Kind kind = operand.type().kind();
        if (kind.isExactNumber() && operand.domain() == Domain.NUMBER) {
            return in(operand.sql(), values.stream());
        }
        if (sql.hashes().isEmpty()) {
            if (operand.needsZone() || kind == Kind.BINARY) {
                throw unfit(operand.sql().replaceFirst("^t[.]", ""), operand.type());
            }
            return in(
                    operand.sql(),
                    values.stream()
                            .map(value -> kind.hasDate()
                                    ? sql.momentLiteral(operand.domain().display(value, operand.type()))
                                    : dialect.literal(value)));
        }
        String exactly = in(sql.toTextSql(operand), values.stream().map(dialect::literal));
        // An index knows the value as it is stored.
        boolean isIndexable = operand.domain() == Domain.TEXT
                || (kind == Kind.UUID && values.stream().allMatch(value -> value.matches(Domain.UUID_SHAPE)));
        return isIndexable
                ? in(
                                kind == Kind.UUID ? operand.sql() : sql.castToText(operand.sql()),
                                values.stream().map(dialect::literal))
                        + " AND " + exactly
                : exactly;
    }

    private static String in(String value, Stream<String> literals) {
        return value + literals.collect(joining(", ", " IN (", ")"));
    }

    private static @Nullable String canonical(@Nullable String value, ColumnPair column, ZoneId zone) {
        if (value == null) {
            return null;
        }
        try {
            return switch (column.domain()) {
                case NUMBER -> numberIn(Names.fold(value.strip()));
                case DATE, TIMESTAMP, INSTANT -> momentIn(value.strip(), column.domain(), zone);
                case TIME -> timeOf(LocalTime.parse(value.strip()));
                case UUID -> value.strip().matches(Domain.UUID_SHAPE) ? Names.fold(value.strip()) : value;
                case PADDED_TEXT -> value.replaceFirst(" +$", "");
                case BINARY -> Names.fold(value);
                case TEXT, TEXT_FORM -> value;
                default -> throw unfit(column.name(), column.source().type());
            };
        } catch (DateTimeException | NumberFormatException e) {
            throw LoadproofException.invalid("One of the keys has a value that does not fit " + column.name()
                    + ", which is " + column.source().type()
                    + ". Write values as a result shows them, such as 1042 or 2026-03-01 06:00:00.");
        }
    }

    private static String numberIn(String text) {
        if (!text.matches("true|false|[-+]?\\d+(\\.\\d*)?")) {
            throw new NumberFormatException();
        }
        return text.equals("true") ? "1" : text.equals("false") ? "0" : Numbers.plain(new BigDecimal(text));
    }

    private static String momentIn(String text, Domain domain, ZoneId zone) {
        if (text.matches("-?infinity|.* BC")) {
            return text.replace("+00", "");
        }
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("No ISO date");
        }
        LocalDateTime moment =
                LocalDate.parse(parts.group(1)).atTime(LocalTime.parse(requireNonNullElse(parts.group(2), "00:00")));
        if (domain == Domain.INSTANT) {
            moment = LocalDateTime.ofInstant(
                    moment.atZone(parts.group(3) == null ? zone : ZoneOffset.of(parts.group(3)))
                            .toInstant(),
                    ZoneOffset.UTC);
        }
        return moment.toLocalDate() + (domain == Domain.DATE ? "" : " " + timeOf(moment.toLocalTime()));
    }

    private static String timeOf(LocalTime time) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    private static LoadproofException unfit(String column, ColumnType type) {
        return LoadproofException.invalid("Rows cannot be looked up by " + column + ", which is " + type
                + ". Leave that column out of the keys, or compare the whole table.");
    }
}

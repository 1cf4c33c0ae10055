package dev.loadproof.warehouse;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Numbers;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value by which one table's rows are partitioned. A timestamp counts by its day. */
public record PartitionSql(Dialect dialect, Operand operand) {
    /** With more values than this, a condition would cost more than it saves. */
    public static final int MOST_VALUES = 1000;

    private static final ColumnType DAY = ColumnType.of(Kind.DATE, "DATE");
    private static final Pattern STARTS_WITH_DAY =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ][\\d:.]+(Z|\\+00(:?00)?)?)?");

    private boolean isByDay() {
        return operand.domain() == Domain.TIMESTAMP || operand.domain() == Domain.INSTANT;
    }

    public Operand value() {
        return isByDay() ? Operand.of(dialect.values().dayOf(operand), DAY) : operand;
    }
    /** A partition's name as {@link #value} gives it; empty if the text can name none. */
    public Optional<String> canonical(String name) {
        try {
            return switch (value().domain()) {
                case DATE ->
                    Optional.of(name)
                            .filter(STARTS_WITH_DAY.asMatchPredicate())
                            .map(text -> LocalDate.parse(text.substring(0, 10)).toString());
                case NUMBER ->
                    Optional.of(name.equalsIgnoreCase("true") ? "1" : name.equalsIgnoreCase("false") ? "0" : name)
                            .filter(text -> text.matches("-?\\d+(\\.\\d+)?"))
                            .map(text -> Numbers.plain(new BigDecimal(text)));
                case TEXT -> Optional.of(name);
                case PADDED_TEXT -> Optional.of(name.replaceFirst(" +$", ""));
                case UUID -> Optional.of(Names.fold(name));
                default -> Optional.empty();
            };
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }
    /** A condition that the engine can prune by; empty if these partitions cannot be selected exactly. */
    public Optional<String> among(List<@Nullable String> names) {
        List<Optional<String>> values = names.stream()
                .filter(Objects::nonNull)
                .map(this::canonical)
                .distinct()
                .toList();
        boolean hasCollation =
                operand.type().kind().isText() && !dialect.values().isFreeOfCollation();
        if (names.isEmpty()
                || values.size() > MOST_VALUES
                || values.contains(Optional.<String>empty())
                || hasCollation) {
            return Optional.empty();
        }
        List<String> conditions = new ArrayList<>();
        if (!values.isEmpty()) {
            conditions.add(isOneOf(values.stream().map(Optional::orElseThrow).toList()));
        }
        if (names.stream().anyMatch(Objects::isNull)) {
            conditions.add(operand.sql() + " IS NULL");
        }
        return Optional.of(String.join(" OR ", conditions));
    }

    private String isOneOf(List<String> values) {
        ValueSql sql = dialect.values();
        if (value().domain() == Domain.DATE) {
            List<LocalDate> days =
                    values.stream().map(LocalDate::parse).sorted().toList();
            // A day of margin covers any zone.
            int margin = operand.needsZone() ? 1 : 0;
            String from = sql.dateLiteral(days.get(0).minusDays(margin));
            String until = sql.dateLiteral(days.get(days.size() - 1).plusDays(1L + margin));
            String exactly = in(value().sql(), days.stream().map(sql::dateLiteral));
            return "%1$s >= %2$s AND %1$s < %3$s AND %4$s".formatted(operand.sql(), from, until, exactly);
        }
        if (operand.type().kind().isExactNumber()) {
            return in(operand.sql(), values.stream());
        }
        String exactly = in(sql.toTextSql(operand), values.stream().map(dialect::literal));
        return operand.domain() == Domain.TEXT
                ? in(sql.castToText(operand.sql()), values.stream().map(dialect::literal)) + " AND " + exactly
                : exactly;
    }

    private static String in(String value, Stream<String> literals) {
        return value + literals.collect(joining(", ", " IN (", ")"));
    }
}

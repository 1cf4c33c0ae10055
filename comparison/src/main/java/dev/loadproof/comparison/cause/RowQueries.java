package dev.loadproof.comparison.cause;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Side;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL for a user to paste, which shows the rows that differ. */
record RowQueries(PreparedComparison comparison, Key key, Predicate<ColumnPair> mayShow) {

    private static final int MOST_ROWS_NAMED = 20;
    private static final int MOST_CONDITIONS_PER_ROW = 8;
    private static final int LONGEST_VALUE = 200;

    /** One statement for two sides in one warehouse.  */
    String forAll(List<ColumnPair> wanted) {
        List<ColumnPair> columns = Stream.concat(key.columns().stream(), wanted.stream())
                .distinct()
                .toList();
        String names = columns.stream().map(this::nameOf).collect(joining(", "));
        String order =
                key.columns().stream().map(column -> nameOf(column) + ", ").collect(joining());
        return """
                -- %s: each row that the two sides do not hold equally often
                SELECT sum(lp_source) AS in_source, sum(lp_target) AS in_target, %s
                FROM (
                  SELECT 1 AS lp_source, 0 AS lp_target, %s
                  FROM %s
                  UNION ALL
                  SELECT 0, 1, %s
                  FROM %s
                ) sides
                GROUP BY %2$s
                HAVING sum(lp_source) <> sum(lp_target)
                ORDER BY %s2;""".formatted(
                        where(comparison.target()),
                        names,
                        values(comparison.source(), columns),
                        comparison.source().rows(),
                        values(comparison.target(), columns),
                        comparison.target().rows(),
                        order);
    }

    private String values(Side side, List<ColumnPair> columns) {
        return columns.stream()
                .map(column -> isPlain(column)
                        ? side.warehouse()
                                .dialect()
                                .quote(column.on(side.role()).name())
                        : side.toTextSql(column) + " AS " + nameOf(column))
                .collect(joining(", "));
    }

    /** A union would convert unlike types, and might lose the very difference. */
    private static boolean isPlain(ColumnPair column) {
        ColumnType type = column.source().type();
        return column.normalize() == null
                && column.name().equals(column.target().name())
                && type.equals(column.target().type())
                && (type.kind() == Kind.FLOAT || RowCondition.canTest(column, Role.SOURCE));
    }

    private String nameOf(ColumnPair column) {
        return comparison.source().warehouse().dialect().quote(column.name());
    }

    /** A statement for each side that has some of the first listed rows. */
    List<String> forListed(List<CellValues.Row> listed) {
        List<String> statements = new ArrayList<>();
        for (Side side : comparison.sides()) {
            List<String> conditions = listed.stream()
                    .filter(row -> row.change() != CellValues.Change.ACCEPTED)
                    .flatMap(row -> condition(row, side).stream())
                    .distinct()
                    .limit(MOST_ROWS_NAMED)
                    .toList();
            if (!conditions.isEmpty()) {
                statements.add("-- %s: the first differing rows of the %s\nSELECT * FROM %s\nWHERE %s;"
                        .formatted(where(side), side.role(), side.rows(), String.join("\n   OR ", conditions)));
            }
        }
        return statements;
    }

    private Optional<String> condition(CellValues.Row row, Side side) {
        Map<String, @Nullable String> cells =
                key.columns().isEmpty() ? requireNonNullElse(row.source(), row.target()) : row.key();
        List<String> tests = cells.entrySet().stream()
                .flatMap(cell -> condition(cell, side.role()).stream())
                .limit(MOST_CONDITIONS_PER_ROW)
                .map(condition -> condition.conditionOn(side))
                .toList();
        return tests.isEmpty()
                ? Optional.empty()
                : Optional.of(tests.size() == 1 ? tests.get(0) : "(" + String.join(" AND ", tests) + ")");
    }

    private Optional<RowCondition> condition(Map.Entry<String, @Nullable String> cell, Role side) {
        String value = cell.getValue();
        return comparison.columns().stream()
                .filter(column -> column.name().equals(cell.getKey()))
                // A value of one type may be no literal of an unrelated one.
                .filter(column -> mayShow.test(column)
                        && RowCondition.canTest(column, side)
                        && column.domain() != Domain.TEXT_FORM)
                .filter(column -> value == null || (value.length() <= LONGEST_VALUE && !value.contains("… [cut;")))
                .findFirst()
                .map(column -> value == null
                        ? new RowCondition.IsNull(column)
                        : new RowCondition.Equals(column, column.on(side).type().kind(), value));
    }

    /** The name stays on its line, and so within the comment. */
    private String where(Side side) {
        Reference reference = side.role() == Role.SOURCE
                ? comparison.spec().source()
                : comparison.spec().target();
        return reference instanceof TableReference table
                ? "On " + table.connection().replaceAll("\\R", " ")
                : "In DuckDB";
    }
}

package dev.loadproof.diff.rows;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.Role;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.duckdb.SpillTable;
import dev.loadproof.warehouse.types.Domain;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cancels identical rows one for one and streams what is left, in key order. It counts copies, since EXCEPT cannot see
 * duplicates.
 */
final class Leftovers {
    private final Comparison comparison;
    private final List<ColumnPair> columns;
    private final List<Domain> domains;
    private final Key key;
    private final boolean ignoresOtherRows;

    /** With {@code ignoresOtherRows}, target rows that have nothing to do with the source are not streamed. */
    Leftovers(Comparison comparison, Key key, boolean ignoresOtherRows) {
        this.comparison = comparison;
        this.columns = comparison.columns();
        this.domains = columns.stream().map(ColumnPair::domain).toList();
        this.key = key;
        this.ignoresOtherRows = ignoresOtherRows;
    }

    /** {@code rowsOf} gives what stands after FROM for each side. */
    void forEach(Snapshot snapshot, Function<Side, String> rowsOf, Warehouse scratch, Consumer<Leftover> handler) {
        if (comparison.isInOneWarehouse() && domains.stream().allMatch(Domain::hasOneSpelling)) {
            String both = comparison.sides().stream()
                    .map(side -> select(side, rowsOf))
                    .collect(joining(" UNION ALL ", "(", ")"));
            cancel(snapshot.of(comparison.source()), both, handler);
            return;
        }
        try (Session session = scratch.write()) {
            try (SpillTable spill = new SpillTable(session, columns.size())) {
                for (Side side : comparison.sides()) {
                    snapshot.of(side).stream(select(side, rowsOf), row -> spill.add(row.getInt(1), valuesIn(row, 2)));
                }
            }
            cancel(session, SpillTable.NAME, handler);
        }
    }

    private String select(Side side, Function<Side, String> rowsOf) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> ", " + side.spell(columns.get(i)) + " AS c" + i)
                .collect(joining(
                        "",
                        "SELECT " + (side.role() == Role.SOURCE ? 0 : 1) + " AS side",
                        " FROM " + rowsOf.apply(side)));
    }

    private void cancel(Session session, String bothSides, Consumer<Leftover> handler) {
        List<String> all =
                IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
        String listed = all.stream().map(name -> ", " + name).collect(joining());
        String perKey = key.columns().isEmpty()
                ? "%s"
                : key.columns().stream().map(this::nameOf).collect(joining(", ", "sum(%s) OVER (PARTITION BY ", ")"));
        String sql = """
                SELECT * FROM (
                  SELECT in_source, in_target, %s AS key_in_source, %s AS key_in_target%s
                  FROM (SELECT sum(1 - side) AS in_source, sum(side) AS in_target%3$s FROM %s AS sides%s) AS copies
                ) AS keyed
                WHERE in_source <> in_target%s
                ORDER BY %s""".formatted(
                        perKey.formatted("in_source"),
                        perKey.formatted("in_target"),
                        listed,
                        bothSides,
                        all.isEmpty() ? "" : " GROUP BY " + String.join(", ", all),
                        ignoresOtherRows ? " AND (in_source > 0 OR (key_in_source = 1 AND key_in_target = 1))" : "",
                        order());
        session.stream(
                sql,
                row -> handler.accept(new Leftover(
                        Arrays.asList(valuesIn(row, 5)),
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4))));
    }

    /** A key's rows are adjacent, its source row first, and the same tables always give the same list. */
    private String order() {
        List<String> order = new ArrayList<>();
        for (ColumnPair column : key.columns()) {
            // Shorter digits first puts 9 before 10.
            order.add((column.domain() == Domain.NUMBER ? "length(" + nameOf(column) + "), " : "") + nameOf(column));
        }
        order.add("in_target");
        IntStream.range(0, columns.size())
                .filter(i -> !key.columns().contains(columns.get(i)))
                .forEach(i -> order.add("c" + i));
        return String.join(", ", order);
    }

    private String nameOf(ColumnPair column) {
        return "c" + columns.indexOf(column);
    }

    private @Nullable String[] valuesIn(ResultSet row, int firstColumn) throws SQLException {
        @Nullable String[] values = new String[domains.size()];
        for (int i = 0; i < values.length; i++) {
            String spelled = row.getString(firstColumn + i);
            values[i] = spelled == null ? null : domains.get(i).canonical(spelled);
        }
        return values;
    }
}

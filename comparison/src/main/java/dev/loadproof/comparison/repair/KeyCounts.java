package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.RowReader;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Role;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Domain;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts, in the scratch database, how many rows hold each value of a key: now, and once the edits are made. */
record KeyCounts(Session scratch, Warehouse warehouse, QueryContext context) {
    private static final int MOST_LISTED = 1000;

    /** The values that the rows with that condition hold now, as a query. */
    static String before(Edits edits, List<RepairedColumn> columns, String condition) {
        return select(edits, columns.stream().map(edits::before).toList(), condition);
    }

    /** The values that those rows will hold. */
    static String after(Edits edits, List<RepairedColumn> columns, String condition) {
        return select(
                edits,
                columns.stream()
                        .map(column -> "CASE WHEN " + Edit.changesAny(List.of(column)) + " THEN " + edits.after(column)
                                + " ELSE " + edits.before(column) + " END")
                        .toList(),
                condition);
    }

    /** A key with a NULL in it refers to nothing, and collides with nothing. */
    private static String select(Edits edits, List<String> values, String condition) {
        return IntStream.range(0, values.size())
                        .mapToObj(i -> values.get(i) + " AS c" + i)
                        .collect(joining(", ", "SELECT ", " FROM "))
                + edits.rows() + " WHERE " + condition
                + values.stream().map(value -> " AND " + value + " IS NOT NULL").collect(joining());
    }

    /**
     * How many of the candidate values would be held by a number of rows that meets the test, as "> 1" is.
     *
     * @param table whose present rows count too, under those columns; null if it is known to hold no candidate
     * @return empty if the role may not read that table
     */
    OptionalLong count(
            String candidates,
            @Nullable TableReference table,
            List<String> columns,
            List<String> leaving,
            List<String> arriving,
            String test) {
        List<String> firsts = scratch.texts(
                scratch.dialect().limited("SELECT DISTINCT c0 FROM (" + candidates + ")", MOST_LISTED + 1));
        if (firsts.isEmpty()) {
            return OptionalLong.of(0);
        }
        String names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", "));
        StringJoiner terms = new StringJoiner(" UNION ALL ")
                .add("SELECT *, 0 AS n FROM (" + candidates + ")")
                .add("SELECT " + names + ", 1 FROM " + SpillTable.NAME);
        leaving.forEach(query -> terms.add("SELECT *, -1 FROM (" + query + ")"));
        arriving.forEach(query -> terms.add("SELECT *, 1 FROM (" + query + ")"));
        try {
            try (SpillTable spill = scratch.engine().spillTable(scratch, columns.size())) {
                if (table != null && !fetch(table, columns, firsts, spill)) {
                    return OptionalLong.empty();
                }
            }
            return OptionalLong.of(scratch.count("(SELECT 1 FROM (" + terms + ") GROUP BY " + names
                    + " HAVING bool_or(n = 0) AND sum(n) " + test + ")"));
        } finally {
            scratch.update("DROP TABLE IF EXISTS " + SpillTable.NAME);
        }
    }

    private boolean fetch(TableReference table, List<String> names, List<String> firsts, SpillTable spill) {
        try (Session session = warehouse.read(context)) {
            Relation relation = session.describe(table);
            if (!relation.unseen().isEmpty()) {
                return false;
            }
            List<ColumnPair> columns = names.stream()
                    .map(name -> relation.columnNames().find(name).orElseThrow())
                    .map(column -> new ColumnPair(column, column))
                    .toList();
            Side whole = new Side(Role.TARGET, relation, null, ZoneOffset.UTC);
            Side side = firsts.size() > MOST_LISTED
                            || !Set.of(Domain.NUMBER, Domain.TEXT, Domain.UUID, Domain.DATE)
                                    .contains(columns.get(0).domain())
                    ? whole
                    : whole.where(whole.toTextSql(columns.get(0))
                            + firsts.stream().map(warehouse.dialect()::literal).collect(joining(", ", " IN (", ")")));
            new RowReader(side, columns).forEach(session, side.rows(), row -> spill.add(0, row));
            return true;
        } catch (LoadproofException e) {
            context.check();
            if (e.isOutage()) {
                throw e;
            }
            return false;
        }
    }
}

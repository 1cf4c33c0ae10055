package dev.loadproof.warehouse.postgres;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Size;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Takes the rows from the plan, and the bytes from the tables that it scans, since the plan's widths leave out TOAST. */
record PostgresSizer(Session session) implements Sizer {
    private static final String TABLE = """
            SELECT CASE WHEN c.reltuples < 0 THEN pg_stat_get_live_tuples(c.oid) ELSE c.reltuples END, c.reltuples < 0,
                   pg_table_size(c.oid), pg_relation_size(c.oid),
                   concat_ws(':', c.relfilenode, pg_relation_size(c.oid), pg_stat_get_tuples_inserted(c.oid),
                             pg_stat_get_tuples_updated(c.oid), pg_stat_get_tuples_deleted(c.oid))
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relname = ?""";

    @Override
    public Size measure(String from, List<Column> columns) {
        JsonNode plan = Sizer.plan(session, "EXPLAIN (FORMAT JSON, VERBOSE) SELECT * FROM " + from, 1)
                .at("/0/Plan");
        List<Size> scans = Sizer.nodes(plan, "Plans")
                .filter(node -> node.has("Relation Name"))
                .map(this::sizeOfScan)
                .toList();
        if (plan.has("Relation Name") && scans.size() == 1) {
            return scans.get(0);
        }
        // A view may give far fewer rows than it reads, or far more.
        double rows = plan.path("Plan Rows").asDouble(0);
        long bytes = (long) (rows * plan.path("Plan Width").asDouble(0));
        return new Size(
                Math.max((long) rows, scans.stream().mapToLong(Size::rows).sum()),
                Math.max(bytes, scans.stream().mapToLong(Size::bytes).sum()),
                scans.stream().map(Size::state).collect(joining(";")));
    }

    private Size sizeOfScan(JsonNode scan) {
        double planned = scan.path("Plan Rows").asDouble(0);
        boolean isFiltered = Stream.of("Filter", "Index Cond", "Recheck Cond").anyMatch(scan::has);
        return session.one(
                TABLE,
                table -> {
                    double known = table.getDouble(1);
                    boolean isForeign = scan.path("Node Type").asString("").equals("Foreign Scan");
                    if (table.getLong(4) == 0) {
                        long rows = isForeign ? (long) planned : 0;
                        return new Size(rows, rows * scan.path("Plan Width").asLong(0), table.getString(5));
                    }
                    // The planner takes a table that was never analyzed for ten pages at least.
                    double rows = table.getBoolean(2) && known > 0 && !isFiltered ? known : planned;
                    double share = isFiltered && known > 0 ? Math.min(1, rows / known) : 1;
                    return new Size((long) rows, (long) (share * table.getLong(3)), table.getString(5));
                },
                scan.path("Schema").asString(),
                scan.path("Relation Name").asString());
    }
}

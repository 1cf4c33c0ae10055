package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Size;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** DuckDB keeps no size per table, so bytes are the plan's rows times a typical width of the columns. */
record DuckDbSizer(Session session) implements Sizer {
    private static final int TYPICAL_TEXT_BYTES = 24;
    private static final int TYPICAL_STRUCTURE_BYTES = 128;

    @Override
    public Size measure(String from, List<Column> columns) {
        JsonNode plan = Sizer.plan(session, "EXPLAIN (FORMAT JSON) SELECT * FROM " + from, 2)
                .path(0);
        List<JsonNode> scans = Sizer.nodes(plan, "children")
                .filter(node -> node.path("children").isEmpty())
                .toList();
        // A view may give far fewer rows than it reads, or far more.
        double rows = Math.max(
                rowsOf(plan), scans.stream().mapToDouble(DuckDbSizer::rowsOf).sum());
        long width =
                columns.stream().mapToLong(column -> widthOf(column.type())).sum();
        String state = scans.stream()
                .map(scan -> scan.path("extra_info").path("Table").asString(""))
                .filter(table -> !table.isEmpty())
                .map(this::stateOf)
                .collect(joining(";"));
        return new Size((long) rows, (long) (rows * width), state);
    }

    private static double rowsOf(JsonNode node) {
        return node.path("extra_info").path("Estimated Cardinality").asDouble(0);
    }

    /** Segments show inserts and updates. Deletes show only in count(*), which reads no column. */
    private String stateOf(String table) {
        return session.one(
                "SELECT (SELECT count(*) FROM " + table
                        + ") || ':' || coalesce(sum(hash(row_group_id, column_path, count, stats, has_updates)), 0)"
                        + " FROM pragma_storage_info(" + session.dialect().literal(table) + ")",
                row -> row.getString(1));
    }

    private static int widthOf(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case INTEGER, FLOAT -> type.isBounded() ? type.size() / Byte.SIZE : TYPICAL_TEXT_BYTES;
            case DATE -> 4;
            case DECIMAL, TIME, ZONED_TIME, TIMESTAMP, ZONED_TIMESTAMP -> 8;
            case UUID, INTERVAL -> 16;
            case TEXT, PADDED_TEXT, OTHER -> TYPICAL_TEXT_BYTES;
            case BINARY, JSON, NESTED -> TYPICAL_STRUCTURE_BYTES;
        };
    }
}

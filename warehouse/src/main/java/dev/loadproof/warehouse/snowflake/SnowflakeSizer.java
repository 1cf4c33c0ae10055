package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Size;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Takes the bytes from the plan, which needs no running warehouse, and the rows from the tables that it scans. */
record SnowflakeSizer(Session session) implements Sizer {

    private static final String PART = "(\"(?:[^\"]|\"\")+\"|[\\w$]+)";
    private static final Pattern FULL_NAME = Pattern.compile(PART + "\\." + PART + "\\." + PART);

    @Override
    public Size measure(String from, List<Column> columns) {
        JsonNode plan = Sizer.plan(session, "EXPLAIN USING JSON SELECT * FROM " + from, 1);
        List<Size> scans = plan.path("Operations")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .filter(step -> step.path("operation").asString("").equals("TableScan"))
                .flatMap(this::sizeOfScan)
                .toList();
        return new Size(
                scans.stream().mapToLong(Size::rows).sum(),
                plan.path("GlobalStats").path("bytesAssigned").asLong(0),
                scans.stream().map(Size::state).collect(joining(";")));
    }

    /** A filter's share of the rows is taken to be its share of the partitions. */
    private Stream<Size> sizeOfScan(JsonNode scan) {
        Matcher name = FULL_NAME.matcher(scan.path("objects").path(0).asString(""));
        if (!name.matches()) {
            return Stream.empty();
        }
        double total = scan.path("partitionsTotal").asDouble(0);
        double share = total == 0 ? 1 : scan.path("partitionsAssigned").asDouble(0) / total;

        Namespace schema = new Namespace(unquoted(name.group(1)), unquoted(name.group(2)));
        String sql = "SELECT ROW_COUNT, BYTES, CAST(LAST_ALTERED AS VARCHAR) FROM " + schema.rowsIn("TABLES")
                + " AND TABLE_NAME = " + SnowflakeSql.literal(unquoted(name.group(3)));
        return session
                .list(sql, row -> {
                    long rows = row.getLong(1);
                    return new Size((long) (share * rows), row.getLong(2), rows + ":" + row.getString(3));
                })
                .stream();
    }

    private static String unquoted(String part) {
        return part.startsWith("\"") ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
    }
}

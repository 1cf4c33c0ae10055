package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Size;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Takes the bytes from the plan, and the rows from the tables that it scans. Neither needs a running warehouse. */
record SnowflakeSizer(Session session) implements Sizer {

    @Override
    public Size measure(String from, List<Column> columns) {
        QueryPlan plan = QueryPlan.of(session, "SELECT * FROM " + from);
        List<Size> scans = plan.steps("TableScan")
                .flatMap(scan -> QueryPlan.tableOf(scan).stream().flatMap(table -> sizeOfScan(scan, table)))
                .toList();
        return new Size(
                scans.stream().mapToLong(Size::rows).sum(),
                plan.json().path("GlobalStats").path("bytesAssigned").asLong(0),
                scans.stream().map(Size::state).collect(joining(";")));
    }

    /** A filter's share of the rows is taken to be its share of the partitions. */
    private Stream<Size> sizeOfScan(JsonNode scan, Place table) {
        double total = scan.path("partitionsTotal").asDouble(0);
        double share = total == 0 ? 1 : scan.path("partitionsAssigned").asDouble(0) / total;

        List<String> lastChange = SnowflakeErrors.ifAllowed(
                        () -> session.texts("SELECT " + SnowflakeSql.lastChangeOf(table.sql())))
                .orElse(List.of());
        List<Size> sizes = new ArrayList<>();
        session.forEach(
                "SHOW OBJECTS " + SnowflakeSql.like(table.name()) + " IN SCHEMA "
                        + table.schema().sql(),
                row -> {
                    if (row.getString("name").equals(table.name())) {
                        long rows = row.getLong("rows");
                        sizes.add(new Size((long) (share * rows), row.getLong("bytes"), rows + ":" + lastChange));
                    }
                });
        return sizes.stream();
    }
}

package dev.loadproof.comparison.repair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.repair.RepairSql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the tables' statements in an order that their foreign keys allow. */
record ScriptWriter(List<TableRepair> tables, List<Link> links, List<String> settings, Script script) {

    private RepairSql sql() {
        return tables.get(0).target.sql;
    }

    private Dialect dialect() {
        return tables.get(0).target.warehouse().dialect();
    }

    void write() {
        script.paragraph("Values are read and printed as in the comparison.");
        if (!sql().ddlCommits()) {
            script.statement("BEGIN");
        }
        settings.forEach(script::statement);
        tables.forEach(table -> sql().lock(table.target.name()).ifPresent(script::statement));
        tables.forEach(table -> table.createTemporaryTables(script));
        if (sql().ddlCommits()) {
            script.statement("BEGIN");
        }

        for (TableRepair table : tables) {
            script.paragraph("The edits of " + table.target.reference);
            table.stage.fill(table, script);
        }
        if (sql().foreignKeyChecks() == RepairSql.ForeignKeyChecks.AFTER_EACH_STATEMENT) {
            links.stream().filter(link -> link.key().cascades()).forEach(this::forbidCascade);
            linkedGroups().forEach(this::changeAtOnce);
        } else {
            changeInOrder();
        }
        script.paragraph("Nothing is kept unless every edit took effect.");
        for (TableRepair table : tables) {
            table.verify(script, table.deletesLater ? " WHERE NOT " + Edit.Action.DELETE.condition() : "");
            script.statement(table.tally());
        }
        script.statement("COMMIT");
        childrenFirst().stream().filter(table -> table.deletesLater).forEach(this::deleteLater);
    }

    /** Rows may have come to refer to the parent since it was read. */
    private void forbidCascade(Link link) {
        TableRepair parent = link.parent();
        if (parent == null) {
            return;
        }
        List<String> id = parent.target.constraints.rowId();
        Function<String, String> idOf =
                alias -> id.stream().map(name -> alias + "." + name).collect(joining(", "));
        String referring = "SELECT " + idOf.apply("c") + " FROM "
                + dialect().nameOf(link.key().child()) + " c JOIN "
                + dialect().nameOf(link.key().parent()) + " p ON " + link.joins("c", "p", dialect()) + " WHERE ("
                + idOf.apply("p") + ") IN (" + parent.leaving(link.key().parentColumns()) + ")";
        script.paragraph("No change may cascade to " + link);
        script.failIfAny(
                "(" + referring
                        + (link.child() == null
                                ? ""
                                : "\nEXCEPT (" + link.child().leaving(link.key().columns()) + ")") + ") r",
                "Rolled back: a change of " + link.key().parent() + " would cascade to " + link + ".",
                sql());
    }

    private Collection<List<TableRepair>> linkedGroups() {
        Map<TableRepair, Integer> groups = new LinkedHashMap<>();
        tables.forEach(table -> groups.put(table, groups.size()));
        for (Link link : links) {
            Integer from = groups.get(link.child());
            Integer to = groups.get(link.parent());
            if (from != null && to != null) {
                groups.replaceAll((table, group) -> group.equals(from) ? to : group);
            }
        }
        return tables.stream()
                .collect(Collectors.groupingBy(
                        table -> requireNonNull(groups.get(table)), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** One statement serves any circle of foreign keys. Within a table each part waits for the one before, which may free a unique value. */
    private void changeAtOnce(List<TableRepair> group) {
        script.paragraph("Changing "
                + group.stream().map(table -> table.target.reference.toString()).collect(joining(", ")));
        group.stream()
                .filter(table -> !table.parked.isEmpty())
                .forEach(table -> table.parking().forEach(script::statement));
        if (links.stream().noneMatch(link -> group.get(0).equals(link.child()) && link.parent() != null)
                && group.size() == 1) {
            TableRepair table = group.get(0);
            Stream.of(table.deletes(""), table.updates(""), table.inserts(""))
                    .flatMap(List::stream)
                    .forEach(script::statement);
            return;
        }
        List<String> parts = new ArrayList<>();
        for (TableRepair table : group) {
            StringBuilder waiting = new StringBuilder();
            for (Function<String, List<String>> step :
                    List.<Function<String, List<String>>>of(table::deletes, table::updates, table::inserts)) {
                for (String statement : step.apply(waiting.toString())) {
                    String name = "lp_step_" + (parts.size() + 1);
                    parts.add(name + " AS (\n" + statement + " RETURNING 1)");
                    waiting.append(" AND (SELECT count(*) FROM ").append(name).append(") >= 0");
                }
            }
        }
        script.statement("WITH " + String.join(",\n", parts) + "\nSELECT " + group.size() + " AS tables_changed");
    }

    private void changeInOrder() {
        script.paragraph("Deleting, from the tables that refer to others first");
        List<TableRepair> order = childrenFirst();
        order.stream()
                .filter(table -> !table.deletesLater)
                .forEach(table -> table.deletes("").forEach(script::statement));
        Collections.reverse(order);
        for (TableRepair table : order) {
            script.paragraph("Writing " + table.target.reference);
            // A row may come to refer to a new one of its own table.
            boolean insertsFirst = !selfReferences(table).isEmpty();
            if (!insertsFirst) {
                table.updates("").forEach(script::statement);
            }
            for (int round = 0; round <= table.insertRounds; round++) {
                table.inserts(table.insertRounds == 0 ? "" : isReadyAndNew(table))
                        .forEach(script::statement);
            }
            if (insertsFirst) {
                table.updates("").forEach(script::statement);
            }
        }
    }

    private String isReadyAndNew(TableRepair table) {
        String exists = "EXISTS (SELECT 1 FROM " + table.target.name() + " p WHERE ";
        return selfReferences(table).stream()
                .map(link -> " AND ("
                        + link.key().columns().stream()
                                .map(name -> "t." + dialect().quote(name) + " IS NULL OR ")
                                .collect(joining())
                        + exists + link.joins("t", "p", dialect()) + ")) AND NOT " + exists
                        + link.key().parentColumns().stream()
                                .map(dialect()::quote)
                                .map(name -> "p." + name + " = t." + name)
                                .collect(joining(" AND "))
                        + ")")
                .collect(joining());
    }

    private void deleteLater(TableRepair table) {
        String isUnreferred = selfReferences(table).stream()
                .map(link -> " AND NOT EXISTS (SELECT 1 FROM " + table.target.name() + " c WHERE "
                        + link.joins("c", "t", dialect()) + ")")
                .collect(joining());
        for (int round = 0; round <= table.deleteRounds; round++) {
            script.paragraph("Deleting the rows of " + table.target.reference + " that nothing refers to any more");
            script.statement("BEGIN");
            table.deletes(isUnreferred).forEach(script::statement);
            script.statement("COMMIT");
        }
    }

    private List<Link> selfReferences(TableRepair table) {
        return links.stream()
                .filter(link -> link.isSelfReference() && table.equals(link.child()))
                .toList();
    }

    private List<TableRepair> childrenFirst() {
        Set<TableRepair> visited = new HashSet<>();
        List<TableRepair> order = new ArrayList<>();
        tables.forEach(table -> addAfterChildren(table, visited, order));
        return order;
    }

    private void addAfterChildren(@Nullable TableRepair table, Set<TableRepair> visited, List<TableRepair> order) {
        if (table != null && visited.add(table)) {
            links.stream()
                    .filter(link -> table.equals(link.parent()))
                    .forEach(link -> addAfterChildren(link.child(), visited, order));
            order.add(table);
        }
    }
}

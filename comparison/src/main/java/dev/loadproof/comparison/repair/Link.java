package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.repair.Constraints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A foreign key, with the repairs of the tables at its ends. At least one end has one. */
record Link(
        Constraints.ForeignKey key,
        @Nullable TableRepair child,
        @Nullable TableRepair parent) {

    static List<Link> among(List<TableRepair> tables) {
        Map<TableReference, TableRepair> holders = new HashMap<>();
        tables.forEach(table -> Stream.concat(
                        Stream.of(table.target.reference), table.target.constraints.descendants().stream())
                .forEach(name -> holders.put(name, table)));
        return tables.stream()
                .flatMap(table -> table.target.constraints.foreignKeys().stream())
                .distinct()
                .map(key -> new Link(key, holders.get(key.child()), holders.get(key.parent())))
                .toList();
    }

    boolean isSelfReference() {
        return child != null && child.equals(parent);
    }

    /** The table whose rows the child's edits are counted against. */
    TableReference childTable() {
        return child == null ? key.child() : child.target.reference;
    }

    TableReference parentTable() {
        return parent == null ? key.parent() : parent.target.reference;
    }

    /** A condition that holds where a row of the one alias refers to a row of the other. */
    String joins(String childAlias, String parentAlias, Dialect dialect) {
        return IntStream.range(0, key.columns().size())
                .mapToObj(i -> childAlias + "." + dialect.quote(key.columns().get(i)) + " = " + parentAlias + "."
                        + dialect.quote(key.parentColumns().get(i)))
                .collect(joining(" AND "));
    }

    @Override
    public String toString() {
        return key.child() + " (" + String.join(", ", key.columns()) + ")";
    }
}

package dev.loadproof.comparison;

import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows in scope on one side, and SQL for their values. */
public record Side(Role role, Relation relation, @Nullable String filter) {

    public Warehouse warehouse() {
        return relation.warehouse();
    }

    /** What stands after FROM. The filter ends in a line break, in case it ends in a comment. */
    public String rows() {
        return (filter == null
                        ? relation.from()
                        : "(SELECT * FROM " + relation.from() + " AS t WHERE (" + filter + "\n))")
                + " AS t";
    }

    public String spell(ColumnPair column) {
        return values().spell(operand(column));
    }

    public String hash(List<ColumnPair> columns) {
        return values().hashes()
                .orElseThrow()
                .nativeHash(columns.stream().map(this::operand).toList());
    }

    public String bucket(List<ColumnPair> columns, int buckets) {
        return values().hashes().orElseThrow().bucketOf(hash(columns), buckets);
    }

    private ValueSql values() {
        return warehouse().dialect().values();
    }

    private Operand operand(ColumnPair pair) {
        Column own = pair.on(role);
        Column other = role == Role.SOURCE ? pair.target() : pair.source();
        return new Operand("t." + warehouse().dialect().quote(own.name()), own.type(), other.type(), pair.domain());
    }
}

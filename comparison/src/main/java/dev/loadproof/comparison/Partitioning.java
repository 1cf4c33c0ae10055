package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.warehouse.PartitionSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.Optional;

/** The option partition-by on both sides: a column, or else an expression. */
public record Partitioning(PartitionSql source, PartitionSql target) {
    /** Empty if the option is shared with other tables, and names a column that this one lacks. */
    static Optional<Partitioning> of(String by, ComparisonSpec spec, Pairing pairing, Side source, Side target) {
        Optional<ColumnPair> column = pairing.findAny(by);
        if (column.isPresent()) {
            return Optional.of(new Partitioning(
                    new PartitionSql(source.dialect(), source.operand(column.get())),
                    new PartitionSql(target.dialect(), target.operand(column.get()))));
        }
        if (by.matches("[\\p{L}\\p{N}_]+")) {
            if (spec.options().own(TableOption.PARTITION_BY).isEmpty()) {
                return Optional.empty();
            }
            throw LoadproofException.invalid("partition-by names \"" + by + "\", which is not a column of both "
                    + spec.source() + " and " + spec.target() + "."
                    + source.relation().columnNames().suggestionFor(by));
        }
        String sql = "(" + by + "\n)";
        ColumnType one = source.typesOf(List.of(sql)).get(0);
        ColumnType other = target.typesOf(List.of(sql)).get(0);
        Domain domain = Domain.of(one, other);
        return Optional.of(new Partitioning(
                new PartitionSql(source.dialect(), new Operand(sql, one, other, domain, source.zone())),
                new PartitionSql(target.dialect(), new Operand(sql, other, one, domain, target.zone()))));
    }

    public PartitionSql on(Role role) {
        return role == Role.SOURCE ? source : target;
    }
}

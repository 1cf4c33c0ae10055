package dev.loadproof.warehouse;

import dev.loadproof.config.Names;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a query can read: a table, a view, or files.
 *
 * @param from what stands after FROM, without an alias
 * @param maskedColumns those that the warehouse may show under a masking policy, so that their equality proves nothing
 * @param untypedColumns those whose type was inferred, whatever the origin of the others
 * @param version what {@link Catalog#versionSql} gave as this was described; null if that would not show every change
 */
public record Relation(
        Warehouse warehouse,
        String from,
        List<Column> columns,
        List<String> primaryKey,
        Origin origin,
        Set<String> maskedColumns,
        List<Unseen> unseen,
        Set<String> untypedColumns,
        @Nullable String version) {
    public Relation(
            Warehouse warehouse,
            String from,
            List<Column> columns,
            List<String> primaryKey,
            Origin origin,
            Set<String> maskedColumns,
            List<Unseen> unseen) {
        this(warehouse, from, columns, primaryKey, origin, maskedColumns, unseen, Set.of(), null);
    }

    public Relation(
            Warehouse warehouse,
            String from,
            List<Column> columns,
            List<String> primaryKey,
            Origin origin,
            Set<String> maskedColumns) {
        this(warehouse, from, columns, primaryKey, origin, maskedColumns, List.of());
    }

    public Relation(Warehouse warehouse, String from, List<Column> columns, List<String> primaryKey, Origin origin) {
        this(warehouse, from, columns, primaryKey, origin, Set.of());
    }

    /** The same columns, with the rows of something else. */
    public Relation readFrom(String other) {
        return new Relation(warehouse, other, columns, primaryKey, origin, maskedColumns, unseen, untypedColumns, null);
    }

    public Relation lacking(List<Unseen> more) {
        return new Relation(
                warehouse,
                from,
                columns,
                primaryKey,
                origin,
                maskedColumns,
                Stream.concat(unseen.stream(), more.stream()).toList(),
                untypedColumns,
                version);
    }

    public Relation withUntyped(Set<String> names) {
        return new Relation(warehouse, from, columns, primaryKey, origin, maskedColumns, unseen, names, version);
    }

    public Relation withVersion(@Nullable String given) {
        return new Relation(warehouse, from, columns, primaryKey, origin, maskedColumns, unseen, untypedColumns, given);
    }

    public boolean declaresTypeOf(Column column) {
        return origin != Origin.INFERRED && !untypedColumns.contains(column.name());
    }

    /** Where the column types come from, and so how much a difference in them means. */
    public enum Origin {
        /** Types and nullability are declared. */
        TABLE,
        /** Types are declared, as in a view or a Parquet file. */
        TYPED,
        /** Types were inferred from text. */
        INFERRED
    }

    public Names<Column> columnNames() {
        return new Names<>(columns, Column::name);
    }
}

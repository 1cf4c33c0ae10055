package dev.loadproof.warehouse.repair;

import dev.loadproof.model.reference.TableReference;
import java.util.List;
import java.util.Set;

/**
 * What a table demands of the statements that change it.
 *
 * @param rowId the hidden columns that tell identical rows apart; empty if there are none
 * @param insertOnly the columns that take a value in an insert, but in no update
 * @param rewriting the columns whose update the engine takes for a delete and an insert
 * @param foreignKeys those from it and those to it
 * @param descendants its partitions, or the tables that inherit from it
 */
public record Constraints(
        List<String> rowId,
        Set<String> insertOnly,
        Set<String> rewriting,
        List<String> checks,
        List<Unique> uniques,
        List<ForeignKey> foreignKeys,
        List<TableReference> descendants,
        boolean isPartitioned,
        boolean hasTriggers) {

    /** One statement cannot swap two values of a key that is checked row by row. */
    public record Unique(List<String> columns, boolean isCheckedRowByRow) {}

    /** It cascades if a change of the parent deletes or changes the child. */
    public record ForeignKey(
            TableReference child,
            List<String> columns,
            TableReference parent,
            List<String> parentColumns,
            boolean cascades) {}
}

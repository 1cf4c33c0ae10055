package dev.loadproof.warehouse.repair;

import java.util.List;
import java.util.Set;
import dev.loadproof.model.reference.TableReference;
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

    /** @param isCheckedRowByRow whether one statement cannot swap two of its values */
    public record Unique(List<String> columns, boolean isCheckedRowByRow) {}

    /** @param cascades whether a change of the parent deletes or changes the child */
    public record ForeignKey(
            TableReference child, List<String> columns, TableReference parent, List<String> parentColumns, boolean cascades) {}
}

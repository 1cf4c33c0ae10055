package dev.loadproof.comparison.repair;

/**
 * Fills the temporary table in which a script holds one table's edits, so that the same statements can make them wherever
 * they come from. It has lp_action, lp_seen, lp_had, lp_copy and lp_changes, as in {@link Edit}, then one for each compared column.
 */
sealed interface Stage permits LiteralStage, QueriedStage {

    void fill(TableRepair table, Script script);

    /** A query for the edits that have not taken effect, with their lp_action. */
    String pending(TableRepair table);
}

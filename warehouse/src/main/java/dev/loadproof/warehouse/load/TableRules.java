package dev.loadproof.warehouse.load;

import dev.loadproof.config.LoadproofException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What an existing table does by itself when rows are written to it: defaults, constraints, triggers and policies. */
public interface TableRules {
    /** The columns that get another value than NULL when an insert leaves them out. */
    Set<String> defaulted();

    /** The expression of each column that the table computes, and that no statement may write. */
    default Map<String, String> generated() {
        return Map.of();
    }

    /** Whether a statement failed because the table refused one of its rows. */
    default boolean refusedARow(LoadproofException failure) {
        return false;
    }

    /**
     * Some of the rows that the table would refuse; none only if it finds none. The table stays as it is.
     *
     * @param most how many are enough
     */
    default List<Refusal> refusedAmong(Incoming rows, int most) {
        return List.of();
    }

    /** To be called before the rows change. Asked afterwards, the answer names the other tables that changed with them. */
    default Supplier<List<String>> watchOtherTables() {
        return List::of;
    }
}

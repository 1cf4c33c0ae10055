package dev.loadproof.comparison;

import static java.util.Objects.requireNonNull;

import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** What the target has to hold for a match. */
public sealed interface Coverage {
    /** Exactly the source's rows. */
    record WholeTable() implements Coverage {}
    /**
     * At least the source's rows, and exactly so many others if their number is known.
     *
     * @param leftovers how many rows the table still has of those that the load should have deleted
     */
    record LoadedRows(OptionalLong otherRows, long leftovers) implements Coverage {}
    /** Nothing: a later load has replaced the rows. */
    record Superseded(String byLoadId) implements Coverage {
        public String reason() {
            return "Load " + byLoadId + " changed the table before this load could be checked.";
        }
    }
    /** Nothing: an earlier check has proved the load, and the staged rows that it read have been dropped. */
    record Proved(long rows, Instant readAt) implements Coverage {}

    /** Asks the ledger, in the snapshot that the rows are read in, what came before and after a load. */
    static Coverage of(PreparedComparison comparison, ReadTransactions reads) {
        ComparisonSpec.Load load = comparison.spec().load();
        if (load == null) {
            return new WholeTable();
        }
        Ledger ledger = new Ledger(reads.of(comparison.target()), (TableReference)
                comparison.spec().target());
        // A pinned table has no snapshot to share with the ledger, and no later load can change it.
        List<LedgerEntry> loads =
                comparison.inputs().readsStage() && comparison.inputs().arePinned()
                        ? comparison.inputs().loads()
                        : load.hasLedger() ? ledger.since(load.id()) : List.of();
        if (loads.isEmpty()) {
            return load.replacedAll() ? new WholeTable() : new LoadedRows(OptionalLong.empty(), 0);
        }
        LedgerEntry entry = loads.get(0);
        if (comparison.inputs().readsStage() && entry.isProved()) {
            return new Proved(
                    entry.details().rowsToProve(), requireNonNull(entry.proof()).readAt());
        }
        LedgerEntry latest = entry;
        for (LedgerEntry later : loads.subList(1, loads.size())) {
            if (comparison.inputs().readsStage() || !later.onlyAppends() || later.rowsBefore() != latest.rowsAfter()) {
                return new Superseded(later.loadId());
            }
            // Later appends take nothing away, so the files can still be found beside them.
            latest = comparison.inputs().arePinned() ? entry : later;
        }
        long otherRows = latest.rowsAfter() - entry.details().rowsToProve();
        return otherRows <= 0
                ? new WholeTable()
                : new LoadedRows(
                        OptionalLong.of(otherRows),
                        new Leftovers(comparison, reads.of(comparison.target()), ledger, entry).count());
    }
}

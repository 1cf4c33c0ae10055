package dev.loadproof.comparison;

import dev.loadproof.config.TableReference;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.util.Optional;
import java.util.OptionalLong;

/** What the target has to hold for a match. */
public sealed interface Coverage {

    /** Exactly the source's rows. */
    record WholeTable() implements Coverage {}

    /** At least the source's rows, and exactly so many others if their number is known. */
    record LoadedRows(OptionalLong otherRows) implements Coverage {}

    /** Nothing: a later load has replaced the rows. */
    record Superseded(String byLoadId) implements Coverage {
        public String reason() {
            return "Load " + byLoadId + " replaced the table's rows before this load could be checked.";
        }
    }

    /** The name that a result's scope gives it. */
    default String label() {
        return this instanceof LoadedRows ? "LOADED_ROWS" : "WHOLE_TABLE";
    }

    /** Asks the ledger, in the snapshot that the rows are read in, what came before and after a load. */
    static Coverage of(Comparison comparison, Snapshot snapshot) {
        Task.Load load = comparison.task().load();
        if (load == null) {
            return new WholeTable();
        }
        LedgerEntry entry = ledgerEntry(comparison, snapshot).orElse(null);
        if (entry == null) {
            return load.replacedAll() ? new WholeTable() : new LoadedRows(OptionalLong.empty());
        }
        LedgerEntry latest = entry;
        for (LedgerEntry later : ledger(comparison, snapshot).after(entry)) {
            if (later.mode() != LedgerEntry.Mode.COPY || (later.rowsBefore() == 0 && latest.rowsAfter() > 0)) {
                return new Superseded(later.loadId());
            }
            latest = later;
        }
        if (entry.files().stream().allMatch(LedgerEntry.LoadedFile::skipped)) {
            return new LoadedRows(OptionalLong.empty());
        }
        // Later appends take nothing away, so the load can still be proved beside them.
        long otherRows = latest.rowsAfter() - entry.rowsInserted();
        return otherRows <= 0 ? new WholeTable() : new LoadedRows(OptionalLong.of(otherRows));
    }

    /** The ledger's record of the load being proved, if our own loader made it. */
    static Optional<LedgerEntry> ledgerEntry(Comparison comparison, Snapshot snapshot) {
        Task.Load load = comparison.task().load();
        return load != null && load.hasLedger() ? ledger(comparison, snapshot).find(load.id()) : Optional.empty();
    }

    private static Ledger ledger(Comparison comparison, Snapshot snapshot) {
        return new Ledger(snapshot.of(comparison.target()), (TableReference)
                comparison.task().target());
    }
}

package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.files.FileSet;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the proof of one of our own loads compares the table with. */
public final class LoadProof {
    private LoadProof() {}

    /** The rows that the load staged; empty if the task's source is to be read as it is named. */
    public static Optional<Relation> stagedRows(Task task, Warehouses warehouses) {
        Task.Load load = task.load();
        if (load == null || !load.hasLedger()) {
            return Optional.empty();
        }
        TableReference table = (TableReference) task.target();
        try (Session session = warehouses.get(table.connection()).read()) {
            new Ledger(session, table).find(load.id()).ifPresent(entry -> requireUnchanged(entry, task.files()));
            return Optional.empty();
        }
    }

    /** A file that was overwritten after its load says nothing about the load, so it must not raise an alarm. */
    private static void requireUnchanged(LedgerEntry load, List<String> compared) {
        for (LedgerEntry.LoadedFile file : load.files()) {
            if (compared.contains(file.path())
                    && !FileSet.checksum(Path.of(file.path())).equals(file.checksum())) {
                throw LoadproofException.invalid(
                        file.path()
                                + " has changed since it was loaded, so the load cannot be proved again. Compare the table with a copy of the old file.");
            }
        }
    }
}

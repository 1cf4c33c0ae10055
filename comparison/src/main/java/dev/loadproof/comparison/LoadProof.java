package dev.loadproof.comparison;

import dev.loadproof.files.FileSet;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the proof of one of our own loads compares the table with. */
final class LoadProof {
    /** Staged rows, what the load had to say about its files, and the ledger from that load on. */
    record Evidence(Relation rows, List<String> warnings, List<LedgerEntry> loads) {}

    private LoadProof() {}
    /** Empty if the spec's source is to be read as it is named. */
    static Optional<Evidence> evidenceFor(ComparisonSpec spec, Warehouses warehouses) {
        ComparisonSpec.Load load = spec.load();
        if (load == null || !load.hasLedger()) {
            return Optional.empty();
        }
        TableReference table = (TableReference) spec.target();
        try (Session session = warehouses.get(table.connection(), spec.role()).read()) {
            Ledger ledger = new Ledger(session, table);
            List<LedgerEntry> loads = ledger.since(load.id());
            if (loads.isEmpty()) {
                return Optional.empty();
            }
            LedgerEntry entry = loads.get(0);
            // The staged rows go when the load is proved or the next one lands.
            boolean isStaged = !entry.isProved() && loads.size() == 1;
            if (!isStaged
                    && entry.details().asInFiles()
                    && entry.files().stream().allMatch(LoadProof::isUnchanged)) {
                return Optional.empty();
            }
            TableReference rows = isStaged ? ledger.proofRows(entry) : table;
            List<Column> columns = session.engine().catalog().columnsOf(session, rows).stream()
                    .filter(column -> !column.name().startsWith(Listing.OWN_SCHEMA + "_"))
                    .toList();
            LedgerEntry.Vacated vacated = entry.details().vacated();
            String from = isStaged && vacated != null && vacated.where() == null
                    ? "(SELECT * FROM " + session.dialect().nameOf(rows) + " t WHERE NOT "
                            + session.dialect().quote(Source.DELETES) + ")"
                    : session.dialect().nameOf(rows);
            return Optional.of(new Evidence(
                    new Relation(session.warehouse(), from, columns, List.of(), Relation.Origin.TYPED),
                    entry.details().warnings(),
                    loads));
        }
    }
    /** A file that was overwritten after its load says nothing about the load. */
    private static boolean isUnchanged(LedgerEntry.LoadedFile file) {
        return file.skipped()
                || (Files.isRegularFile(Path.of(file.path()))
                        && FileSet.checksum(Path.of(file.path())).equals(file.checksum()));
    }
}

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
    /** Staged rows, and what the load had to say about its files. */
    record Evidence(Relation rows, List<String> warnings) {}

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
            LedgerEntry entry = ledger.find(load.id()).orElse(null);
            if (entry == null) {
                return Optional.empty();
            }
            // The staged rows go when the load is proved or the next one lands.
            boolean isStaged =
                    !entry.isProved() && ledger.after(entry.sequence()).isEmpty();
            if (!isStaged
                    && entry.details().asInFiles()
                    && entry.files().stream().allMatch(LoadProof::isUnchanged)) {
                return Optional.empty();
            }
            Relation rows = session.describe(isStaged ? ledger.proofRows(entry) : table);
            List<Column> columns = rows.columns().stream()
                    .filter(column -> !column.name().startsWith(Listing.OWN_SCHEMA + "_"))
                    .toList();
            LedgerEntry.Vacated vacated = entry.details().vacated();
            String from = isStaged && vacated != null && vacated.where() == null
                    ? "(SELECT * FROM " + rows.from() + " t WHERE NOT "
                            + session.dialect().quote(Source.DELETES) + ")"
                    : rows.from();
            return Optional.of(new Evidence(
                    new Relation(rows.warehouse(), from, columns, List.of(), Relation.Origin.TYPED),
                    entry.details().warnings()));
        }
    }
    /** A file that was overwritten after its load says nothing about the load. */
    private static boolean isUnchanged(LedgerEntry.LoadedFile file) {
        return file.skipped()
                || (Files.isRegularFile(Path.of(file.path()))
                        && FileSet.checksum(Path.of(file.path())).equals(file.checksum()));
    }
}

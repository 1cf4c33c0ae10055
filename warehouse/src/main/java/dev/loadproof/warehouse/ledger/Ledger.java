package dev.loadproof.warehouse.ledger;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The loads of one table. It is written in the transaction that changes the table, so the two always agree. Its tables
 * are a stored format: see docs/operations.md before changing them.
 */
public final class Ledger {
    private static final String LOADS = "loads";

    private final Session session;
    private final TableReference table;
    private final String tableKey;

    /** The table must be spelled as the catalog does. */
    public Ledger(Session session, TableReference table) {
        this.session = session;
        this.table = table;
        this.tableKey = session.dialect().quote(requireNonNull(table.schema())) + "."
                + session.dialect().quote(table.table());
    }

    /** Any table of the ledger that serves the given table. */
    public static TableReference beside(TableReference table) {
        return new TableReference(table.connection(), table.database(), Listing.OWN_SCHEMA, LOADS, false);
    }

    /** Creates the ledger's tables in its schema, which must exist. */
    public void create() {
        session.update("CREATE TABLE IF NOT EXISTS " + name("tables")
                + " (table_name VARCHAR PRIMARY KEY, loads BIGINT NOT NULL)");
        session.update("CREATE TABLE IF NOT EXISTS " + name(LOADS) + """
                 (table_name VARCHAR NOT NULL, load_number BIGINT NOT NULL, load_id VARCHAR NOT NULL, mode VARCHAR NOT NULL,
                  batch_id VARCHAR, committed_at_millis BIGINT NOT NULL, rows_before BIGINT NOT NULL,
                  rows_inserted BIGINT NOT NULL, rows_deleted BIGINT NOT NULL, PRIMARY KEY (table_name, load_number))""");
        session.update("CREATE TABLE IF NOT EXISTS " + name("load_files") + """
                 (table_name VARCHAR NOT NULL, load_number BIGINT NOT NULL, file_number INTEGER NOT NULL, path VARCHAR NOT NULL,
                  checksum VARCHAR NOT NULL, skipped BOOLEAN NOT NULL, PRIMARY KEY (table_name, load_number, file_number))""");
    }

    /** Keeps other loads off the table until this transaction ends, and returns the sequence number of this one. */
    public long lock() {
        session.update(
                "INSERT INTO " + name("tables")
                        + " AS t VALUES (?, 1) ON CONFLICT (table_name) DO UPDATE SET loads = t.loads + 1",
                tableKey);
        return session.one(
                "SELECT loads FROM " + name("tables") + " WHERE table_name = ?", row -> row.getLong(1), tableKey);
    }

    public Optional<LedgerEntry> find(String loadId) {
        return entries("load_id = ?", loadId).stream().findFirst();
    }

    /** The loads after the given one, oldest first. */
    public List<LedgerEntry> after(LedgerEntry entry) {
        return entries("load_number > ?", entry.sequence());
    }

    /** The checksums of the files loaded since the table was last empty. */
    public Set<String> loadedChecksums() {
        String sql =
                "SELECT checksum FROM %s WHERE table_name = ? AND load_number >= (SELECT coalesce(max(load_number), 0) FROM %s WHERE table_name = ? AND rows_before = 0)";
        return Set.copyOf(session.list(
                sql.formatted(name("load_files"), name(LOADS)), row -> row.getString(1), tableKey, tableKey));
    }

    public void record(LedgerEntry entry) {
        session.update(
                "INSERT INTO " + name(LOADS) + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                tableKey,
                entry.sequence(),
                entry.loadId(),
                entry.mode().name(),
                entry.batchId(),
                entry.committedAt().toEpochMilli(),
                entry.rowsBefore(),
                entry.rowsInserted(),
                entry.rowsDeleted());
        for (int i = 0; i < entry.files().size(); i++) {
            LedgerEntry.LoadedFile file = entry.files().get(i);
            session.update(
                    "INSERT INTO " + name("load_files") + " VALUES (?, ?, ?, ?, ?, ?)",
                    tableKey,
                    entry.sequence(),
                    i,
                    file.path(),
                    file.checksum(),
                    file.skipped());
        }
    }

    private List<LedgerEntry> entries(String condition, Object value) {
        Map<Long, List<LedgerEntry.LoadedFile>> files = new HashMap<>();
        String loads = name(LOADS) + " WHERE table_name = ? AND " + condition;
        session.forEach(
                "SELECT load_number, path, checksum, skipped FROM " + name("load_files")
                        + " WHERE table_name = ? AND load_number IN (SELECT load_number FROM " + loads
                        + ") ORDER BY file_number",
                row -> files.computeIfAbsent(row.getLong(1), number -> new ArrayList<>())
                        .add(new LedgerEntry.LoadedFile(row.getString(2), row.getString(3), row.getBoolean(4))),
                tableKey,
                tableKey,
                value);
        return session.list(
                "SELECT load_id, load_number, mode, batch_id, committed_at_millis, rows_before, rows_inserted, rows_deleted FROM "
                        + loads + " ORDER BY load_number",
                row -> new LedgerEntry(
                        row.getString(1),
                        row.getLong(2),
                        LedgerEntry.Mode.valueOf(row.getString(3)),
                        row.getString(4),
                        Instant.ofEpochMilli(row.getLong(5)),
                        row.getLong(6),
                        row.getLong(7),
                        row.getLong(8),
                        files.getOrDefault(row.getLong(2), List.of())),
                tableKey,
                value);
    }

    private String name(String ledgerTable) {
        return session.dialect().nameOf(beside(table).sibling(ledgerTable));
    }
}

package dev.loadproof.warehouse.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loadproof.config.Json;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.load.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;

/** The loads of one table. It is written in the transaction that changes the table, so the two always agree. Its tables are a stored format: see docs/operations.md before changing them. */
public final class Ledger {
    private static final String LOADS = "loads";
    private static final int FILES_PER_STATEMENT = 200;
    private static final Duration LONGEST_LOAD = Duration.ofDays(7);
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

    /** The table as its database names it, if it exists and the database has a ledger. */
    public static Optional<TableReference> tableWithLedger(Session session, TableReference named) {
        Listing listing = session.engine().catalog().listFor(session, named);
        return listing.find(named).map(Listing.Entry::table).filter(table -> isIn(listing, table));
    }

    /** Whether a database has a ledger at all. */
    public static boolean isIn(Listing listing, TableReference table) {
        return listing.find(new TableReference(table.connection(), table.database(), Listing.OWN_SCHEMA, LOADS, false))
                .isPresent();
    }
    /** {@code loads} is created last, so that {@link #isIn} is true only of a whole ledger. */
    public void create(Writer writer) {
        writer.tables().createSchemaOf(own(LOADS));
        writer.sql()
                .run("CREATE TABLE IF NOT EXISTS " + name("tables")
                        + " (table_name VARCHAR PRIMARY KEY, attempts BIGINT NOT NULL)");
        writer.sql().run("CREATE TABLE IF NOT EXISTS " + name("load_files") + " " + """
  (table_name VARCHAR NOT NULL, load_number BIGINT NOT NULL, file_number INTEGER NOT NULL, path VARCHAR NOT NULL,
  checksum VARCHAR NOT NULL, skipped BOOLEAN NOT NULL, rows_parsed BIGINT NOT NULL, rows_inserted BIGINT NOT NULL,
  rows_updated BIGINT NOT NULL, rows_skipped BIGINT NOT NULL, rows_rejected BIGINT NOT NULL,
  PRIMARY KEY (table_name, load_number, file_number))""");
        writer.sql().run("CREATE TABLE IF NOT EXISTS " + name(LOADS) + " " + """
  (table_name VARCHAR NOT NULL, load_number BIGINT NOT NULL, load_id VARCHAR NOT NULL, load_mode VARCHAR NOT NULL,
  batch_id VARCHAR, committed_at_millis BIGINT NOT NULL, rows_before BIGINT NOT NULL, rows_after BIGINT NOT NULL,
  details VARCHAR NOT NULL, query_id VARCHAR, verdict VARCHAR, proved_at_millis BIGINT,
  PRIMARY KEY (table_name, load_number))""");
    }
    /** Keeps other loads off the table until this transaction ends. */
    public void lock(Writer writer) {
        writer.transaction().lock(name("tables"), tableKey);
    }
    /** The tables of one try at a load. Their names are its own, since Snowflake lets two loads stage at once. */
    public record WorkTables(TableReference stage, TableReference proofRows) {}

    public WorkTables newWorkTables() {
        String suffix = Instant.now().getEpochSecond() + "_"
                + UUID.randomUUID().toString().substring(0, 8);
        return new WorkTables(derived("stage_", suffix), derived("rows_", suffix));
    }

    /** The table that holds a load's rows until its proof has found them in the target. */
    public TableReference proofRows(LedgerEntry entry) {
        String name = entry.details().proofRows();
        return name == null ? derived("rows_", entry.sequence()) : own(name);
    }

    public TableReference state(long number) {
        return derived("state_", number);
    }
    /** The numbers of this table's kept snapshots, oldest first. */
    public List<Long> states(Listing listing) {
        return suffixesOf("state_", listing).map(Long::valueOf).sorted().toList();
    }

    /** The rows of the last load if it has no match, and those of tries that began too long ago to be running still. */
    public List<TableReference> leftovers(Listing listing, Optional<LedgerEntry> latest) {
        long longAgo = Instant.now().minus(LONGEST_LOAD).getEpochSecond();
        Stream<TableReference> abandoned = suffixesOf("rows_", listing)
                .filter(suffix -> Long.parseLong(suffix.replaceFirst("_.*", "")) < longAgo)
                .map(suffix -> derived("rows_", suffix));
        return Stream.concat(latest.filter(last -> !last.isProved()).map(this::proofRows).stream(), abandoned)
                .distinct()
                .toList();
    }

    private Stream<String> suffixesOf(String kind, Listing listing) {
        String prefix = derived(kind, "").table();
        return listing.ownTables().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()));
    }

    private TableReference derived(String kind, Object suffix) {
        return own(kind
                + UUID.nameUUIDFromBytes(tableKey.getBytes(UTF_8)).toString().replace("-", "") + "_" + suffix);
    }

    public Optional<LedgerEntry> find(String loadId) {
        return entries("load_id = ?", loadId).stream().findFirst();
    }

    /** Where a load begins from.
     *
     * @param earlier the entry of an earlier delivery of the same request
     */
    public record Start(Optional<LedgerEntry> earlier, Optional<LedgerEntry> latest) {
        public static final Start FIRST = new Start(Optional.empty(), Optional.empty());

        public long sequence() {
            return latest.map(LedgerEntry::sequence).orElse(0L) + 1;
        }
    }

    public Start startOf(String loadId) {
        List<LedgerEntry> found = entries(
                "(load_id = ? OR l.load_number = (SELECT max(load_number) FROM " + name(LOADS)
                        + " WHERE table_name = ?))",
                loadId,
                tableKey);
        return new Start(
                found.stream().filter(entry -> entry.loadId().equals(loadId)).findFirst(),
                found.stream().reduce((earlier, later) -> later));
    }

    /** That load and those after it, oldest first; none if there has been no such load. */
    public List<LedgerEntry> since(String loadId) {
        return entries(
                "l.load_number >= (SELECT min(load_number) FROM " + name(LOADS)
                        + " WHERE table_name = ? AND load_id = ?)",
                tableKey,
                loadId);
    }

    /** The number of the last load; 0 if there has been none. */
    public long lastSequence() {
        return latest().map(LedgerEntry::sequence).orElse(0L);
    }

    public Optional<LedgerEntry> latest() {
        return lastBy(Long.MAX_VALUE);
    }

    /** The last load that was committed by then. */
    public Optional<LedgerEntry> at(Instant time) {
        return lastBy(time.toEpochMilli());
    }

    private Optional<LedgerEntry> lastBy(long millis) {
        String last =
                "SELECT max(load_number) FROM " + name(LOADS) + " WHERE table_name = ? AND committed_at_millis <= ?";
        return entries("l.load_number = (" + last + ")", tableKey, millis).stream()
                .findFirst();
    }
    /** The loads after the one with that number, oldest first. */
    public List<LedgerEntry> after(long sequence) {
        return entries("l.load_number > ?", sequence);
    }
    /** The checksums of the files loaded since the table was last empty. */
    public Set<String> loadedChecksums() {
        String sql =
                "SELECT checksum FROM %s WHERE table_name = ? AND load_number >= (SELECT coalesce(max(load_number), 0) FROM %s WHERE table_name = ? AND rows_before = 0)";
        return Set.copyOf(session.texts(sql.formatted(name("load_files"), name(LOADS)), tableKey, tableKey));
    }

    /** False, and nothing is recorded, if another load has taken the entry's number. The lock must be held. */
    public boolean record(LedgerEntry entry) {
        long recorded = session.update(
                "INSERT INTO %1$s SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL FROM (SELECT count(*) AS taken FROM %1$s WHERE table_name = ? AND load_number >= ?) later WHERE taken = 0"
                        .formatted(name(LOADS)),
                tableKey,
                entry.sequence(),
                entry.loadId(),
                entry.mode().name(),
                entry.batchId(),
                entry.committedAt().toEpochMilli(),
                entry.rowsBefore(),
                entry.rowsAfter(),
                Json.write(entry.details()),
                tableKey,
                entry.sequence());
        if (recorded == 0) {
            return false;
        }
        for (int from = 0; from < entry.files().size(); from += FILES_PER_STATEMENT) {
            List<Object> values = new ArrayList<>();
            StringJoiner rows = new StringJoiner(", ");
            for (int i = from; i < Math.min(entry.files().size(), from + FILES_PER_STATEMENT); i++) {
                LedgerEntry.LoadedFile file = entry.files().get(i);
                rows.add("(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
                values.addAll(List.of(
                        tableKey,
                        entry.sequence(),
                        i,
                        file.path(),
                        file.checksum(),
                        file.skipped(),
                        file.rowsParsed(),
                        file.rowsInserted(),
                        file.rowsUpdated(),
                        file.rowsSkipped(),
                        file.rowsRejected()));
            }
            session.update("INSERT INTO " + name("load_files") + " VALUES " + rows, values.toArray());
        }
        return true;
    }

    /** For an entry that was committed without its rows. */
    public void forget(LedgerEntry entry) {
        Stream.of("load_files", LOADS)
                .forEach(own -> session.update(
                        "DELETE FROM " + name(own) + " WHERE table_name = ? AND load_number = ?",
                        tableKey,
                        entry.sequence()));
    }

    /** The entry was written before its commit. Its time moves to after it, so that time travel to then sees the load. */
    public LedgerEntry noteCommit(LedgerEntry entry, String queryId) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        String sql = "UPDATE " + name(LOADS)
                + " SET query_id = ?, committed_at_millis = ? WHERE table_name = ? AND load_number = ?";
        session.update(sql, queryId, now.toEpochMilli(), tableKey, entry.sequence());
        return new LedgerEntry(
                entry.loadId(),
                entry.sequence(),
                entry.mode(),
                entry.batchId(),
                now,
                entry.rowsBefore(),
                entry.rowsAfter(),
                entry.files(),
                entry.details(),
                queryId,
                entry.proof());
    }

    /** A match stands, whatever comes after it. */
    public void noteProof(long sequence, LedgerEntry.Proof proof) {
        String sql =
                "UPDATE %s SET verdict = ?, proved_at_millis = ? WHERE table_name = ? AND load_number = ? AND coalesce(verdict, '') <> 'MATCH'";
        session.update(
                sql.formatted(name(LOADS)), proof.verdict(), proof.readAt().toEpochMilli(), tableKey, sequence);
    }

    /** The condition is on {@code l}, the loads. Each comes in a row for each of its files, with its details in the first. */
    private List<LedgerEntry> entries(String condition, Object... values) {
        String sql = """
        SELECT load_id, l.load_number, load_mode, batch_id, committed_at_millis, rows_before, rows_after,
               CASE WHEN coalesce(file_number, 0) = 0 THEN details END, query_id, verdict, proved_at_millis,
               path, checksum, skipped, rows_parsed, rows_inserted, rows_updated, rows_skipped, rows_rejected
        FROM %s l LEFT JOIN (SELECT * FROM %s WHERE table_name = ?) f ON f.load_number = l.load_number
        WHERE l.table_name = ? AND %s ORDER BY l.load_number, file_number""".formatted(name(LOADS), name("load_files"), condition);
        List<LedgerEntry> entries = new ArrayList<>();
        session.forEach(
                sql,
                row -> {
                    if (row.getString(8) != null) {
                        entries.add(entryIn(row));
                    }
                    if (row.getString(12) != null) {
                        entries.get(entries.size() - 1)
                                .files()
                                .add(new LedgerEntry.LoadedFile(
                                        row.getString(12),
                                        row.getString(13),
                                        row.getBoolean(14),
                                        row.getLong(15),
                                        row.getLong(16),
                                        row.getLong(17),
                                        row.getLong(18),
                                        row.getLong(19)));
                    }
                },
                Stream.concat(Stream.of(tableKey, tableKey), Stream.of(values)).toArray());
        return entries;
    }

    private static LedgerEntry entryIn(ResultSet row) throws SQLException {
        return new LedgerEntry(
                row.getString(1),
                row.getLong(2),
                LedgerEntry.Mode.valueOf(row.getString(3)),
                row.getString(4),
                Instant.ofEpochMilli(row.getLong(5)),
                row.getLong(6),
                row.getLong(7),
                new ArrayList<>(),
                Json.read(row.getString(8), LedgerEntry.Details.class),
                row.getString(9),
                row.getString(10) == null
                        ? null
                        : new LedgerEntry.Proof(row.getString(10), Instant.ofEpochMilli(row.getLong(11))));
    }

    private TableReference own(String name) {
        Dialect sql = session.dialect();
        return new TableReference(
                table.connection(), table.database(), sql.folded(Listing.OWN_SCHEMA), sql.folded(name), false);
    }

    private String name(String ledgerTable) {
        return session.dialect().nameOf(own(ledgerTable));
    }
}

package dev.loadproof.load.copy;

import dev.loadproof.config.FileReference;
import dev.loadproof.config.FileRoots;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.config.TableReference;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.duckdb.DuckDbWriter;
import dev.loadproof.warehouse.files.FileSet;
import dev.loadproof.warehouse.files.FileTable;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.types.Column;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One COPY: the table, its rows and its ledger entry change in a single transaction, or not at all. */
public final class Copy {

    /** A load that has been committed, now or by an earlier delivery of the same request. */
    public record Done(TableReference table, LedgerEntry entry) {}

    private final Session session;
    private final DuckDbWriter writer;
    private final LoadRequested request;
    private final CopyOptions options;

    private Copy(Session session, LoadRequested request) {
        this.session = session;
        this.writer = new DuckDbWriter(session);
        this.request = request;
        this.options = CopyOptions.in(Setting.ofRequest(request.getOptions()));
    }

    public static Done run(LoadRequested request, Warehouses warehouses, FileRoots roots) {
        TableReference named = TableReference.parseOne(request.getTable());
        try (Session session = warehouses.get(named.connection()).write()) {
            return new Copy(session, request).into(named, roots);
        }
    }

    private Done into(TableReference named, FileRoots roots) {
        Listing listing = session.dialect().catalog().list(session, named.database());
        Optional<TableReference> existing = listing.find(named).map(Listing.Entry::table);
        TableReference table = existing.orElseGet(() -> listing.locate(named));
        if (Listing.OWN_SCHEMA.equalsIgnoreCase(table.schema())) {
            throw LoadproofException.invalid(
                    "The schema " + Listing.OWN_SCHEMA + " holds the load ledger. Choose another.");
        }
        Ledger ledger = new Ledger(session, table);
        if (listing.find(Ledger.beside(table)).isEmpty()) {
            writer.createSchemaOf(Ledger.beside(table));
            ledger.create();
        }
        long sequence = ledger.lock();
        Optional<LedgerEntry> earlier = ledger.find(request.getLoadId());
        if (earlier.isPresent()) {
            return new Done(table, earlier.get());
        }

        List<Path> paths = FileSet.expand(new FileReference(request.getFiles()), roots);
        long deleted = existing.isPresent() && options.fullRefresh() ? writer.deleteAll(table) : 0;
        long before = existing.isPresent() ? session.count(session.dialect().nameOf(table)) : 0;
        List<LedgerEntry.LoadedFile> files = classify(paths, before == 0 ? Set.of() : ledger.loadedChecksums());
        List<Path> fresh = files.stream()
                .filter(file -> !file.skipped())
                .map(file -> Path.of(file.path()))
                .toList();
        long inserted = fresh.isEmpty() ? 0 : insert(table, existing.isPresent(), fresh);

        LedgerEntry entry = new LedgerEntry(
                request.getLoadId(),
                sequence,
                options.fullRefresh() ? LedgerEntry.Mode.FULL_REFRESH : LedgerEntry.Mode.COPY,
                request.getBatchId(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                before,
                inserted,
                deleted,
                files);
        ledger.record(entry);
        session.commit();
        return new Done(table, entry);
    }

    private List<LedgerEntry.LoadedFile> classify(List<Path> paths, Set<String> loadedBefore) {
        return paths.stream()
                .map(path -> {
                    String checksum = FileSet.checksum(path);
                    return new LedgerEntry.LoadedFile(
                            path.toString(), checksum, !options.force() && loadedBefore.contains(checksum));
                })
                .toList();
    }

    private long insert(TableReference table, boolean exists, List<Path> files) {
        FileTable content = FileTable.open(session, files);
        if (!exists) {
            writer.createSchemaOf(table);
            writer.createTable(table, content.columnsToCreate());
        }
        Relation target =
                session.dialect().catalog().describe(session, List.of(table)).get(0);
        Relation rows = content.facing(target.columns());
        Map<String, Column> destinations = new LinkedHashMap<>();
        for (Column column : rows.columns()) {
            destinations.put(
                    column.name(),
                    target.columnNames()
                            .find(column.name())
                            .orElseThrow(() -> LoadproofException.invalid(files.get(0)
                                            .getFileName() + " has a column \"" + column.name() + "\", which " + table
                                    + " lacks." + target.columnNames().suggestionFor(column.name())
                                    + " Add the column to the table, or correct the header.")));
        }
        new Conversions(session, writer)
                .check(
                        files,
                        rows,
                        destinations,
                        file -> FileTable.open(session, List.of(file)).facing(target.columns()));
        return writer.insert(table, rows, destinations);
    }
}

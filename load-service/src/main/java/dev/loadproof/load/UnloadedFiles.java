package dev.loadproof.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import java.io.File;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files that a failed load leaves to be loaded. Its table's state stays open until they are. */
record UnloadedFiles(Warehouses warehouses) {
    /** Without those that the table has already, since the next try will skip them. */
    List<String> of(LoadRequest request, LoadproofException failure) {
        Map<String, Instant> loadedAt = failure.isOutage() ? Map.of() : loadedInto(request.table());
        List<String> fresh = request.files().stream()
                .filter(file -> !loadedAt.containsKey(file)
                        || new File(file).lastModified() >= loadedAt.get(file).toEpochMilli())
                .toList();
        return (fresh.isEmpty() ? request.files() : fresh)
                .stream().limit(Scope.LISTED_FILES).toList();
    }

    private Map<String, Instant> loadedInto(String name) {
        Map<String, Instant> loadedAt = new HashMap<>();
        try {
            TableReference named = TableReference.parseOne(name);
            try (Session session = warehouses.get(named.connection()).read()) {
                Ledger.tableWithLedger(session, named)
                        .ifPresent(table -> new Ledger(session, table)
                                .after(0)
                                .forEach(entry ->
                                        entry.files().forEach(file -> loadedAt.put(file.path(), entry.committedAt()))));
            }
            return loadedAt;
        } catch (LoadproofException noLedger) {
            return Map.of();
        }
    }
}

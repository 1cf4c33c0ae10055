package dev.loadproof.fingerprint.plan;

import dev.loadproof.comparison.Workers;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Provenance;
import dev.loadproof.warehouse.Identities;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listings that one round of planning has read, so that a sweep reads each catalog once. */
final class Catalogs {
    private record Place(String connection, @Nullable String database) {}

    private final Warehouses warehouses;
    private final Map<Place, Listing> listings = new ConcurrentHashMap<>();

    /** So that a batch of loads waits for a silent host once. */
    private final Map<Place, LoadproofException> failures = new ConcurrentHashMap<>();

    private final Map<String, List<String>> strayEntries = new HashMap<>();

    private final Map<String, Provenance.Connection> connections = new ConcurrentSkipListMap<>();

    Catalogs(Warehouses warehouses) {
        this.warehouses = warehouses;
    }

    Listing of(TableReference table) {
        Warehouse warehouse = warehouses.get(table.connection());
        Place place = new Place(warehouse.name(), table.database());
        if (failures.containsKey(place)) {
            throw failures.get(place);
        }
        try {
            return listings.computeIfAbsent(place, first -> {
                try (Session session = warehouse.read()) {
                    Listing listing = session.listing(place.database);
                    connections.computeIfAbsent(warehouse.name(), name -> Identities.of(session));
                    return listing;
                }
            });
        } catch (LoadproofException e) {
            failures.put(place, e);
            throw e;
        }
    }

    /** Opens two warehouses side by side. A failure is thrown when its listing is asked for. */
    void readAhead(Pair pair) {
        if (pair.source() instanceof TableReference source
                && pair.target() instanceof TableReference target
                && !source.connection().equalsIgnoreCase(target.connection())) {
            Workers.forEach(List.of(source, target), 2, table -> {
                try {
                    of(table);
                } catch (LoadproofException e) {
                    // So the source's failure is the one that is reported, whichever came first.
                }
            });
        }
    }

    /** Every table that the pair's references name, excluded ones too. */
    List<TableReference> tablesOf(Pair pair) {
        return Stream.of(pair.source(), pair.target())
                .flatMap(side -> side instanceof TableReference table
                        ? table.isPattern() ? of(table).matching(table).stream() : of(table).find(table).stream()
                        : Stream.empty())
                .map(Listing.Entry::table)
                .toList();
    }

    /** The entries under tables that name none of them. */
    List<String> strayEntriesOf(Pair pair) {
        return pair.tablesWithOptions().isEmpty()
                ? List.of()
                : strayEntries.computeIfAbsent(String.valueOf(pair.name()), name -> {
                    Set<String> used = tablesOf(pair).stream()
                            .flatMap(table -> pair.tables().find(table.table()).stream())
                            .map(Map.Entry::getKey)
                            .collect(Collectors.toSet());
                    return pair.tablesWithOptions().stream()
                            .filter(entry -> !used.contains(entry))
                            .toList();
                });
    }

    /** As above, but all of them while a catalog cannot be read. */
    List<String> possiblyStrayEntriesOf(Pair pair) {
        try {
            return strayEntriesOf(pair);
        } catch (LoadproofException unreadable) {
            return strayEntries.computeIfAbsent(String.valueOf(pair.name()), name -> pair.tablesWithOptions());
        }
    }

    /** Those of the connections whose catalogs have been read that the comparisons use. */
    List<Provenance.Connection> connectionsOf(List<ScanRequest> scans) {
        Set<String> used = scans.stream()
                .flatMap(scan -> scan.spec().tables().stream())
                .map(table -> warehouses.get(table.connection()).name())
                .collect(Collectors.toSet());
        return connections.values().stream()
                .filter(connection -> used.contains(connection.name()))
                .toList();
    }

    TableReference locate(TableReference reference) {
        return of(reference).locate(reference);
    }
}

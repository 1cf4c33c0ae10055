package dev.loadproof.fingerprint.plan;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The listings that one round of planning has read, so that a sweep reads each catalog once. */
final class Catalogs {
    private record Place(String connection, @Nullable String database) {}

    private final Warehouses warehouses;
    private final Map<Place, Listing> listings = new HashMap<>();

    Catalogs(Warehouses warehouses) {
        this.warehouses = warehouses;
    }

    Listing of(TableReference table) {
        Warehouse warehouse = warehouses.get(table.connection());
        return listings.computeIfAbsent(
                new Place(warehouse.name(), table.database()), place -> warehouse.list(place.database));
    }

    TableReference locate(TableReference reference) {
        return of(reference).locate(reference);
    }
}

package dev.loadproof.load.announce;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.Address;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which tables belong to a pair. Names settle it unless one of them leaves out its schema, so a table outside all
 * pairs wakes no warehouse. An instance keeps what it has read of the catalogs, so it serves one batch of questions.
 */
public final class Coverage {
    /** In lower case, and null where it is not known. */
    private record Place(
            @Nullable String database, @Nullable String schema) {
        Place {
            database = database == null ? null : Names.fold(database);
            schema = schema == null ? null : Names.fold(schema);
        }
    }

    private final Config config;
    private final Warehouses warehouses;
    private final Map<String, Address> addresses = new HashMap<>();

    /** Empty where the connection has no such database. */
    private final Map<String, Optional<Listing>> listings = new HashMap<>();

    /** So that a batch waits for a silent host once. */
    private final Set<String> unreadable = new HashSet<>();

    public Coverage(Config config, Warehouses warehouses) {
        this.config = config;
        this.warehouses = warehouses;
    }

    /** The table in the database and schema as its pair spells them, so that every way in gives it one name. */
    public Optional<TableReference> of(TableReference table) {
        return config.pairs().stream()
                .flatMap(pair -> Stream.of(pair.source(), pair.target())
                        .flatMap(side -> side instanceof TableReference named ? Stream.of(named) : Stream.empty())
                        .filter(side -> side.mayName(table) && !(side.isPattern() && pair.excludes(table.table()))))
                .flatMap(side -> coveredBy(side, table).stream())
                .findFirst();
    }

    private Optional<TableReference> coveredBy(TableReference side, TableReference table) {
        Optional<TableReference> named = Optional.of(side.sibling(table.table()));
        Place ofSide = spelled(side);
        Place ofTable = spelled(table);
        if (ofSide.equals(ofTable)) {
            return named;
        }
        if (ofSide.database != null && ofTable.database != null && !ofSide.database.equals(ofTable.database)) {
            return Optional.empty();
        }
        try {
            if (!unreadable.contains(side.connection())) {
                return located(side).equals(located(table)) ? named : Optional.empty();
            }
        } catch (LoadproofException e) {
            unreadable.add(side.connection());
        }
        // A load is never dropped on a doubt. The planner meets the same failure, and reports it.
        return Optional.of(table);
    }

    private Place spelled(TableReference table) {
        Address address = addresses.computeIfAbsent(table.connection(), name -> Address.of(config.connection(name)));
        return new Place(table.database() == null ? address.database() : table.database(), table.schema());
    }

    private Optional<Place> located(TableReference table) {
        return listings.computeIfAbsent(table.connection() + ":" + table.database(), first -> listingOf(table))
                .map(listing -> listing.locate(table))
                .map(located -> new Place(located.database(), located.schema()));
    }

    private Optional<Listing> listingOf(TableReference table) {
        try {
            return Optional.of(warehouses.get(table.connection()).list(table.database()));
        } catch (LoadproofException e) {
            if (e.category() == LoadproofException.Category.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}

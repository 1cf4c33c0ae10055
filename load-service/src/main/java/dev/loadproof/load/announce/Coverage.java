package dev.loadproof.load.announce;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Warehouses;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which tables belong to a pair. Names settle nearly every case, so that a table outside all pairs wakes no
 * warehouse. An instance keeps the catalogs that it had to read, so it serves one batch of questions.
 */
public final class Coverage {
    private record Place(
            String connection,
            @Nullable String database,
            @Nullable String schema) {
        static Place of(TableReference table) {
            return new Place(Names.fold(table.connection()), folded(table.database()), folded(table.schema()));
        }

        private static @Nullable String folded(@Nullable String name) {
            return name == null ? null : Names.fold(name);
        }
    }

    private final Config config;
    private final Warehouses warehouses;
    private final Map<Place, Optional<Place>> located = new HashMap<>();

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
                .filter(side -> sharePlace(side, table))
                .findFirst()
                .map(side -> side.sibling(table.table()));
    }

    private boolean sharePlace(TableReference side, TableReference table) {
        if (Place.of(side).equals(Place.of(table))) {
            return true;
        }
        try {
            return locate(side).equals(locate(table));
        } catch (LoadproofException unreadable) {
            // A load is never dropped on a doubt. The planner meets the same failure, and reports it.
            return true;
        }
    }

    /** With the connection's defaults filled in; empty if the connection has no such database. */
    private Optional<Place> locate(TableReference table) {
        return located.computeIfAbsent(Place.of(table), place -> {
            try {
                return Optional.of(Place.of(warehouses
                        .get(table.connection())
                        .list(table.database())
                        .locate(table)));
            } catch (LoadproofException e) {
                if (e.category() == LoadproofException.Category.NOT_FOUND) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.config.Config;
import dev.loadproof.config.Database;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.duckdb.DuckDb;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The configured connections, each opened when it is first used. */
public final class Warehouses implements AutoCloseable {
    private final Config config;
    private final boolean readOnly;
    private final Map<String, Warehouse> opened = new ConcurrentHashMap<>();
    private final Warehouse scratch = new Warehouse("scratch", DuckDb.scratch());

    private Warehouses(Config config, boolean readOnly) {
        this.config = config;
        this.readOnly = readOnly;
    }

    /** For a process that only compares. Any number of those can share a DuckDB file. */
    public static Warehouses forReading(Config config) {
        return new Warehouses(config, true);
    }

    public static Warehouses forLoading(Config config) {
        return new Warehouses(config, false);
    }

    public Warehouse get(String connection) {
        Database database = config.connection(connection);
        return opened.computeIfAbsent(database.name(), name -> new Warehouse(name, dialectFor(database)));
    }

    /** Opens the DuckDB files that exist, so that no other process takes one from under a server. */
    public void holdFiles() {
        for (Database database : config.connections()) {
            if (DuckDb.accepts(database)
                    && get(database.name()).dialect() instanceof DuckDb duckDb
                    && duckDb.file().filter(Files::exists).isPresent()) {
                get(database.name()).read().close();
            }
        }
    }

    /** A private DuckDB, for reading files and for rows that must leave their warehouse. */
    public Warehouse scratch() {
        return scratch;
    }

    private Dialect dialectFor(Database database) {
        if (DuckDb.accepts(database)) {
            return DuckDb.of(database, readOnly);
        }
        throw LoadproofException.invalid("The connection " + database.name()
                + " is not to an engine that Loadproof supports. Use a URL that starts with jdbc:duckdb:.");
    }

    @Override
    public void close() {
        opened.values().forEach(warehouse -> warehouse.dialect().close());
        scratch.dialect().close();
    }
}

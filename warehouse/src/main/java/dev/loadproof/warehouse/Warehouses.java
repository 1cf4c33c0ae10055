package dev.loadproof.warehouse;

import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.DatabaseType;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The configured connections, each opened when it is first used. */
public final class Warehouses implements AutoCloseable {
    private record Key(String connection, @Nullable String role) {}

    private final Collection<Database> connections;
    private final boolean readOnly;
    private final Map<Key, Warehouse> opened = new ConcurrentHashMap<>();
    private final Warehouse scratch = new Warehouse(
            "scratch",
            DatabaseType.INSTALLED.stream()
                    .flatMap(type -> ((EngineFactory) type).createScratch().stream())
                    .findFirst()
                    .orElseThrow());

    private Warehouses(Collection<Database> connections, boolean readOnly) {
        this.connections = connections;
        this.readOnly = readOnly;
    }

    /** For a process that only compares. Any number of those can share a DuckDB file. */
    public static Warehouses forReading(Collection<Database> connections) {
        return new Warehouses(connections, true);
    }

    public static Warehouses forLoading(Collection<Database> connections) {
        return new Warehouses(connections, false);
    }

    public Warehouse get(String connection) {
        return get(connection, null);
    }

    /** The connection under another role, on an engine that has roles for sessions. */
    public Warehouse get(String connection, @Nullable String role) {
        Database database = Database.named(connection, connections).withRole(role);
        return opened.computeIfAbsent(
                new Key(database.name(), database.role()),
                key -> new Warehouse(key.connection, EngineFactory.of(database).create(database, readOnly)));
    }

    /** Opens the database files that exist, so that no other process takes one from under a server. */
    public void holdFiles() {
        for (Database database : connections) {
            if (EngineFactory.of(database).isExclusiveFile(database)) {
                get(database.name()).read().close();
            }
        }
    }

    /** A private database in this process, for reading files and for rows that must leave their warehouse. */
    public Warehouse scratch() {
        return scratch;
    }

    @Override
    public void close() {
        opened.values().forEach(Warehouse::close);
        scratch.close();
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.DatabaseType;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The configured connections, each opened when it is first used. */
public final class Warehouses implements AutoCloseable {
    private record Key(String connection, @Nullable String role) {}

    private final Collection<Database> connections;

    private final Map<Key, Warehouse> opened = new ConcurrentHashMap<>();
    private final Warehouse scratch;
    private final Warehouse spill;

    /** Opens a warehouse that is asked for the first time. */
    private final Function<Database, Warehouse> opener;

    private Warehouses(Collection<Database> connections, boolean readOnly) {
        this(
                connections,
                newScratch(false),
                newScratch(true),
                database -> new Warehouse(
                        database.name(), EngineFactory.of(database).create(database, readOnly)));
    }

    private Warehouses(
            Collection<Database> connections,
            Warehouse scratch,
            Warehouse spill,
            Function<Database, Warehouse> opener) {
        this.connections = connections;
        this.scratch = scratch;
        this.spill = spill;
        this.opener = opener;
    }

    private static Warehouse newScratch(boolean onlySpills) {
        return new Warehouse(
                "scratch",
                DatabaseType.INSTALLED.stream()
                        .flatMap(type -> ((EngineFactory) type).createScratch(onlySpills).stream())
                        .findFirst()
                        .orElseThrow());
    }

    /**
     * The same connections, for one piece of a service's work; it is not to be closed. A session that has no time limit of
     * its own gets this one, and a statement fails as {@link LoadproofException#locked} once it has waited so long for a lock.
     */
    public Warehouses within(Duration timeLimit, Duration lockWait) {
        return new Warehouses(
                connections,
                scratch,
                spill,
                database -> open(database).limitedBy(context -> context.under(timeLimit, lockWait)));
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
        return open(Database.named(connection, connections).withRole(role));
    }

    private Warehouse open(Database database) {
        return opened.computeIfAbsent(new Key(database.name(), database.role()), key -> opener.apply(database));
    }

    /** Opens the database files that exist, so that no other process takes one from under a server. */
    public void holdFiles() {
        for (Database database : connections) {
            if (EngineFactory.of(database).isExclusiveFile(database)) {
                get(database.name()).read().close();
            }
        }
    }

    /** A private database in this process, for reading files and for work on rows outside their warehouse. */
    public Warehouse scratch() {
        return scratch;
    }

    /** Another, for a {@link SpillTable} alone, which lets it do with less memory. */
    public Warehouse spill() {
        return spill;
    }

    @Override
    public void close() {
        opened.values().forEach(Warehouse::close);
        scratch.close();
        spill.close();
    }
}

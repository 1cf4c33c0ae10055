package dev.loadproof.warehouse;

import dev.loadproof.model.reference.Database;
import dev.loadproof.warehouse.duckdb.DuckDb;
import dev.loadproof.warehouse.jdbc.Jdbc;
import dev.loadproof.warehouse.postgres.Postgres;
import dev.loadproof.warehouse.snowflake.Snowflake;
import java.nio.file.Files;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The configured connections, each opened when it is first used. */
public final class Warehouses implements AutoCloseable {
    private record Login(String connection, @Nullable String role) {}

    private final Collection<Database> connections;
    private final boolean readOnly;
    private final Map<Login, Warehouse> opened = new ConcurrentHashMap<>();
    private final Warehouse scratch = new Warehouse("scratch", DuckDb.scratch());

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
        Database database = Database.named(connection, connections);
        Database inRole = role == null || !Snowflake.accepts(database) ? database : database.withRole(role);
        return opened.computeIfAbsent(
                new Login(database.name(), inRole.role()),
                login -> new Warehouse(login.connection, dialectFor(inRole)));
    }

    /** Opens the DuckDB files that exist, so that no other process takes one from under a server. */
    public void holdFiles() {
        for (Database database : connections) {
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
        if (Postgres.accepts(database)) {
            return new Postgres(database);
        }
        return Snowflake.accepts(database) ? new Snowflake(database) : new Jdbc(database);
    }

    @Override
    public void close() {
        opened.values().forEach(Warehouse::close);
        scratch.close();
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.DatabaseType;
import java.util.Optional;

/** Makes one kind of engine, and says what is known of it without connecting. */
public interface EngineFactory extends DatabaseType {
    /** Plain JDBC takes every URL that no other engine does. */
    static EngineFactory of(Database database) {
        return (EngineFactory) DatabaseType.of(database.url()).orElseThrow();
    }

    /** Connects to nothing yet. */
    Engine create(Database database, boolean readOnly);

    /** An empty database that {@link Engine#readsLocalFiles reads files}, from the one engine that can make such. */
    default Optional<Engine> createScratch(boolean onlySpills) {
        return Optional.empty();
    }

    /** Whether the database is a file that exists, and that only one process can have open. */
    default boolean isExclusiveFile(Database database) {
        return false;
    }

    /** Whether a load may name URLs, which the warehouse reads by itself. */
    default boolean loadsFromUrls() {
        return false;
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database behind a named connection. */
public final class Warehouse {
    private final String name;
    private final Dialect dialect;
    private volatile boolean closed;

    Warehouse(String name, Dialect dialect) {
        this.name = name;
        this.dialect = dialect;
    }

    public String name() {
        return name;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** A read-only transaction, which sees one snapshot throughout where the engine has those. */
    public Session read(Errand errand) {
        return begin(true, errand);
    }

    public Session read() {
        return read(Errand.of(""));
    }

    public Session write(Errand errand) {
        return begin(false, errand);
    }

    public Session write() {
        return write(Errand.of(""));
    }

    public Listing list(@Nullable String database) {
        try (Session session = read()) {
            return dialect.catalog().list(session, database);
        }
    }

    public List<Relation> describe(List<TableReference> tables) {
        try (Session session = read()) {
            return dialect.catalog().describe(session, tables);
        }
    }

    private Session begin(boolean readOnly, Errand errand) {
        if (closed) {
            throw LoadproofException.unavailable("The process is shutting down.", null);
        }
        try {
            Session session = new Session(this, dialect.begin(readOnly, errand), errand);
            Watchdog.watch(session);
            return session;
        } catch (SQLException e) {
            throw dialect.explain(e);
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Leaves no query running in the warehouse. */
    void close() {
        closed = true;
        Watchdog.stopAllOn(this);
        dialect.close();
    }
}

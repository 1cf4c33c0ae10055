package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A database behind a named connection. */
public final class Warehouse {
    private final String name;
    private final Engine engine;
    private final AtomicBoolean closed;
    private final UnaryOperator<QueryContext> limits;
    private volatile @Nullable CatalogRead reused;

    Warehouse(String name, Engine engine) {
        this(name, engine, new AtomicBoolean(), UnaryOperator.identity());
    }

    private Warehouse(String name, Engine engine, AtomicBoolean closed, UnaryOperator<QueryContext> limits) {
        this.name = name;
        this.engine = engine;
        this.closed = closed;
        this.limits = limits;
    }

    Warehouse limitedBy(UnaryOperator<QueryContext> other) {
        return new Warehouse(name, engine, closed, other);
    }

    public String name() {
        return name;
    }

    public Engine engine() {
        return engine;
    }

    public Dialect dialect() {
        return engine;
    }

    /** A read-only transaction, which sees one snapshot throughout where the engine has those. */
    public Session read(QueryContext context) {
        return begin(true, context);
    }

    public Session read() {
        return read(QueryContext.of(""));
    }

    public Session write(QueryContext context) {
        return begin(false, context);
    }

    public Session write() {
        return write(QueryContext.of(""));
    }

    void reuse(CatalogRead read) {
        reused = read;
    }

    Optional<Listing> reusedListing(@Nullable String database) {
        return Optional.ofNullable(reused)
                .filter(read -> Objects.equals(read.table().database(), database))
                .map(CatalogRead::listing);
    }

    public Listing list(@Nullable String database) {
        try (Session session = read()) {
            session.endWithNextQuery();
            return session.listing(database);
        }
    }

    public List<Relation> describe(List<TableReference> tables) {
        CatalogRead read = reused;
        if (read != null && tables.equals(List.of(read.table()))) {
            return List.of(read.relation());
        }
        try (Session session = read()) {
            session.endWithNextQuery();
            return engine.catalog().describe(session, tables);
        }
    }

    private Session begin(boolean readOnly, QueryContext asked) {
        QueryContext context = limits.apply(asked);
        if (closed.get()) {
            throw LoadproofException.unavailable("The process is shutting down.", null);
        }
        try {
            Session session = new Session(this, engine.begin(readOnly, context), context, readOnly);
            Watchdog.watch(session);
            return session;
        } catch (SQLException e) {
            throw engine.explain(e);
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    /** Leaves no query running in the warehouse. */
    void close() {
        closed.set(true);
        Watchdog.stopAllOn(engine);
        engine.close();
    }
}

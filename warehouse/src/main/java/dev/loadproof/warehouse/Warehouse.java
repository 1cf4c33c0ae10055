package dev.loadproof.warehouse;

import dev.loadproof.config.TableReference;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database behind a named connection. */
public final class Warehouse {
    private final String name;
    private final Dialect dialect;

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

    /** A read-only transaction, which sees one snapshot throughout. */
    public Session read() {
        return begin(true);
    }

    public Session write() {
        return begin(false);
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

    private Session begin(boolean readOnly) {
        try {
            return new Session(this, dialect.begin(readOnly));
        } catch (SQLException e) {
            throw dialect.explain(e);
        }
    }
}

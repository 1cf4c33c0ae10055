package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.TableReference;
import java.sql.Connection;
import java.sql.SQLException;

/** One engine's way of doing things, for one database. */
public interface Dialect extends AutoCloseable {

    /** A connection of its own for the caller, with a transaction begun. */
    Connection begin(boolean readOnly) throws SQLException;

    /** For a driver that a fetch size does not keep from holding a whole result in memory. */
    default void setStreaming(Connection connection, boolean streaming) throws SQLException {}

    Catalog catalog();

    ValueSql values();

    /** The SQL name of a table that the catalog has resolved. */
    String nameOf(TableReference table);

    /** Engines quote values and SQL in their errors; the message keeps neither. */
    LoadproofException explain(SQLException failure);

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    default String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    void close();
}

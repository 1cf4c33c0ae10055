package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** One engine's way of doing things, for one database. */
public interface Dialect extends AutoCloseable {

    /** A connection of its own for the caller, with a transaction begun. */
    Connection begin(boolean readOnly, QueryContext context) throws SQLException;

    /** Takes a connection back, rolling back what it has not committed. */
    default void end(Connection connection) throws SQLException {
        connection.close();
    }

    /** What the warehouse calls the statement that was just run. */
    default Optional<String> queryIdOf(Statement statement) throws SQLException {
        return Optional.empty();
    }

    default Optional<TimeTravel> timeTravel() {
        return Optional.empty();
    }

    /** The first so many rows of a query. */
    default String limited(String select, int rows) {
        return select + " LIMIT " + rows;
    }

    /** For a driver that a fetch size does not keep from holding a whole result in memory. */
    default void setStreaming(Connection connection, boolean streaming) throws SQLException {}

    /** How many rows of a streamed result are fetched at a time. */
    default int fetchSize() {
        return 2000;
    }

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

    /** The name that the engine gives to an object which is named so without quotes, if it changes the case at all. */
    default String folded(String name) {
        return name;
    }
}

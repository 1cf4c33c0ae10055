package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Everything that is particular to one database's engine. What it cannot do is empty or false. */
public interface Engine extends Dialect, AutoCloseable {
    /** A connection of its own for the caller, with a transaction begun. */
    Connection begin(boolean readOnly, QueryContext context) throws SQLException;

    /**
     * For an engine that takes several statements in one round trip: those that begin a read-only transaction. {@link
     * #begin} then leaves them out, and they travel with the first query.
     *
     * @param isOneQuery whether the transaction ends with that query
     */
    default List<String> deferredBegin(QueryContext context, boolean isOneQuery) {
        return List.of();
    }

    /** The shortest time in which the server has answered; zero before it has, and for an engine in this process. */
    default Duration roundTrip() {
        return Duration.ZERO;
    }

    default int maxConnections() {
        return Integer.MAX_VALUE;
    }

    /** Takes a connection back, rolling back what it has not committed. */
    void end(Connection connection) throws SQLException;

    Catalog catalog();

    /** The database's name, for the record of a run. */
    String productName(Connection connection) throws SQLException;

    /** After it, the session goes on as it began. */
    default String commitSql() {
        return "COMMIT";
    }

    /** Engines quote values and SQL in their errors; the message keeps neither. */
    LoadproofException explain(SQLException failure);

    /** For a driver that a fetch size does not keep from holding a whole result in memory. */
    default void setStreaming(Connection connection, boolean streaming) throws SQLException {}

    /** For a driver that no fetch size keeps from holding too many wide rows. False if it leaves the result to be read as usual. */
    default boolean streamRowByRow(
            Connection connection, String sql, Consumer<Statement> running, Session.RowHandler handler)
            throws SQLException {
        return false;
    }

    /** The most rows of a streamed result that are fetched at a time. A negative number goes to the driver as it is. */
    default int fetchSize() {
        return 2000;
    }

    /** For an engine that must later undo what a statement leaves in its session. */
    default void beforeRunning(Connection connection, String sql) {}

    /** For an engine whose statements can each carry their run and their time limit. */
    default void label(Statement statement, QueryContext context) throws SQLException {}

    /** What the warehouse calls the statement that was just run. */
    default Optional<String> queryIdOf(Statement statement) throws SQLException {
        return Optional.empty();
    }

    default Optional<TimeTravel> timeTravel() {
        return Optional.empty();
    }

    default Optional<ChangeSignal> changeSignal() {
        return Optional.empty();
    }

    default Optional<Sizer> sizer(Session session) {
        return Optional.empty();
    }

    /** Read-only tests of what Loadproof assumes of the server, by name. Each returns what it found, or throws. */
    default Map<String, Supplier<String>> selfCheck(Warehouse warehouse) {
        return Map.of();
    }

    /** Whether it runs in this process and takes the scratch database's SQL, so that files can be read in it. */
    default boolean readsLocalFiles() {
        return false;
    }

    /** Only for a session of the scratch database. */
    default SpillTable spillTable(Session session, int columns) {
        throw new UnsupportedOperationException("Rows spill to the scratch database only.");
    }

    @Override
    void close();
}

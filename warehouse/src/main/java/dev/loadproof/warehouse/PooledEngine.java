package dev.loadproof.warehouse;

import dev.loadproof.model.reference.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;

/** An engine on a server, which is reached through a pool of connections. */
public abstract class PooledEngine implements Engine {
    protected final Database database;
    protected final ConnectionPool pool;
    private final AtomicLong shortestNanos = new AtomicLong();

    protected PooledEngine(Database database) {
        this.database = database;
        this.pool = new ConnectionPool(database.maxConnections(), this::open);
    }

    protected abstract Connection connect() throws SQLException;

    /** Runs once for each new connection. */
    protected abstract void configure(Connection connection) throws SQLException;

    protected abstract void beginOn(Connection connection, boolean readOnly, QueryContext context) throws SQLException;

    /** Whether the server had ended a pooled connection's session, so that another is worth trying. */
    protected boolean hasExpired(SQLException failure) {
        return false;
    }

    private Connection open() throws SQLException {
        Connection connection = connect();
        try {
            long start = System.nanoTime();
            configure(connection);
            shortestNanos.accumulateAndGet(
                    System.nanoTime() - start, (known, taken) -> known == 0 ? taken : Math.min(known, taken));
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Connection begin(boolean readOnly, QueryContext context) throws SQLException {
        for (int expired = 0; ; expired++) {
            Connection connection = pool.take(context);
            try {
                return Deadline.call(
                        ConnectionPool.LONGEST_ANSWER,
                        context,
                        () -> {
                            beginOn(connection, readOnly, context);
                            return connection;
                        },
                        late -> {});
            } catch (RuntimeException e) {
                pool.abort(connection);
                throw e;
            } catch (SQLException e) {
                pool.abort(connection);
                if (!hasExpired(e) || expired > database.maxConnections()) {
                    throw e;
                }
            }
        }
    }

    /** Setting up a connection is about one exchange, with next to no work in it. */
    @Override
    public Duration roundTrip() {
        return Duration.ofNanos(shortestNanos.get());
    }

    @Override
    public int maxConnections() {
        return database.maxConnections();
    }

    @Override
    public void end(Connection connection) {
        pool.giveBack(connection);
    }

    /** The driver's properties, with the user and the password added. */
    protected final Properties withCredentials(Map<String, String> own) {
        Properties properties = new Properties();
        properties.putAll(own);
        Optional.ofNullable(database.user()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(database.password()).ifPresent(secret -> properties.setProperty("password", secret));
        return properties;
    }

    @Override
    public void close() {
        pool.close();
    }
}

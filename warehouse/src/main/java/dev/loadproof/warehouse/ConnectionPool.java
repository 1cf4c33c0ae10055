package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.function.FailableSupplier;

/**
 * At most so many connections to one database, kept for a while between uses. Unlike a general pool it does not retry:
 * a wrong password fails at once, while a turn is waited for as long as the time limit allows.
 */
public final class ConnectionPool implements AutoCloseable {

    private record Idle(Connection connection, long since) {}

    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long KEPT_SECONDS = 60;
    private static final int PING_SECONDS = 5;

    /** Long enough for a login through a browser. Most drivers have a shorter limit of their own. */
    private static final Duration LONGEST_LOGIN = Duration.ofMinutes(3);

    /** For beginning or ending a transaction. */
    static final Duration LONGEST_ANSWER = Duration.ofSeconds(30);

    private final FailableSupplier<Connection, SQLException> opener;
    private final Semaphore turns;
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
    private final AtomicBoolean evictionIsDue = new AtomicBoolean();
    private volatile boolean closed;

    /** {@code opener} makes a connection that is ready for use. */
    public ConnectionPool(int most, FailableSupplier<Connection, SQLException> opener) {
        this.opener = opener;
        this.turns = new Semaphore(most, true);
    }

    public Connection take(QueryContext context) throws SQLException {
        awaitTurn(context);
        try {
            for (Idle next = idle.pollFirst(); next != null; next = idle.pollFirst()) {
                if (System.nanoTime() - next.since < TRUSTED_NANOS || answers(next.connection, context)) {
                    return next.connection;
                }
                Deadline.abort(next.connection);
                // Those that have been idle for longer are unlikely to do better, and each could take as long to say
                // so.
                for (Idle older = idle.pollFirst(); older != null; older = idle.pollFirst()) {
                    Deadline.abort(older.connection);
                }
            }
            return Deadline.call(LONGEST_LOGIN, context, opener, ConnectionPool::discard);
        } catch (SQLException | RuntimeException e) {
            turns.release();
            throw e;
        }
    }

    private static boolean answers(Connection connection, QueryContext context) {
        try {
            return Deadline.call(
                    Duration.ofSeconds(PING_SECONDS), context, () -> connection.isValid(PING_SECONDS), late -> {});
        } catch (SQLException e) {
            return false;
        }
    }

    private void awaitTurn(QueryContext context) {
        try {
            while (!turns.tryAcquire(100, TimeUnit.MILLISECONDS)) {
                context.check();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LoadproofException.unavailable("The process is shutting down.", e);
        }
    }

    /** Rolls back whatever was not committed. */
    public void giveBack(Connection connection) {
        try {
            Deadline.call(
                    LONGEST_ANSWER,
                    QueryContext.of(""),
                    () -> {
                        if (!connection.getAutoCommit()) {
                            connection.rollback();
                        }
                        return connection;
                    },
                    late -> {});
            if (closed || connection.isClosed()) {
                discard(connection);
            } else {
                idle.addFirst(new Idle(connection, System.nanoTime()));
                scheduleEviction();
            }
        } catch (SQLException e) {
            Deadline.abort(connection);
        } finally {
            turns.release();
        }
    }

    /** In place of {@link #giveBack}, for a connection that must not be used again. */
    public void throwAway(Connection connection) {
        discard(connection);
        turns.release();
    }

    /** The same for one that may not answer. */
    void abort(Connection connection) {
        Deadline.abort(connection);
        turns.release();
    }

    private void scheduleEviction() {
        if (evictionIsDue.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(KEPT_SECONDS, TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> {
                        evictionIsDue.set(false);
                        evictOlderThan(TimeUnit.SECONDS.toNanos(KEPT_SECONDS));
                        if (!idle.isEmpty()) {
                            scheduleEviction();
                        }
                    });
        }
    }

    private void evictOlderThan(long nanos) {
        for (Idle candidate : List.copyOf(idle)) {
            if (System.nanoTime() - candidate.since >= nanos && idle.remove(candidate)) {
                discard(candidate.connection);
            }
        }
    }

    private static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException alreadyBroken) {
            // The server ends its side of a broken connection by itself.
        }
    }

    @Override
    public void close() {
        closed = true;
        evictOlderThan(0);
    }
}

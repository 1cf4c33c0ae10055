package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A temporary table of text in a DuckDB session: a column {@code side}, then {@code c0}, {@code c1} and so on. */
public final class SpillTable implements AutoCloseable {
    public static final String NAME = "spill";

    private final Session session;
    private final DuckDBAppender appender;

    /** Both sides' readers add rows, each on its own thread. */
    private final Lock turn;

    public SpillTable(Session session, int columns) {
        this.session = session;
        session.update(IntStream.range(0, columns)
                .mapToObj(i -> ", c" + i + " VARCHAR")
                .collect(joining("", "CREATE TEMPORARY TABLE " + NAME + " (side INTEGER", ")")));
        try {
            appender = session.connection().unwrap(DuckDBConnection.class).createAppender("temp", "main", NAME);
            turn = appender.unsafeBreakThreadConfinement();
        } catch (SQLException e) {
            throw session.dialect().explain(e);
        }
    }

    public void add(int side, @Nullable String[] values) {
        turn.lock();
        try {
            appender.beginRow().append(side);
            for (String value : values) {
                appender.append(value);
            }
            appender.endRow();
        } catch (SQLException e) {
            throw session.dialect().explain(e);
        } finally {
            turn.unlock();
        }
    }

    /** Makes the rows visible to the session, which keeps them until it ends. */
    @Override
    public void close() {
        turn.lock();
        try {
            appender.flush();
            appender.close();
        } catch (SQLException e) {
            throw session.dialect().explain(e);
        } finally {
            turn.unlock();
        }
    }
}

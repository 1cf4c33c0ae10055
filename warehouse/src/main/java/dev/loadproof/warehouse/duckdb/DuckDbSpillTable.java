package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import org.apache.commons.lang3.function.FailableRunnable;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

final class DuckDbSpillTable implements SpillTable {

    private final Engine engine;
    private final DuckDBAppender appender;

    /** Both sides' readers add rows, each on its own thread. */
    private final Lock turn;

    DuckDbSpillTable(Session session, int columns) {
        engine = session.engine();
        session.update(IntStream.range(0, columns)
                .mapToObj(i -> ", c" + i + " VARCHAR")
                .collect(joining("", "CREATE TEMPORARY TABLE " + NAME + " (side INTEGER", ")")));
        try {
            appender = session.connection().unwrap(DuckDBConnection.class).createAppender("temp", "main", NAME);
            turn = appender.unsafeBreakThreadConfinement();
        } catch (SQLException e) {
            throw engine.explain(e);
        }
    }

    @Override
    public void add(int side, @Nullable String[] values) {
        inTurn(() -> {
            appender.beginRow().append(side);
            for (String value : values) {
                appender.append(value);
            }
            appender.endRow();
        });
    }

    @Override
    public void close() {
        inTurn(() -> {
            appender.flush();
            appender.close();
        });
    }

    private void inTurn(FailableRunnable<SQLException> work) {
        turn.lock();
        try {
            work.run();
        } catch (SQLException e) {
            throw engine.explain(e);
        } finally {
            turn.unlock();
        }
    }
}

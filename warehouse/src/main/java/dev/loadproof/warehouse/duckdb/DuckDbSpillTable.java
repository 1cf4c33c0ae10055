package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SpillTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

final class DuckDbSpillTable implements SpillTable {

    private static final int WIDE_ROW_CHARACTERS = 8000;
    /** What a column costs in buffers. */
    private static final int CHARACTERS_PER_COLUMN = 64;

    private final Engine engine;
    private final Connection connection;
    private final DuckDBAppender appender;

    /** Both sides' readers add rows, each on its own thread. */
    private final Lock turn;

    private boolean hasWideRows;

    DuckDbSpillTable(Session session, int columns) {
        engine = session.engine();
        connection = session.connection();
        session.update(IntStream.range(0, columns)
                .mapToObj(i -> ", c" + i + " VARCHAR")
                .collect(joining("", "CREATE TEMPORARY TABLE " + NAME + " (side INTEGER", ")")));
        try {
            appender = connection.unwrap(DuckDBConnection.class).createAppender("temp", "main", NAME);
            turn = appender.unsafeBreakThreadConfinement();
        } catch (SQLException e) {
            throw engine.explain(e);
        }
    }

    @Override
    public void add(int side, @Nullable String[] values) {
        inTurn(() -> {
            if (!hasWideRows && isWide(values)) {
                hasWideRows = true;
                DuckDbMemory.makeRoomForWideRows(connection);
            }
            appender.beginRow().append(side);
            for (String value : values) {
                appender.append(value);
            }
            appender.endRow();
        });
    }

    private static boolean isWide(@Nullable String[] values) {
        long characters = 0;
        for (String value : values) {
            characters += CHARACTERS_PER_COLUMN + StringUtils.length(value);
        }
        return characters > WIDE_ROW_CHARACTERS;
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

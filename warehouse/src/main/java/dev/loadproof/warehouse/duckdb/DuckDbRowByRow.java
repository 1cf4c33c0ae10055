package dev.loadproof.warehouse.duckdb;

import dev.loadproof.warehouse.Session;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result one cell at a time. DuckDB's ResultSet copies 2,048 rows into the heap at once, however wide they are;
 * its chunks stay outside, but tell of a late error only by ending early.
 */
final class DuckDbRowByRow {
    /** A larger heap holds 2,048 rows of several hundred kilobytes, and is better served by the text of each error. */
    static final boolean IS_NEEDED = Runtime.getRuntime().maxMemory() < 1_500_000_000L;

    private final List<DuckDBReadableVector> columns = new ArrayList<>();
    private long row;

    private DuckDbRowByRow() {}

    /** The handler can ask for text and whole numbers. */
    static void stream(Connection connection, String sql, Consumer<Statement> running, Session.RowHandler handler)
            throws SQLException {
        DuckDbRowByRow cursor = new DuckDbRowByRow();
        ResultSet view = (ResultSet) Proxy.newProxyInstance(
                DuckDbRowByRow.class.getClassLoader(),
                new Class<?>[] {ResultSet.class},
                (proxy, method, arguments) -> cursor.cell(method.getName(), arguments));
        try (PreparedStatement statement =
                connection.prepareStatement("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (" + sql + "\n) AS streamed")) {
            running.accept(statement);
            try (DuckDBChunkedResult result =
                    statement.unwrap(DuckDBPreparedStatement.class).query()) {
                while (result.nextChunk()) {
                    DuckDBDataChunkReader chunk = result.chunk();
                    cursor.columns.clear();
                    LongStream.range(0, chunk.columnCount())
                            .mapToObj(chunk::vector)
                            .forEach(cursor.columns::add);
                    for (cursor.row = 0; cursor.row < chunk.rowCount(); cursor.row++) {
                        handler.accept(view);
                    }
                }
            }
        }
        // An error has aborted the transaction, so this fails unless every row was read.
        Session.execute(connection, "SELECT 1");
    }

    private @Nullable Object cell(String getter, Object[] arguments) {
        DuckDBReadableVector column = columns.get((Integer) arguments[0] - 1);
        String text = column.isNull(row) ? null : column.getString(row);
        return switch (getter) {
            case "getString" -> text;
            case "getLong" -> text == null ? 0L : Long.parseLong(text);
            case "getInt" -> text == null ? 0 : Integer.parseInt(text);
            default -> throw new UnsupportedOperationException(getter);
        };
    }
}

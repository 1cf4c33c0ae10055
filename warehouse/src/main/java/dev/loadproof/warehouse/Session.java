package dev.loadproof.warehouse;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One transaction on one connection. Closing it without a commit rolls it back. */
public final class Session implements AutoCloseable {

    /** Reads the current row. */
    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Takes the current row. */
    @FunctionalInterface
    public interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }

    private static final int FETCH_ROWS = 2000;

    private final Warehouse warehouse;
    private final Connection connection;

    Session(Warehouse warehouse, Connection connection) {
        this.warehouse = warehouse;
        this.connection = connection;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public Dialect dialect() {
        return warehouse.dialect();
    }

    /** For an engine's bulk interface. */
    public Connection connection() {
        return connection;
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        List<T> rows = new ArrayList<>();
        forEach(sql, row -> rows.add(mapper.map(row)), parameters);
        return rows;
    }

    /** The one row that an aggregate gives. */
    public <T> T one(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        return list(sql, mapper, parameters).get(0);
    }

    public long count(String from) {
        return one("SELECT count(*) FROM " + from, row -> row.getLong(1));
    }

    /** For a result of any size: memory does not grow with the number of rows. */
    public void stream(String sql, RowHandler handler) {
        try {
            dialect().setStreaming(connection, true);
            forEach(sql, handler);
            dialect().setStreaming(connection, false);
        } catch (SQLException e) {
            throw dialect().explain(e);
        }
    }

    public void forEach(String sql, RowHandler handler, @Nullable Object... parameters) {
        try (Statement statement = run(sql, parameters);
                ResultSet rows = statement.getResultSet()) {
            while (rows.next()) {
                handler.accept(rows);
            }
        } catch (SQLException e) {
            throw dialect().explain(e);
        }
    }

    /** Returns how many rows were changed. */
    public long update(String sql, @Nullable Object... parameters) {
        try (Statement statement = run(sql, parameters)) {
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw dialect().explain(e);
        }
    }

    public void commit() {
        update("COMMIT");
    }

    /** Without parameters nothing is prepared, so that a question mark in a user's SQL stays what it is. */
    private Statement run(String sql, @Nullable Object[] parameters) throws SQLException {
        Statement statement = parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
        try {
            statement.setFetchSize(FETCH_ROWS);
            if (parameters.length == 0) {
                statement.execute(sql);
            } else {
                PreparedStatement prepared = (PreparedStatement) statement;
                for (int i = 0; i < parameters.length; i++) {
                    prepared.setObject(i + 1, parameters[i]);
                }
                prepared.execute();
            }
            return statement;
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw dialect().explain(e);
        }
    }
}

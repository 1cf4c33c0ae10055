package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableFunction;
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

    /** Describes one column of a result, counting from 1. */
    @FunctionalInterface
    public interface ColumnMapper<T> {
        T map(ResultSet result, ResultSetMetaData meta, int column) throws SQLException;
    }

    private static final int ROWS_BETWEEN_CHECKS = 4096;

    private final Warehouse warehouse;
    private final Connection connection;
    private final QueryContext context;
    private final boolean readOnly;
    private volatile @Nullable Statement running;
    private @Nullable FetchSize fetching;
    private boolean hasBegun;
    private boolean endsWithNextQuery;
    private volatile boolean isAborted;
    private boolean closed;

    Session(Warehouse warehouse, Connection connection, QueryContext context, boolean readOnly) {
        this.readOnly = readOnly;
        this.warehouse = warehouse;
        this.connection = connection;
        this.context = context;
    }

    /** For an engine's own statements, on a connection that is not in a session. */
    public static void execute(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public Engine engine() {
        return warehouse.engine();
    }

    public Dialect dialect() {
        return engine();
    }

    public QueryContext context() {
        return context;
    }

    /** For an engine's bulk interface. */
    public Connection connection() {
        if (!pendingBegin(false).isEmpty()) {
            // Any statement takes them along.
            update("SELECT 1");
        }
        return connection;
    }

    void abort() {
        isAborted = true;
        Deadline.abort(connection);
    }

    /** Saves the round trip that ends a read-only transaction, where the engine can. A later query may see later data. */
    public void endWithNextQuery() {
        endsWithNextQuery = readOnly && !engine().deferredBegin(context, true).isEmpty();
    }

    private List<String> pendingBegin(boolean isOneQuery) {
        return readOnly && !hasBegun ? engine().deferredBegin(context, isOneQuery) : List.of();
    }

    /** The tables of one database: the connection's own if none is named. */
    public Listing listing(@Nullable String database) {
        return warehouse
                .reusedListing(database)
                .orElseGet(() -> engine().catalog().list(this, database));
    }

    /** The present columns of a table that the catalog has resolved. */
    public Relation describe(TableReference table) {
        return engine().catalog().describe(this, List.of(table)).get(0);
    }

    public List<Column> describeQuery(String select) {
        return engine().catalog().describeQuery(this, select);
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        List<T> rows = new ArrayList<>();
        forEach(sql, row -> rows.add(mapper.map(row)), parameters);
        return rows;
    }

    /** The first column of each row. */
    public List<String> texts(String sql, @Nullable Object... parameters) {
        return list(sql, row -> row.getString(1), parameters);
    }

    /** The one row that an aggregate gives. */
    public <T> T one(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        return list(sql, mapper, parameters).get(0);
    }

    public long count(String from) {
        return one("SELECT " + dialect().values().rowCount() + " FROM " + from, row -> row.getLong(1));
    }

    /** What the driver says about each column of a query's result. */
    public <T> List<T> columnsOf(String sql, ColumnMapper<T> mapper) {
        return run(sql, new Object[0], 0, statement -> {
            ResultSet result = statement.getResultSet();
            ResultSetMetaData meta = result.getMetaData();
            List<T> columns = new ArrayList<>();
            for (int i = 1; i <= meta.getColumnCount(); i++) {
                columns.add(mapper.map(result, meta, i));
            }
            return columns;
        });
    }

    /** For a result of any size: memory does not grow with the number of rows. */
    public void stream(String sql, RowHandler handler) {
        try {
            engine().setStreaming(connection, true);
            boolean isRead = engine().streamRowByRow(
                            connection,
                            sql,
                            statement -> {
                                context.noteStatement(warehouse.name(), sql);
                                running = statement;
                            },
                            row -> {
                                context.check();
                                handler.accept(row);
                            });
            if (isRead) {
                context.check();
            } else if (engine().fetchSize() < 0) {
                run(sql, new Object[0], engine().fetchSize(), statement -> handleRows(statement, handler));
            } else {
                FetchSize size = new FetchSize(engine().fetchSize());
                fetching = size;
                run(
                        sql,
                        new Object[0],
                        FetchSize.FIRST,
                        statement -> handleRows(statement, row -> {
                            handler.accept(row);
                            size.afterRow(row);
                        }));
            }
            engine().setStreaming(connection, false);
        } catch (SQLException e) {
            throw explain(e);
        } finally {
            running = null;
        }
    }

    /** Tells a stream what its handler has read, so that it fetches fewer wide rows at a time. */
    public void noteRow(@Nullable String[] values) {
        long characters = 0;
        for (String value : values) {
            characters += value == null ? 0 : value.length();
        }
        if (fetching != null) {
            fetching.noteRow(characters);
        }
    }

    /** Without a fetch size, since PostgreSQL runs no cursor in parallel. */
    public void forEach(String sql, RowHandler handler, @Nullable Object... parameters) {
        run(sql, parameters, 0, statement -> handleRows(statement, handler));
    }

    /** Returns how many rows were changed. */
    public long update(String sql, @Nullable Object... parameters) {
        return run(sql, parameters, 0, Statement::getLargeUpdateCount);
    }

    public void commit() {
        update(engine().commitSql());
    }

    private long handleRows(Statement statement, RowHandler handler) throws SQLException {
        long count = 0;
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
            handler.accept(rows);
            if (++count % ROWS_BETWEEN_CHECKS == 0) {
                context.check();
            }
        }
        return count;
    }

    /** Without parameters nothing is prepared, so that a question mark in a user's SQL stays what it is. */
    private <T> T run(
            String sql,
            @Nullable Object[] parameters,
            int fetchSize,
            FailableFunction<Statement, T, SQLException> reader) {
        context.check();
        boolean ends = endsWithNextQuery;
        List<String> begin = pendingBegin(ends);
        // The query may end in a comment.
        String sent = (begin.isEmpty() ? "" : String.join("; ", begin) + "; ") + sql + (ends ? "\n; ROLLBACK" : "");
        hasBegun = !ends;
        endsWithNextQuery = false;
        try (Statement statement =
                parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sent)) {
            running = statement;
            engine().beforeRunning(connection, sql);
            engine().label(statement, context);
            if (fetchSize != 0) {
                statement.setFetchSize(fetchSize);
            }
            if (parameters.length == 0) {
                context.noteStatement(warehouse.name(), sql);
                statement.execute(sent);
            } else {
                PreparedStatement prepared = (PreparedStatement) statement;
                for (int i = 0; i < parameters.length; i++) {
                    prepared.setObject(i + 1, parameters[i]);
                }
                prepared.execute();
            }
            for (int i = 0; i < begin.size(); i++) {
                statement.getMoreResults();
            }
            engine().queryIdOf(statement).ifPresent(context::noteQueryId);
            return reader.apply(statement);
        } catch (SQLException e) {
            throw explain(e);
        } finally {
            running = null;
        }
    }

    /** If the time limit, a cancellation or a shutdown stopped the statement, that is the error to report. */
    private LoadproofException explain(SQLException failure) {
        // Only the session that the work was waiting for fails in a statement. The others were idle when they were cut.
        if (isAborted) {
            context.noteSilenceOf(warehouse.name());
        }
        context.check();
        return warehouse.isClosed()
                ? LoadproofException.unavailable("The process is shutting down.", failure)
                : engine().explain(failure);
    }

    void cancelIfUnwanted() {
        if (running != null && context.mustEnd()) {
            cancelStatement();
        }
    }

    /** Under the lock, so that it cannot hit the connection's next user. */
    public synchronized void cancelStatement() {
        Statement statement = running;
        try {
            if (statement != null && !closed) {
                statement.cancel();
            }
        } catch (SQLException | RuntimeException alreadyEnded) {
            // Whoever runs the statement learns of a broken connection too.
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        Watchdog.forget(this);
        try {
            engine().end(connection);
        } catch (SQLException e) {

            throw engine().explain(e);
        }
    }
}

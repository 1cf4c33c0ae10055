package dev.loadproof.warehouse.jdbc;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.ConnectionPool;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.SqlErrors;
import dev.loadproof.warehouse.ValueSql;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** A database that Loadproof reads through plain JDBC. */
public final class Jdbc implements Dialect {
    private final Database database;
    private final Vendor vendor;
    private final ConnectionPool pool;

    public Jdbc(Database database) {
        this.database = database;
        this.vendor = Vendor.of(database.url());
        this.pool = new ConnectionPool(database.maxConnections(), this::connect);
    }

    private Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.putAll(vendor.properties());
        Optional.ofNullable(database.user()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(database.password()).ifPresent(secret -> properties.setProperty("password", secret));
        Connection connection = Drivers.of(database).connect(database.url(), properties);
        try {
            execute(connection, vendor.settings());
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private static void execute(Connection connection, List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Override
    public Connection begin(boolean readOnly, QueryContext context) throws SQLException {
        if (!readOnly) {
            throw LoadproofException.invalid("Connection " + database.name()
                    + " can be compared but not loaded. Load into DuckDB, PostgreSQL or Snowflake.");
        }
        Connection connection = pool.take(context);
        try {
            nameRun(connection, context);
            execute(connection, vendor.beginning());
            return connection;
        } catch (SQLException e) {
            pool.giveBack(connection);
            throw e;
        }
    }

    private void nameRun(Connection connection, QueryContext context) {
        try {
            connection.setClientInfo(
                    vendor == Vendor.ORACLE ? "OCSID.MODULE" : "ApplicationName",
                    ("loadproof " + context.runId()).strip());
        } catch (SQLClientInfoException | UnsupportedOperationException unsupported) {
            // The name is a courtesy to the database's administrator.
        }
    }

    @Override
    public void end(Connection connection) {
        pool.giveBack(connection);
    }

    @Override
    public String limited(String select, int rows) {
        return vendor.limited(select, rows);
    }

    @Override
    public int fetchSize() {
        return vendor.fetchSize();
    }

    @Override
    public Catalog catalog() {
        return new JdbcCatalog(vendor);
    }

    @Override
    public ValueSql values() {
        return new JdbcValues(vendor);
    }

    @Override
    public String quote(String name) {
        return vendor.quote(name);
    }

    @Override
    public String literal(String text) {
        return vendor.literal(text);
    }

    @Override
    public String nameOf(TableReference table) {
        return Stream.of(table.database(), table.schema(), table.table())
                .filter(Objects::nonNull)
                .map(this::quote)
                .collect(joining("."));
    }

    @Override
    public LoadproofException explain(SQLException failure) {
        String text = String.valueOf(failure.getMessage());
        // SQLite gives no SQLSTATE; these errors are about names and files.
        boolean isAboutNames = vendor == Vendor.SQLITE
                && text.matches("(?s).*(no such |syntax error|SQLITE_CANTOPEN|SQLITE_NOTADB).*");
        return SqlErrors.explain(
                isAboutNames ? new SQLException(text, "42000") : failure,
                vendor.title + " (connection " + database.name() + ")",
                text,
                database);
    }

    @Override
    public void close() {
        pool.close();
    }
}

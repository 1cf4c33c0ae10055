package dev.loadproof.warehouse.jdbc;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.EngineFactory;
import dev.loadproof.warehouse.PooledEngine;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SqlErrors;
import dev.loadproof.warehouse.ValueSql;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;

/** A database that Loadproof reads through plain JDBC. */
public final class Jdbc extends PooledEngine {
    private final Vendor vendor;

    private Jdbc(Database database) {
        super(database);
        this.vendor = Vendor.of(database.url());
    }

    public static final class Factory implements EngineFactory {
        @Override
        public String urlPrefix() {
            return "jdbc:";
        }

        @Override
        public Engine create(Database database, boolean readOnly) {
            return new Jdbc(database);
        }
    }

    @Override
    protected Connection connect() throws SQLException {
        return Drivers.of(database).connect(database.url(), withCredentials(vendor.properties()));
    }

    @Override
    protected void configure(Connection connection) throws SQLException {
        Session.execute(connection, vendor.settings().toArray(String[]::new));
        connection.setReadOnly(true);
        connection.setAutoCommit(false);
    }

    @Override
    public Connection begin(boolean readOnly, QueryContext context) throws SQLException {
        if (!readOnly) {
            throw LoadproofException.invalid("Connection " + database.name()
                    + " can be compared but not loaded. Load into DuckDB, PostgreSQL or Snowflake.");
        }
        return super.begin(true, context);
    }

    @Override
    protected void beginOn(Connection connection, boolean readOnly, QueryContext context) throws SQLException {
        try {
            connection.setClientInfo(
                    vendor == Vendor.ORACLE ? "OCSID.MODULE" : "ApplicationName",
                    ("loadproof " + context.runId()).strip());
        } catch (SQLClientInfoException | UnsupportedOperationException unsupported) {
            // The name is a courtesy to the database's administrator.
        }
        Session.execute(connection, vendor.beginning().toArray(String[]::new));
    }

    @Override
    public String limited(String select, int rows) {
        return switch (vendor) {
            case SQL_SERVER, TERADATA -> select.replaceFirst("^SELECT ", "SELECT TOP " + rows + " ");
            case ORACLE, OTHER -> select + " FETCH FIRST " + rows + " ROWS ONLY";
            default -> super.limited(select, rows);
        };
    }

    @Override
    public int fetchSize() {
        // MySQL's driver holds a whole result in memory at any other size.
        return vendor == Vendor.MYSQL ? Integer.MIN_VALUE : super.fetchSize();
    }

    @Override
    public String productName(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName();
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
        return switch (vendor) {
            case MARIADB, MYSQL -> "`" + name.replace("`", "``") + "`";
            case SQL_SERVER -> "[" + name.replace("]", "]]") + "]";
            default -> super.quote(name);
        };
    }

    @Override
    public String literal(String text) {
        return switch (vendor) {
            case MARIADB, MYSQL, REDSHIFT -> super.literal(text.replace("\\", "\\\\"));
            case SQL_SERVER -> "N" + super.literal(text);
            default -> super.literal(text);
        };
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
        return SqlErrors.explain(
                VendorErrors.withStandardState(vendor, failure),
                vendor.title + " (connection " + database.name() + ")",
                String.valueOf(failure.getMessage()),
                database);
    }
}

package dev.loadproof.warehouse.postgres;

import static java.util.Objects.requireNonNull;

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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;

/** One PostgreSQL database. */
public final class Postgres implements Dialect {
    private static final String PREFIX = "jdbc:postgresql:";
    private static final int OLDEST_VERSION = 13;

    /** Text forms follow these. JIT is off since compiling a wide statement takes longer than running it. */
    private static final String SETTINGS = """
            SET TimeZone = 'UTC'; SET extra_float_digits = 3; SET IntervalStyle = 'postgres'; SET bytea_output = 'hex'; \
            SET standard_conforming_strings = on; SET jit = off""";

    private final Database database;
    private final ConnectionPool pool;
    private final Catalog catalog = new PostgresCatalog();
    private final PostgresValues values = new PostgresValues();

    public Postgres(Database database) {
        this.database = database;
        this.pool = new ConnectionPool(database.maxConnections(), this::connect);
    }

    public static boolean accepts(Database database) {
        return database.url().startsWith(PREFIX);
    }

    private Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("ApplicationName", "loadproof");
        properties.setProperty("assumeMinServerVersion", "10");
        properties.setProperty("tcpKeepAlive", "true");
        Optional.ofNullable(database.user()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(database.password()).ifPresent(secret -> properties.setProperty("password", secret));
        if (org.postgresql.Driver.parseURL(database.url(), properties) == null) {
            throw LoadproofException.invalid("The URL of connection " + database.name()
                    + " is malformed. Write it as in jdbc:postgresql://host:5432/database.");
        }
        Connection connection = new org.postgresql.Driver().connect(database.url(), properties);
        try (Statement statement = connection.createStatement()) {
            int version = connection.getMetaData().getDatabaseMajorVersion();
            if (version < OLDEST_VERSION) {
                throw LoadproofException.invalid("Connection " + database.name() + " is to PostgreSQL " + version
                        + ", and Loadproof needs " + OLDEST_VERSION
                        + " or later. For Redshift, use its own driver and a jdbc:redshift: URL.");
            }
            statement.execute(PostgresHashFunctions.PROBE + "; " + SETTINGS);
            ResultSet probed = statement.getResultSet();
            boolean passesProbe = probed.next() && probed.getBoolean(1);
            connection.setAutoCommit(false);
            values.learn(
                    version,
                    connection.unwrap(org.postgresql.PGConnection.class).getParameterStatus("server_encoding"),
                    passesProbe);
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** The server has the time limit too, in case this process dies before it can cancel. */
    @Override
    public Connection begin(boolean readOnly, QueryContext context) throws SQLException {
        Connection connection = pool.take(context);
        try (Statement statement = connection.createStatement()) {
            statement.execute((readOnly ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; " : "")
                    + "SET LOCAL application_name = " + literal(("loadproof " + context.runId()).strip())
                    + "; SELECT set_config('statement_timeout', least(nullif(1000 * extract(epoch FROM current_setting('statement_timeout')::interval), 0), "
                    + context.timeLimit().toMillis() + ")::bigint::text, true)");
            return connection;
        } catch (SQLException e) {
            pool.giveBack(connection);
            throw e;
        }
    }

    @Override
    public void end(Connection connection) {
        pool.giveBack(connection);
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public ValueSql values() {
        return values;
    }

    @Override
    public String nameOf(TableReference table) {
        return quote(requireNonNull(table.schema())) + "." + quote(table.table());
    }

    @Override
    public LoadproofException explain(SQLException failure) {
        return SqlErrors.explain(
                failure, "PostgreSQL (connection " + database.name() + ")", PostgresErrors.textOf(failure), database);
    }

    @Override
    public void close() {
        pool.close();
    }
}

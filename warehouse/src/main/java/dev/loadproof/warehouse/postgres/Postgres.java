package dev.loadproof.warehouse.postgres;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.EngineFactory;
import dev.loadproof.warehouse.PooledEngine;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.SqlErrors;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.load.CommentTags;
import dev.loadproof.warehouse.load.LoadTransaction;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TagStore;
import dev.loadproof.warehouse.load.WritableEngine;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.repair.RepairSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** One PostgreSQL database. */
public final class Postgres extends PooledEngine implements WritableEngine {

    private static final int OLDEST_VERSION = 13;

    /**
     * Text forms follow these. JIT is off since compiling a wide statement takes longer than running it. They are set in
     * each transaction, since behind a pooler such as PgBouncer the next one may get another session.
     */
    static final String SETTINGS = """
            SET LOCAL TimeZone = 'UTC'; SET LOCAL extra_float_digits = 3; SET LOCAL IntervalStyle = 'postgres'; \
            SET LOCAL bytea_output = 'hex'; SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off""";

    private final PostgresValues values = new PostgresValues();

    private Postgres(Database database) {
        super(database);
    }

    public static final class Factory implements EngineFactory {
        @Override
        public String urlPrefix() {
            return "jdbc:postgresql:";
        }

        @Override
        public Engine create(Database database, boolean readOnly) {
            return new Postgres(database);
        }
    }

    @Override
    protected Connection connect() throws SQLException {
        // A named statement would not be there in a pooler's next session.
        Properties properties = withCredentials(Map.of(
                "prepareThreshold",
                "0",
                "ApplicationName",
                "loadproof",
                "assumeMinServerVersion",
                "10",
                "tcpKeepAlive",
                "true",
                "loginTimeout",
                "15",
                "cancelSignalTimeout",
                "2"));
        if (Driver.parseURL(database.url(), properties) == null) {
            throw LoadproofException.invalid("The URL of connection " + database.name()
                    + " is malformed. Write it as in jdbc:postgresql://host:5432/database.");
        }
        return new Driver().connect(database.url(), properties);
    }

    @Override
    protected void configure(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            int version = connection.getMetaData().getDatabaseMajorVersion();
            if (version < OLDEST_VERSION) {
                throw LoadproofException.invalid("Connection " + database.name() + " is to PostgreSQL " + version
                        + ", and Loadproof needs " + OLDEST_VERSION
                        + " or later. For Redshift, use its own driver and a jdbc:redshift: URL.");
            }
            statement.execute(PostgresHashFunctions.PROBE);
            ResultSet probed = statement.getResultSet();
            boolean passesProbe = probed.next() && probed.getBoolean(1);
            connection.setAutoCommit(false);
            values.learn(
                    version, connection.unwrap(PGConnection.class).getParameterStatus("server_encoding"), passesProbe);
        }
    }

    @Override
    protected void beginOn(Connection connection, boolean readOnly, QueryContext context) throws SQLException {
        if (!readOnly) {
            // Changes that were counted only after the load's check would have polling check it again.
            boolean canCountAtOnce = connection.getMetaData().getDatabaseMajorVersion() >= 15;
            Session.execute(
                    connection,
                    String.join("; ", settingsFor(context))
                            + (canCountAtOnce ? "; SELECT pg_stat_force_next_flush()" : ""));
        } else if (!"on"
                .equals(connection.unwrap(PGConnection.class).getParameterStatus("standard_conforming_strings"))) {
            // The driver must know how to read literals before it is given any.
            Session.execute(connection, "SET LOCAL standard_conforming_strings = on");
        }
    }

    /**
     * A lone query has one snapshot at any level. At READ COMMITTED it takes that after its locks, and so cannot find a
     * table empty that was rewritten while it waited.
     */
    @Override
    public List<String> deferredBegin(QueryContext context, boolean isOneQuery) {
        List<String> statements = settingsFor(context);
        statements.add(
                0,
                "SET TRANSACTION ISOLATION LEVEL " + (isOneQuery ? "READ COMMITTED" : "REPEATABLE READ")
                        + ", READ ONLY");
        return statements;
    }

    /** The server has the time limit too, in case this process dies before it can cancel. */
    private List<String> settingsFor(QueryContext context) {
        List<String> statements = new ArrayList<>(List.of(SETTINGS.split("; ")));
        if (!context.lockWait().isZero()) {
            statements.add("SET LOCAL lock_timeout = " + context.lockWait().toMillis());
        }
        statements.add("SET LOCAL application_name = " + literal(("loadproof " + context.runId()).strip()));
        statements.add(
                "SELECT set_config('statement_timeout', least(nullif(1000 * extract(epoch FROM current_setting('statement_timeout')::interval), 0), "
                        + context.timeLimit().toMillis() + ")::bigint::text, true)");
        return statements;
    }

    @Override
    public String commitSql() {
        return "COMMIT AND CHAIN; " + SETTINGS;
    }

    @Override
    public Optional<ChangeSignal> changeSignal() {
        return Optional.of(new PostgresChanges());
    }

    @Override
    public Optional<Sizer> sizer(Session session) {
        // A parallel plan counts the rows of one worker.
        session.update("SET LOCAL max_parallel_workers_per_gather = 0");
        return Optional.of(new PostgresSizer(session));
    }

    @Override
    public Writer writer(Statements sql) {
        PostgresTables tables = new PostgresTables(sql);
        TagStore tags = new CommentTags(sql, tables::commentsOn);
        return new Writer(sql, tables, tables, new PostgresStaging(sql), tags, new LoadTransaction(sql));
    }

    @Override
    public RepairSql repairs() {
        return new PostgresRepair();
    }

    @Override
    public String productName(Connection connection) {
        return "PostgreSQL";
    }

    @Override
    public Catalog catalog() {
        return new PostgresCatalog();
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
        // The server's main sentence alone: its details quote whole rows.
        ServerErrorMessage fromServer = failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        // Two transactions that create the same schema or table collide in the catalog, and the second finds it there
        // next time.
        boolean collided = "23505".equals(failure.getSQLState())
                && fromServer != null
                && "pg_catalog".equals(fromServer.getSchema());
        if (collided || "55P03".equals(failure.getSQLState())) {
            return LoadproofException.locked("PostgreSQL (connection " + database.name() + ")");
        }
        String text = String.valueOf(fromServer == null ? failure.getMessage() : fromServer.getMessage());
        return SqlErrors.explain(failure, "PostgreSQL (connection " + database.name() + ")", text, database);
    }
}

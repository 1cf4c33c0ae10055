package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Address;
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
import dev.loadproof.warehouse.TimeTravel;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TagStore;
import dev.loadproof.warehouse.load.WritableEngine;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.repair.RepairSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.snowflake.client.api.driver.SnowflakeDriver;
import net.snowflake.client.api.statement.SnowflakeStatement;

/** One Snowflake account, in one role. Reading needs no transaction: time travel keeps several statements on the same data. */
public final class Snowflake extends PooledEngine implements WritableEngine {
    /** Alone, it stands for the account that the settings or the environment name. */
    static final String URL_PREFIX = "jdbc:snowflake:";

    /** Any of these may be set for a whole account, and would change an answer. JSON results need no access to the JVM's internals. */
    private static final String PARAMETERS = """
 ALTER SESSION SET TIMEZONE = 'UTC' QUOTED_IDENTIFIERS_IGNORE_CASE = FALSE ROWS_PER_RESULTSET = 0 AUTOCOMMIT = TRUE
            TIMESTAMP_TYPE_MAPPING = 'TIMESTAMP_NTZ' DATE_INPUT_FORMAT = 'AUTO' TIME_INPUT_FORMAT = 'AUTO' TIMESTAMP_INPUT_FORMAT = 'AUTO'
            DATE_OUTPUT_FORMAT = 'YYYY-MM-DD' TIME_OUTPUT_FORMAT = 'HH24:MI:SS.FF9' TIMESTAMP_NTZ_OUTPUT_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF9'
            BINARY_INPUT_FORMAT = 'HEX' BINARY_OUTPUT_FORMAT = 'HEX' STRICT_JSON_OUTPUT = FALSE JDBC_QUERY_RESULT_FORMAT = 'JSON'
            ERROR_ON_NONDETERMINISTIC_MERGE = TRUE ABORT_DETACHED_QUERY = TRUE""";

    private static final int HEARTBEAT_SECONDS = 20;

    private final Login login;

    private final SnowflakeCatalog catalog = new SnowflakeCatalog();
    private final SnowflakeChanges changes = new SnowflakeChanges();
    private final Map<Connection, SessionState> states = Collections.synchronizedMap(new WeakHashMap<>());

    private Snowflake(Database database) {
        super(database);
        this.login = new Login(database, System.getenv());
    }

    public static final class Factory implements EngineFactory {
        @Override
        public String urlPrefix() {
            return URL_PREFIX;
        }

        @Override
        public List<String> settingKeys() {
            return Stream.concat(Login.keys(), Stream.of("governance-database", "governance-schema"))
                    .toList();
        }

        @Override
        public Engine create(Database database, boolean readOnly) {
            return new Snowflake(database);
        }

        @Override
        public Address addressOf(Database connection) {
            return new Login(connection, System.getenv()).address();
        }

        @Override
        public boolean loadsFromUrls() {
            return true;
        }
    }

    @Override
    protected Connection connect() throws SQLException {
        // In such a locale the driver overlooks every property with an i in its name, the switch for its cloud probes
        // among them.
        if (!"I".toLowerCase(Locale.getDefault()).equals("i")) {
            throw LoadproofException.invalid("Snowflake's driver misreads its settings in the locale "
                    + Locale.getDefault() + ". Start Java with -Duser.language=en.");
        }
        Properties properties = login.properties();
        // Otherwise COPY gives one number, in which a partly loaded file looks fine.
        properties.put("enableCopyResultSet", "true");
        Connection connection = new SnowflakeDriver().connect(login.url(), properties);
        if (connection == null) {
            throw LoadproofException.invalid("The URL of connection " + database.name()
                    + " is malformed. Write it as in jdbc:snowflake://myorg-myaccount.snowflakecomputing.com/.");
        }
        return connection;
    }

    @Override
    protected void configure(Connection connection) throws SQLException {
        states.put(connection, new SessionState(connection));
        Session.execute(connection, PARAMETERS);
    }

    SessionState stateOf(Connection connection) {
        return requireNonNull(states.get(connection));
    }

    /** A heartbeat finds out whether the session has expired, and is not billed as a statement is. */
    @Override
    protected void beginOn(Connection connection, boolean readOnly, QueryContext context) throws SQLException {
        if (stateOf(connection).wasUsed() && !connection.isValid(HEARTBEAT_SECONDS)) {
            throw SnowflakeErrors.sessionGone();
        }
        stateOf(connection).begin(readOnly, context);
    }

    @Override
    protected boolean hasExpired(SQLException failure) {
        return SnowflakeErrors.isSessionGone(failure);
    }

    @Override
    public void beforeRunning(Connection connection, String sql) {
        try {
            stateOf(connection).before(connection, sql);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    @Override
    public void label(Statement statement, QueryContext context) throws SQLException {
        SessionState.label(statement, context);
    }

    @Override
    public void end(Connection connection) {
        try {
            stateOf(connection).end(connection);
        } catch (SQLException | RuntimeException notCleared) {
            // Ending the session rolls it back, and drops what is temporary.
            pool.throwAway(connection);
            return;
        }
        pool.giveBack(connection);
    }

    @Override
    public Optional<String> queryIdOf(Statement statement) throws SQLException {
        return Optional.ofNullable(statement.unwrap(SnowflakeStatement.class).getQueryID());
    }

    @Override
    public Optional<TimeTravel> timeTravel() {
        return Optional.of(new SnowflakeTimeTravel(catalog));
    }

    @Override
    public Optional<ChangeSignal> changeSignal() {
        return Optional.of(changes);
    }

    @Override
    public RepairSql repairs() {
        return new SnowflakeRepair();
    }

    @Override
    public String productName(Connection connection) {
        return "Snowflake";
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public ValueSql values() {
        return new SnowflakeValues();
    }

    @Override
    public String nameOf(TableReference table) {
        return Namespace.of(table).sql(table.table());
    }

    @Override
    public String literal(String text) {
        return SnowflakeSql.literal(text);
    }

    @Override
    public String folded(String name) {
        return name.matches("[A-Za-z_][A-Za-z0-9_$]*") ? name.toUpperCase(Locale.ROOT) : name;
    }

    @Override
    public Optional<Sizer> sizer(Session session) {
        return Optional.of(new SnowflakeSizer(session));
    }

    @Override
    public Map<String, Supplier<String>> selfCheck(Warehouse warehouse) {
        return new SnowflakeSelfCheck(warehouse).all();
    }

    @Override
    public Writer writer(Statements sql) {
        String governance = setting("governance-database", "GOVERNANCE") + "." + setting("governance-schema", "PUBLIC");
        TagStore tags = new SnowflakeTags(sql, SnowflakeSql.partsOf(governance, "the schema of the tags"));
        SnowflakeTransaction transaction = new SnowflakeTransaction(sql);
        SnowflakeTables tables = new SnowflakeTables(sql, transaction, new HashSet<>());
        return new Writer(sql, tables, tables, new SnowflakeStaging(sql), tags, transaction);
    }

    private String setting(String key, String fallback) {
        String variable = key.toUpperCase(Locale.ROOT).replace('-', '_');
        return database.settings().getOrDefault(key, System.getenv().getOrDefault(variable, fallback));
    }

    @Override
    public LoadproofException explain(SQLException failure) {
        return SnowflakeErrors.explain(failure, "connection " + database.name(), login::withoutSecrets);
    }
}

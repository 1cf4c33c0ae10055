package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.Json;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.snowflake.client.api.statement.SnowflakeStatement;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What one connection is in the middle of. Snowflake bills for every statement, so none is sent that would change nothing. */
final class SessionState {
    private static final Pattern DML = Pattern.compile("(?i)\\s*(INSERT|UPDATE|DELETE|MERGE|TRUNCATE|COPY)\\b");
    private static final Pattern ENDS_TRANSACTION = Pattern.compile("(?i)\\s*(CREATE|ALTER|DROP|COMMIT)\\b");
    private static final Pattern CREATES_TEMPORARY =
            Pattern.compile("CREATE (?:OR REPLACE )?TEMPORARY (TABLE|STAGE|FILE FORMAT) (%1$s(?:\\.%1$s)*)"
                    .formatted("\"(?:[^\"]|\"\")+\""));

    /** As at the login; null where there is none. */
    final @Nullable String database;

    final @Nullable String schema;

    /** Whether a load holds the ledger's lock, which it loses with its transaction. */
    boolean isLocked;

    private final Set<String> dropsOfThisUser = new LinkedHashSet<>();
    private final Set<String> dropsOfEarlierUsers = new LinkedHashSet<>();
    private final Set<String> dropsAtTheEnd = new LinkedHashSet<>();
    private @Nullable QueryContext context;
    private boolean beginsAtFirstChange;
    private boolean mayBeInTransaction;

    SessionState(Connection connection) throws SQLException {
        database = StringUtils.defaultIfEmpty(connection.getCatalog(), null);
        schema = StringUtils.defaultIfEmpty(connection.getSchema(), null);
    }

    static SessionState of(Session session) {
        return ((Snowflake) session.engine()).stateOf(session.connection());
    }

    boolean wasUsed() {
        return context != null;
    }

    void begin(boolean readOnly, QueryContext next) {
        context = next;
        beginsAtFirstChange = !readOnly;
        isLocked = false;
        dropsOfEarlierUsers.addAll(dropsOfThisUser);
        dropsOfThisUser.clear();
    }

    void before(Connection connection, String sql) throws SQLException {
        Matcher temporary = CREATES_TEMPORARY.matcher(sql);
        if (temporary.lookingAt()) {
            // The last load's temporary objects go with the connection, unless that lives on to make more.
            runAndForget(connection, dropsOfEarlierUsers);
            dropsOfThisUser.add("DROP " + temporary.group(1) + " IF EXISTS " + temporary.group(2));
        }
        if (sql.equals("BEGIN")) {
            beginsAtFirstChange = false;
            mayBeInTransaction = true;
        } else if (ENDS_TRANSACTION.matcher(sql).lookingAt()) {
            beginsAtFirstChange = false;
            isLocked = false;
        } else if (beginsAtFirstChange && DML.matcher(sql).lookingAt()) {
            beginsAtFirstChange = false;
            mayBeInTransaction = true;
            run(connection, "BEGIN");
        }
    }

    /** These travel with the statement. Work without a time limit of its own stays under the account's. */
    static void label(Statement statement, QueryContext now) throws SQLException {
        SnowflakeStatement own = statement.unwrap(SnowflakeStatement.class);
        own.setParameter(
                "QUERY_TAG", Json.write(new TreeMap<>(Map.of("application", "loadproof", "runId", now.runId()))));
        if (now.hasOwnLimit()) {
            own.setParameter("STATEMENT_TIMEOUT_IN_SECONDS", (now.timeLimit().toMillis() + 999) / 1000);
        }
    }

    boolean mayBeInTransaction() {
        return mayBeInTransaction;
    }

    /** Each statement from here on commits by itself. */
    void leaveTransaction() {
        beginsAtFirstChange = false;
        mayBeInTransaction = false;
    }

    /** For a table that cannot be temporary, and must not outlast its load. */
    void dropAtTheEnd(String table) {
        dropsAtTheEnd.add("DROP TABLE IF EXISTS " + table);
    }

    void end(Connection connection) throws SQLException {
        if (mayBeInTransaction) {
            run(connection, "ROLLBACK");
            leaveTransaction();
        }
        runAndForget(connection, dropsAtTheEnd);
    }

    private void runAndForget(Connection connection, Set<String> statements) throws SQLException {
        for (String sql : List.copyOf(statements)) {
            statements.remove(sql);
            run(connection, sql);
        }
    }

    private void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            label(statement, requireNonNull(context));
            statement.execute(sql);
        }
    }
}

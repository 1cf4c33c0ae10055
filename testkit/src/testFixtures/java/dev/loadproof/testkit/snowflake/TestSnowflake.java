package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The account of SNOWFLAKE_ACCOUNT, in which the tests create and drop databases; without it, the loopback server. */
public final class TestSnowflake implements TestDatabase {
    static final String SET_UP = "test-set-up";
    private static final Map<String, String> VARIABLES = Map.of(
            "SNOWFLAKE_USER",
            "user",
            "SNOWFLAKE_PASSWORD",
            "password",
            "SNOWFLAKE_TOKEN",
            "token",
            "SNOWFLAKE_AUTHENTICATOR",
            "authenticator",
            "SNOWFLAKE_PRIVATE_KEY_FILE",
            "private_key_file",
            "SNOWFLAKE_PRIVATE_KEY_PATH",
            "private_key_file",
            "SNOWFLAKE_PRIVATE_KEY_PASSWORD",
            "private_key_pwd",
            "SNOWFLAKE_ROLE",
            "role",
            "SNOWFLAKE_WAREHOUSE",
            "warehouse");
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static LoopbackSnowflake loopback;

    public static boolean isLive() {
        return System.getenv("SNOWFLAKE_ACCOUNT") != null;
    }

    public static synchronized LoopbackSnowflake loopback() {
        if (loopback == null) {
            loopback = new LoopbackSnowflake();
        }
        return loopback;
    }

    @Override
    public String name() {
        return "snowflake";
    }

    @Override
    public String newDatabase(Path folder) {
        String name = "LOADPROOF_TEST_" + ProcessHandle.current().pid() + "_" + DATABASES.incrementAndGet();
        String account = isLive()
                ? "jdbc:snowflake://" + System.getenv("SNOWFLAKE_ACCOUNT") + ".snowflakecomputing.com/?ssl=on"
                : loopback().url().replace("&db=DB", "");
        execute(account, "CREATE DATABASE " + name);
        if (isLive()) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> execute(account, "DROP DATABASE IF EXISTS " + name)));
        }
        return account + "&db=" + name;
    }

    @Override
    public void execute(String url, String... statements) {
        try (Connection connection = connect(url)) {
            Databases.execute(
                    connection,
                    Stream.of(statements)
                            .map(sql -> withoutSeries(sql.replace("\\", "\\\\")))
                            .toArray(String[]::new));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public List<String> query(String url, String sql) {
        try (Connection connection = connect(url)) {
            return Databases.query(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Connection connect(String url) throws SQLException {
        if (!"I".toLowerCase(Locale.getDefault()).equals("i")) {
            throw new IllegalStateException(
                    "In this locale Snowflake's driver overlooks the switch for its cloud probes. Name the test class *IT.");
        }
        Properties login = new Properties();
        login.put("disablePlatformDetection", "true");
        if (isLive()) {
            VARIABLES.forEach((variable, property) ->
                    Optional.ofNullable(System.getenv(variable)).ifPresent(value -> login.put(property, value)));
            if (login.containsKey("private_key_file")) {
                login.put("authenticator", "snowflake_jwt");
            } else if (login.containsKey("token") && !login.containsKey("password")) {
                login.putIfAbsent("authenticator", "programmatic_access_token");
            }
        }
        Connection connection = DriverManager.getConnection(url, login);
        Databases.execute(
                connection,
                "ALTER SESSION SET QUERY_TAG = '" + SET_UP + "' TIMEZONE = 'UTC' JDBC_QUERY_RESULT_FORMAT = 'JSON'");
        return connection;
    }

    @Override
    public boolean hasTypes(String columns) {
        return !Pattern.compile("\\[]|json|interval|uuid|real|\\bchar\\(|bytea|smallint|timetz")
                .matcher(columns)
                .find();
    }

    private static String withoutSeries(String sql) {
        String digits = "(SELECT 0 AS d"
                + IntStream.range(1, 10)
                        .mapToObj(digit -> " UNION ALL SELECT " + digit)
                        .collect(joining()) + ")";
        return sql.replaceFirst(
                "generate_series\\(1, ?(\\d+)\\) t\\(g\\)",
                "(SELECT 1 + p.d + 10 * q.d + 100 * r.d + 1000 * s.d + 10000 * u.d AS g FROM %1$s p, %1$s q, %1$s r, %1$s s, %1$s u) t WHERE g <= "
                                .formatted(digits)
                        + "$1");
    }
}

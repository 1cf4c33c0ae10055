package dev.loadproof.cli.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.cli.Engine;
import dev.loadproof.model.reference.Database;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The account of SNOWFLAKE_ACCOUNT, in which the tests create and drop databases; without it, the loopback server. */
public final class SnowflakeEngine implements Engine {
    static final String SET_UP = "test-set-up";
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
        inSession(url, session -> {
            Stream.of(statements)
                    .map(sql -> withoutSeries(sql.replace("\\", "\\\\")))
                    .forEach(session::update);
            return List.of();
        });
    }

    @Override
    public List<String> query(String url, String sql) {
        return inSession(url, session -> session.list(sql, row -> row.getString(1)));
    }
    /** Through the product's own login, which keeps the driver on the configured host. */
    private static List<String> inSession(String url, Function<Session, List<String>> work) {
        try (Warehouses warehouses = Warehouses.forLoading(List.of(new Database("sf", url, null, null)));
                Session session = warehouses.get("sf").read(QueryContext.of(SET_UP))) {
            return work.apply(session);
        }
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

package dev.loadproof.report.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.reference.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/** The database behind the reports, migrated to the current format when it is opened. */
public final class Store implements AutoCloseable {
    private static final String SQLITE = "jdbc:sqlite:";

    private static final String SILENCE_SECONDS = "30";

    private final HikariDataSource pool;
    private final Sql sql;
    private final JdbcTemplate batches;
    private final TransactionTemplate transactions;
    private final AtomicLong writes = new AtomicLong();

    /** SQLite has one writer at a time and no queue, so a busy thread could keep another out for good. */
    private final @Nullable Lock sqliteTurn;

    private Store(HikariDataSource pool) {
        this.pool = pool;
        this.sqliteTurn = pool.getJdbcUrl().startsWith(SQLITE) ? new ReentrantLock(true) : null;
        this.sql = new Sql(JdbcClient.create(pool));
        this.batches = new JdbcTemplate(pool);
        this.transactions = new TransactionTemplate(new JdbcTransactionManager(pool));
    }

    /** The configured store, or else a SQLite file in the data folder. */
    public static Store open(Config config, Path dataFolder) {
        return open(config.store().orElseGet(() -> {
            try {
                return new Database(
                        "store", SQLITE + Files.createDirectories(dataFolder).resolve("report.db"), null, null);
            } catch (IOException e) {
                throw LoadproofException.invalid(
                        "The data folder " + dataFolder + " cannot be created: " + e
                                + ". Pass --data-dir, or set store.url.",
                        e);
            }
        }));
    }

    public static Store open(Database database) {
        HikariConfig settings = new HikariConfig();
        settings.setJdbcUrl(database.url());
        settings.setUsername(database.user());
        settings.setPassword(database.password());
        settings.setMaximumPoolSize(6);
        settings.setMinimumIdle(1);
        settings.setConnectionTimeout(10_000);
        settings.setInitializationFailTimeout(-1);
        if (database.url().startsWith(SQLITE)) {
            settings.addDataSourceProperty("transaction_mode", "IMMEDIATE");
            Map.of("journal_mode", "WAL", "busy_timeout", "30000", "cache_size", "-16000")
                    .forEach((name, value) -> {
                        if (!database.url().contains(name + "=")) {
                            settings.addDataSourceProperty(name, value);
                        }
                    });
        } else if (database.url().startsWith("jdbc:postgresql:")) {
            // A connection that has gone silent would otherwise be waited for without end. The URL can override these.
            settings.addDataSourceProperty("loginTimeout", "10");
            settings.addDataSourceProperty("socketTimeout", SILENCE_SECONDS);
            settings.addDataSourceProperty("tcpKeepAlive", "true");
            // The server must give up on us too, or it keeps the locks of a transaction that we have abandoned.
            settings.setConnectionInitSql("SET idle_in_transaction_session_timeout = '" + SILENCE_SECONDS + "s'");
            settings.setValidationTimeout(2000);
        } else {
            throw LoadproofException.invalid("store.url must start with jdbc:sqlite: or jdbc:postgresql:.");
        }
        HikariDataSource pool = new HikariDataSource(settings);
        try {
            // The database may hold other tables already; version 0 says that none of them is ours.
            Flyway.configure()
                    .dataSource(database.url().startsWith(SQLITE) ? pool : withoutReadLimit(database))
                    .locations(
                            "classpath:dev/loadproof/report/migrations",
                            "classpath:dev/loadproof/report/views/"
                                    + (database.url().startsWith(SQLITE) ? "sqlite" : "postgresql"))
                    .table("loadproof_migrations")
                    .baselineOnMigrate(true)
                    .baselineVersion("0")
                    .load()
                    .migrate();
            return new Store(pool);
        } catch (RuntimeException e) {
            pool.close();
            throw unavailable("cannot be opened", e);
        }
    }

    /** A migration of a large store may take longer than any other statement is allowed to. */
    private static DataSource withoutReadLimit(Database database) {
        Properties properties = new Properties();
        properties.setProperty("loginTimeout", "10");
        Optional.ofNullable(database.user()).ifPresent(user -> properties.setProperty("user", user));
        Optional.ofNullable(database.password()).ifPresent(password -> properties.setProperty("password", password));
        return new DriverManagerDataSource(database.url(), properties);
    }

    public <T> T read(Function<Sql, T> query) {
        try {
            return query.apply(sql);
        } catch (DataAccessException e) {
            throw unavailable("cannot be read", e);
        }
    }

    public void write(Consumer<Sql> change) {
        Optional.ofNullable(sqliteTurn).ifPresent(Lock::lock);
        try {
            transactions.executeWithoutResult(status -> change.accept(sql));
        } catch (DataAccessException | TransactionException e) {
            if (sqliteTurn != null) {
                // After a BEGIN that failed, the driver believes for ever that it is in a transaction.
                pool.getHikariPoolMXBean().softEvictConnections();
            }
            if (e instanceof DataIntegrityViolationException && !(e instanceof DuplicateKeyException)) {
                throw LoadproofException.invalid("The report store refuses a value of this event.", e);
            }
            throw unavailable("cannot be written", e);
        } finally {
            writes.incrementAndGet();
            Optional.ofNullable(sqliteTurn).ifPresent(Lock::unlock);
        }
    }

    /** How many transactions this instance has ended. */
    public long writes() {
        return writes.get();
    }

    /** Within {@link #write}: runs a statement for each item, and returns how many rows each changed. */
    <T> int[] batch(String statement, List<T> items, Function<T, List<? extends @Nullable Object>> parameters) {
        return items.isEmpty()
                ? new int[0]
                : batches.batchUpdate(
                        statement,
                        items.stream()
                                .map(item -> parameters.apply(item).toArray())
                                .toList());
    }
    /** The first line only: the rest of a database's error may quote a row. */
    private static LoadproofException unavailable(String what, RuntimeException failure) {
        String cause = String.valueOf(
                        NestedExceptionUtils.getMostSpecificCause(failure).getMessage())
                .lines()
                .findFirst()
                .orElse("");
        return LoadproofException.unavailable(
                "The report store " + what + ": " + cause + ". Check store.url and that the database is up.", failure);
    }

    public static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    public static Instant timeOf(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** Text as a column can hold and index it: PostgreSQL refuses NUL and very long index entries. */
    public static String indexable(String text) {
        return text.substring(0, Math.min(text.length(), 600)).replace('\0', ' ');
    }

    /** Parameters for a statement, with each text made {@link #indexable} and each time a number. */
    public static List<@Nullable Object> row(@Nullable Object... values) {
        List<@Nullable Object> row = new ArrayList<>();
        for (Object value : values) {
            row.add(
                    value instanceof String text
                            ? indexable(text)
                            : value instanceof Instant time ? micros(time) : value);
        }
        return row;
    }

    @Override
    public void close() {
        pool.close();
    }
}

package dev.loadproof.testkit.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.duckdb.DuckDBConnection;

/** What the sessions of the loopback server share. Tables are named as in DB.SCHEMA.TABLE. */
public final class Account {
    /** The role that has nothing but SELECT. Any other has every privilege. */
    public static final String READER = "READER";

    static final String DATABASE = "DB";

    final History history = new History();
    final Governance governance = new Governance();
    final Stages stages = new Stages();
    final Shapes shapes = new Shapes();

    /** Snowflake makes a second writer wait, where DuckDB would fail it. */
    final Semaphore writing = new Semaphore(1);

    private final DuckDBConnection root;

    Account() {
        try (InputStream functions = Account.class.getResourceAsStream("/snowflake/functions.sql")) {
            root = DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
            execute("SET GLOBAL TimeZone = 'UTC'; SET threads = 1; ATTACH ':memory:' AS history");
            Spellings.register(root);
            execute(new String(functions.readAllBytes(), UTF_8));
            createDatabase(DATABASE);
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    void createDatabase(String name) throws SQLException {
        execute("ATTACH ':memory:' AS %1$s; CREATE SCHEMA %1$s.PUBLIC".formatted(Tokens.encode(name)));
    }

    Connection connect() throws SQLException {
        return root.duplicate();
    }

    /** Outside any session's transaction. */
    void execute(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public Instant now() {
        return history.now();
    }

    public void expireHistory(String table) {
        history.begins(parts(table));
    }

    public void mask(String table, String column) {
        governance.mask(parts(table), column);
    }

    /** A row access policy, which lets every role see the rows of which the condition is true. */
    public void showOnly(String table, String condition) {
        governance.showOnly(parts(table), Tokens.of(condition));
    }

    public void maskThrough(String tag) {
        governance.maskThrough(parts(tag));
    }

    /** A tag that Snowflake itself has applied: INHERITED, PROPAGATED or CLASSIFIED. */
    public void applyTag(String table, String column, String tag, String value, String method) {
        governance.set(parts(table), column, parts(tag), value, method);
    }

    /** Makes a folder stand in for the bucket at a URL. */
    public void bucket(String url, Path folder) {
        stages.bucket(url, folder);
    }

    private static List<String> parts(String name) {
        return new Cursor(Tokens.of(name)).name();
    }

    void close() {
        try {
            root.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

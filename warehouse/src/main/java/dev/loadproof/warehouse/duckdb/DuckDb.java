package dev.loadproof.warehouse.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.ValueSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One DuckDB database, which stays open, and its file locked, from its first use until it is closed. */
public final class DuckDb implements Dialect {
    private static final String PREFIX = "jdbc:duckdb:";

    private final Database database;
    private final Properties properties = new Properties();
    private final boolean isScratch;
    private final Catalog catalog = new DuckDbCatalog();
    private final ValueSql values = new DuckDbValues(this::lentFunctions);
    private @Nullable LentHashFunctions lent;
    private @Nullable DuckDBConnection root;
    private volatile String ownDatabase = "";

    private DuckDb(Database database, boolean isScratch) {
        this.database = database;
        this.isScratch = isScratch;
    }

    public static boolean accepts(Database database) {
        return database.url().startsWith(PREFIX);
    }

    public static DuckDb of(Database database, boolean readOnly) {
        DuckDb duckDb = new DuckDb(database, false);
        if (readOnly && duckDb.file().isPresent()) {
            duckDb.properties.setProperty("duckdb.read_only", "true");
        }
        return duckDb;
    }

    /** An empty database that spills to a temporary folder instead of growing in memory. */
    public static DuckDb scratch() {
        DuckDb duckDb = new DuckDb(new Database("scratch", PREFIX, null, null), true);
        duckDb.properties.setProperty("memory_limit", "2GB");
        duckDb.properties.setProperty(
                "temp_directory",
                Path.of(System.getProperty("java.io.tmpdir"), "loadproof-" + UUID.randomUUID())
                        .toString());
        return duckDb;
    }

    /** The database's file, unless it lives in memory or elsewhere. */
    public Optional<Path> file() {
        String path = database.url()
                .substring(PREFIX.length())
                .replaceFirst(";.*", "")
                .strip();
        return path.isEmpty() || path.matches("(:|\\w{2,}:).*") ? Optional.empty() : Optional.of(Path.of(path));
    }

    @Override
    public Connection begin(boolean readOnly, QueryContext context) throws SQLException {
        Connection connection = root(readOnly).duplicate();
        try (Statement statement = connection.createStatement()) {
            statement.execute(readOnly ? "BEGIN TRANSACTION READ ONLY" : "BEGIN TRANSACTION");
        }
        return connection;
    }

    private synchronized DuckDBConnection root(boolean readOnly) throws SQLException {
        if (root == null) {
            // Opening would create the file, and reading creates nothing.
            if (readOnly && file().filter(file -> !Files.exists(file)).isPresent()) {
                throw LoadproofException.notFound("The database of connection " + database.name() + ", "
                        + file().orElseThrow() + ", does not exist. Check the path, or load a table into it first.");
            }
            DuckDBConnection opened =
                    new DuckDBDriver().connect(database.url(), properties).unwrap(DuckDBConnection.class);
            try (Statement statement = opened.createStatement()) {
                // Both would otherwise follow the machine's settings.
                statement.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
            }
            ownDatabase = opened.getCatalog();
            root = opened;
        }
        return root;
    }

    private synchronized LentHashFunctions lentFunctions() {
        if (lent == null) {
            try (Connection connection = root(true).duplicate()) {
                lent = new LentHashFunctions(connection);
            } catch (SQLException e) {
                throw explain(e);
            }
        }
        return lent;
    }

    /** Only where it is needed, since the driver loses the text of a streamed query's early errors. */
    @Override
    public void setStreaming(Connection connection, boolean streaming) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET jdbc_stream_results = " + streaming);
        }
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public ValueSql values() {
        return values;
    }

    /** Always three parts: two are ambiguous when a schema is named like the file. */
    @Override
    public String nameOf(TableReference table) {
        return schemaOf(table) + "." + quote(table.table());
    }

    public String schemaOf(TableReference table) {
        return quote(requireNonNullElse(table.database(), ownDatabase)) + "." + quote(requireNonNull(table.schema()));
    }

    @Override
    public LoadproofException explain(SQLException failure) {
        return DuckDbErrors.explain(failure, isScratch ? "DuckDB" : "DuckDB (connection " + database.name() + ")");
    }

    @Override
    public synchronized void close() {
        try {
            if (root != null) {
                root.close();
                root = null;
                lent = null;
            }
        } catch (SQLException e) {
            throw explain(e);
        }
    }
}

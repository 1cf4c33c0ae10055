package dev.loadproof.warehouse.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.Address;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.ChangeSignal;
import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.EngineFactory;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.SpillTable;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.load.CommentTags;
import dev.loadproof.warehouse.load.LoadTransaction;
import dev.loadproof.warehouse.load.Statements;
import dev.loadproof.warehouse.load.TagStore;
import dev.loadproof.warehouse.load.WritableEngine;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.scratch.TemporaryFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** One DuckDB database, which stays open, and its file locked, from its first use until it is closed. */
public final class DuckDb implements WritableEngine {
    private static final String PREFIX = "jdbc:duckdb:";

    private final Database database;
    private final Properties properties = new Properties();
    private final String title;
    private final DuckDbMemory memory;
    private final Optional<ChangeSignal> changes;

    private final ValueSql values = new DuckDbValues(this::hashFunctions);
    private @Nullable DuckDbHashFunctions hashFunctions;
    private @Nullable DuckDBConnection root;
    private volatile String ownDatabase = "";

    private DuckDb(Database database, String title, DuckDbMemory memory, Map<String, String> properties) {
        this.memory = memory;
        this.database = database;
        this.title = title;
        this.changes = fileOf(database).map(DuckDbChanges::new);
        this.properties.putAll(properties);
        this.properties.putAll(memory.settings());
    }

    public static final class Factory implements EngineFactory {
        @Override
        public String urlPrefix() {
            return PREFIX;
        }

        @Override
        public Engine create(Database database, boolean readOnly) {
            boolean isShared = readOnly && fileOf(database).isPresent();
            String title = "DuckDB (connection " + database.name() + ")";
            return new DuckDb(
                    database,
                    title,
                    DuckDbMemory.ofWarehouse(database.url()),
                    isShared ? Map.of("duckdb.read_only", "true") : Map.of());
        }

        /** dbt sends the path as its profile has it, which may be relative to any folder above the file. */
        @Override
        public Address addressOf(Database connection) {
            return fileOf(connection)
                    .map(file -> {
                        Path whole = file.toAbsolutePath().normalize();
                        int depth = whole.getNameCount();
                        return new Address(
                                Stream.concat(
                                                Stream.of(file, whole),
                                                IntStream.range(0, depth).mapToObj(from -> whole.subpath(from, depth)))
                                        .map(path -> "duckdb://" + path)
                                        .toList(),
                                StringUtils.substringBefore(String.valueOf(whole.getFileName()), "."));
                    })
                    .orElse(new Address(List.of(), null));
        }

        /** It spills to a temporary folder instead of growing in memory. */
        @Override
        public Optional<Engine> createScratch(boolean onlySpills) {
            Path folder;
            try {
                folder = TemporaryFolder.get().resolve("scratch-" + UUID.randomUUID());
            } catch (IOException noRoom) {
                // Work that needs no file goes on, and the rest says why it cannot.
                folder = Path.of(System.getProperty("java.io.tmpdir"), "loadproof-" + UUID.randomUUID());
            }
            return Optional.of(new DuckDb(
                    new Database("scratch", PREFIX, null, null),
                    "DuckDB",
                    DuckDbMemory.ofScratch(onlySpills),
                    Map.of("temp_directory", folder.toString())));
        }

        @Override
        public boolean isExclusiveFile(Database database) {
            return fileOf(database).filter(Files::exists).isPresent();
        }
    }

    /** The database's file, unless it lives in memory or elsewhere. */
    private static Optional<Path> fileOf(Database database) {
        String path = StringUtils.substringBefore(database.url().substring(PREFIX.length()), ";")
                .strip();
        return path.isEmpty() || path.matches("(:|\\w{2,}:).*") ? Optional.empty() : Optional.of(Path.of(path));
    }

    @Override
    public Connection begin(boolean readOnly, QueryContext context) throws SQLException {
        memory.trimCache(root(readOnly));
        Connection connection = root(readOnly).duplicate();
        Session.execute(connection, readOnly ? "BEGIN TRANSACTION READ ONLY" : "BEGIN TRANSACTION");
        return connection;
    }

    @Override
    public void end(Connection connection) throws SQLException {
        connection.close();
    }

    private synchronized DuckDBConnection root(boolean readOnly) throws SQLException {
        if (root == null) {
            // Opening would create the file, and reading creates nothing.
            if (readOnly && fileOf(database).filter(file -> !Files.exists(file)).isPresent()) {
                throw LoadproofException.notFound("The database of connection " + database.name() + ", "
                        + fileOf(database).orElseThrow()
                        + ", does not exist. Check the path, or load a table into it first.");
            }
            DuckDBConnection opened =
                    new DuckDBDriver().connect(database.url(), properties).unwrap(DuckDBConnection.class);
            // Both would otherwise follow the machine's settings.
            Session.execute(opened, "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
            ownDatabase = opened.getCatalog();
            root = opened;
        }
        return root;
    }

    private synchronized DuckDbHashFunctions hashFunctions() {
        if (hashFunctions == null) {
            try (Connection connection = root(true).duplicate()) {
                hashFunctions = new DuckDbHashFunctions(connection);
            } catch (SQLException e) {
                throw explain(e);
            }
        }
        return hashFunctions;
    }

    /** Only where it is needed, since the driver loses the text of a streamed query's early errors. */
    @Override
    public void setStreaming(Connection connection, boolean streaming) throws SQLException {
        Session.execute(connection, "SET jdbc_stream_results = " + streaming);
    }

    @Override
    public boolean streamRowByRow(
            Connection connection, String sql, Consumer<Statement> running, Session.RowHandler handler)
            throws SQLException {
        if (DuckDbRowByRow.IS_NEEDED) {
            DuckDbRowByRow.stream(connection, sql, running, handler);
        }
        return DuckDbRowByRow.IS_NEEDED;
    }

    @Override
    public RepairSql repairs() {
        return new DuckDbRepair(quote(ownDatabase));
    }

    @Override
    public String productName(Connection connection) {
        return "DuckDB";
    }

    @Override
    public Catalog catalog() {
        return new DuckDbCatalog();
    }

    @Override
    public ValueSql values() {
        return values;
    }

    @Override
    public Optional<ChangeSignal> changeSignal() {
        return changes;
    }

    @Override
    public Optional<Sizer> sizer(Session session) {
        return Optional.of(new DuckDbSizer(session));
    }

    @Override
    public Writer writer(Statements sql) {
        DuckDbTables tables = new DuckDbTables(sql);
        TagStore tags = new CommentTags(sql, tables::commentsOn);
        return new Writer(sql, tables, tables, new DuckDbStaging(sql), tags, new LoadTransaction(sql));
    }

    @Override
    public boolean readsLocalFiles() {
        return true;
    }

    @Override
    public SpillTable spillTable(Session session, int columns) {
        return new DuckDbSpillTable(session, columns);
    }

    /** Always three parts: two are ambiguous when a schema is named like the file. */
    @Override
    public String nameOf(TableReference table) {
        return schemaOf(table) + "." + quote(table.table());
    }

    String schemaOf(TableReference table) {
        return quote(requireNonNullElse(table.database(), ownDatabase)) + "." + quote(requireNonNull(table.schema()));
    }

    @Override
    public LoadproofException explain(SQLException failure) {
        return DuckDbErrors.explain(failure, title);
    }

    @Override
    public synchronized void close() {
        try {
            if (root != null) {
                root.close();
                root = null;
                hashFunctions = null;
            }
        } catch (SQLException e) {
            throw explain(e);
        }
    }
}

package dev.loadproof.warehouse.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.duckdb.DuckDb;
import dev.loadproof.warehouse.postgres.Postgres;
import dev.loadproof.warehouse.snowflake.Snowflake;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statements with which a load changes tables, in one session. What is written here every engine accepts; a
 * subclass says where its own differs. Changes go through {@link #run}, so that a dry run can print them instead.
 */
public abstract class Writer {
    protected final Session session;
    private @Nullable List<String> planned;
    protected Runnable locking = () -> {};

    protected Writer(Session session) {
        this.session = session;
    }

    public static Writer of(Session session) {
        if (session.dialect() instanceof DuckDb) {
            return new DuckDbWriter(session);
        }
        if (session.dialect() instanceof Postgres) {
            return new PostgresWriter(session);
        }
        return ((Snowflake) session.dialect()).writer(session);
    }

    /** From now on statements are added to the list, and none is run. */
    public final Writer planningInto(List<String> statements) {
        planned = statements;
        return this;
    }

    public final boolean isDryRun() {
        return planned != null;
    }

    /** Returns how many rows were changed. */
    public final long run(String sql) {
        return onlyPlans(sql) ? 0 : Math.max(0, session.update(sql));
    }

    /** True, and the statement is noted, in a dry run. */
    public final boolean onlyPlans(String sql) {
        return planned != null && planned.add(sql);
    }

    /** A query of what the statements so far have made. A dry run has made nothing, and gets no rows. */
    public final <T> List<T> query(String sql, Session.RowMapper<T> mapper) {
        return isDryRun() ? List.of() : session.list(sql, mapper);
    }

    public final Session session() {
        return session;
    }

    public final String nameOf(TableReference table) {
        return session.dialect().nameOf(table);
    }

    public final String quote(String name) {
        return session.dialect().quote(name);
    }

    public final String namesOf(List<Column> columns) {
        return columns.stream().map(column -> quote(column.name())).collect(joining(", "));
    }

    /** The engine's type for values of that kind, size and scale. Its declared name is DuckDB's. */
    public abstract ColumnType typeFor(ColumnType portable);

    /** The name that a new schema, table or column gets when a user or a file spells it so. */
    public String newName(String spelled) {
        return session.dialect().folded(spelled);
    }

    public abstract void createSchemaOf(TableReference table);

    /**
     * Moves rows into a stage by the engine's bulk path.
     *
     * @param rows a query for the DuckDB session, whose columns are the given ones, in the stage's order
     */
    public abstract void fill(TableReference stage, Session duckDb, String rows, List<Column> columns);

    /** Empty for local files, which the caller reads and checks. */
    public Optional<Source> remoteFiles(
            List<String> locations, ReadOptions options, TableReference beside, Warehouse scratch) {
        return Optional.empty();
    }

    /** Rows of {@code n} and {@code v}, to stand after FROM. */
    final String numbered(List<String> texts) {
        return IntStream.range(0, texts.size())
                .mapToObj(i -> "(" + i + ", " + session.dialect().literal(texts.get(i)) + ")")
                .collect(joining(", ", "(VALUES ", ") AS probe (n, v)"));
    }

    /** DuckDB SQL for "a column of that type cannot hold this value", beyond what kind, size and scale say. */
    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
        return Optional.empty();
    }

    /** Whether only the engine can tell which texts a column of that type takes. */
    public boolean parses(ColumnType column) {
        return false;
    }

    /** What a column of a type that the engine {@link #parses} would hold for each text, spelled; null if refused. */
    public List<@Nullable String> readBack(List<String> texts, ColumnType column) {
        return new ArrayList<@Nullable String>(texts);
    }

    /** A value as a column of another type would hold it. */
    public String convert(String value, ColumnType from, ColumnType to) {
        return from.equals(to) ? value : "CAST(" + value + " AS " + to.declared() + ")";
    }

    /** The value in a form that {@code =} and {@code <} judge by its content alone, whatever the collation. */
    public final String comparable(String value, ColumnType type) {
        Kind kind = type.kind();
        return kind.isNumberOrBoolean() || kind.hasDate() || kind == Kind.TIME || kind == Kind.UUID
                ? value
                : session.dialect().values().toTextSql(new Operand(value, type, type, Domain.of(type, type)));
    }

    /** A condition to join on: two values of the column are the same, or both NULL. */
    public String same(String one, String other, Column column) {
        return comparable(one, column.type())
                + (column.nullable() ? " IS NOT DISTINCT FROM " : " = ")
                + comparable(other, column.type());
    }

    public void createTable(TableReference table, List<Column> columns, List<String> primaryKey) {
        run("CREATE TABLE " + nameOf(table) + " " + definitionOf(columns, primaryKey));
    }

    protected final String definitionOf(List<Column> columns, List<String> primaryKey) {
        String key = primaryKey.isEmpty()
                ? ""
                : primaryKey.stream().map(this::quote).collect(joining(", ", ", PRIMARY KEY (", ")"));
        return columns.stream()
                .map(column ->
                        quote(column.name()) + " " + column.type().declared() + (column.nullable() ? "" : " NOT NULL"))
                .collect(joining(", ", "(", key + ")"));
    }

    public void addColumn(TableReference table, Column column) {
        run("ALTER TABLE " + nameOf(table) + " ADD COLUMN " + quote(column.name()) + " "
                + column.type().declared());
    }

    public void drop(TableReference table) {
        run("DROP TABLE IF EXISTS " + nameOf(table));
    }

    /** The query has the given columns, in their order. */
    public void insert(TableReference table, List<Column> columns, String query) {
        run("INSERT INTO " + nameOf(table) + " (" + namesOf(columns) + ") " + query);
    }

    /** Not TRUNCATE, which would show an empty table to those who are reading it. */
    public void replaceRows(TableReference table, List<Column> columns, String query) {
        run("DELETE FROM " + nameOf(table));
        insert(table, columns, query);
    }

    /** Puts a new table in the old one's place, with the query's rows in the filled columns, all or nothing. */
    public void recreate(
            TableReference table,
            List<Column> columns,
            List<String> primaryKey,
            List<Column> filled,
            String query,
            Consumer<TableReference> tagging) {
        drop(table);
        createTable(table, columns, primaryKey);
        tagging.accept(table);
        insert(table, filled, query);
    }

    /**
     * Updates the rows that match one of the query's, and inserts the query's other rows. No key is there twice.
     *
     * @param sameKey a condition on {@code t}, the table, and {@code s}, the query
     */
    public void merge(TableReference table, List<Column> columns, String query, String sameKey, List<Column> updated) {
        String assignments = updated.stream()
                .map(column -> quote(column.name()) + " = s." + quote(column.name()))
                .collect(joining(", "));
        run("MERGE INTO " + nameOf(table) + " AS t USING (" + query + ") AS s ON " + sameKey
                + (updated.isEmpty() ? "" : " WHEN MATCHED THEN UPDATE SET " + assignments)
                + " WHEN NOT MATCHED THEN INSERT (" + namesOf(columns) + ") VALUES ("
                + columns.stream().map(column -> "s." + quote(column.name())).collect(joining(", ")) + ")");
    }

    /**
     * Deletes all but the first row of each partition, and returns how many went.
     *
     * @param window PARTITION BY and ORDER BY, over the table as {@code t}
     */
    public abstract long deleteRepeats(TableReference table, List<Column> columns, String window);

    /** Takes the row of a table in the ledger's {@code tables (table_name, attempts)}, until the transaction ends. */
    public void lock(String ledgerTables, String tableName) {
        session.update(
                "INSERT INTO " + ledgerTables
                        + " AS t VALUES (?, 1) ON CONFLICT (table_name) DO UPDATE SET attempts = t.attempts + 1",
                tableName);
    }

    /** Says how the table is locked, so that the lock can be taken again. */
    public final void lockBy(Runnable locking) {
        this.locking = locking;
    }
    /** On an engine where DDL commits, starts the transaction again and takes back the lock that it gave up. */
    public void lockAgain() {}

    /** Returns the warehouse's id for the commit, if it can travel back to it. */
    public Optional<String> commit() {
        session.commit();
        return Optional.empty();
    }

    /** The tags that we manage. */
    public abstract Tags tagsOf(TableReference table);

    /** Makes the tags that we manage those declared. Columns are spelled as the catalog does. */
    public abstract void syncTags(TableReference table, Tags declared);

    /** Deletes the rows of {@code t}, the table, that match one of {@code s}, the query. */
    public long deleteMatching(TableReference table, String query, String sameKey) {
        return run("DELETE FROM " + nameOf(table) + " AS t USING (" + query + ") AS s WHERE " + sameKey);
    }

    public final long count(TableReference table) {
        return query("SELECT count(*) FROM " + nameOf(table), row -> row.getLong(1)).stream()
                .findFirst()
                .orElse(0L);
    }

    /** Readies a stage for being joined. */
    public void expectJoins(TableReference stage) {}

    /** Whether staged values for a column of that type are of its own family, and not text that the engine has yet to parse. */
    public final boolean takesAsStaged(ColumnType column) {
        return !column.kind().isOpaque() && (column.kind() != Kind.DECIMAL || column.isBounded());
    }
    /** Drops a table within the transaction, or right after it where DDL would commit. */
    public void dropWhenDone(TableReference table) {
        drop(table);
    }
}

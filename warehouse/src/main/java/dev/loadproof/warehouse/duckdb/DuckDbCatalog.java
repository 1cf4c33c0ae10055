package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class DuckDbCatalog implements Catalog {
    private static final int TABLES_PER_STATEMENT = 100;

    @Override
    public Listing list(Session session, @Nullable String database) {
        String connection = session.warehouse().name();
        List<String> current = session.one(
                "SELECT current_database(), current_schema()", row -> List.of(row.getString(1), row.getString(2)));
        String name = database == null ? current.get(0) : resolve(session, database);
        String qualifier = name.equals(current.get(0)) ? null : name;
        List<String> schemas = session.texts("SELECT schema_name FROM duckdb_schemas() WHERE database_name = ?", name);
        List<Listing.Entry> tables = session.list(
                """
                SELECT schema_name, table_name, estimated_size FROM duckdb_tables() WHERE database_name = $1
                UNION ALL
                SELECT schema_name, view_name, 0 FROM duckdb_views() WHERE database_name = $1 AND NOT internal
                ORDER BY 1, 2""",
                row -> new Listing.Entry(
                        new TableReference(connection, qualifier, row.getString(1), row.getString(2), false),
                        row.getLong(3)),
                name);
        return new Listing(connection, qualifier, current.get(1), schemas, tables);
    }

    private static String resolve(Session session, String database) {
        Names<String> known =
                Names.of(session.texts("SELECT database_name FROM duckdb_databases() WHERE NOT internal"));
        return known.find(database)
                .orElseThrow(() -> LoadproofException.notFound(
                        "Connection " + session.warehouse().name() + " has no database \"" + database + "\"."
                                + known.suggestionFor(database)));
    }

    @Override
    public List<Relation> describe(Session session, List<TableReference> tables) {
        return Catalog.inBatches(tables, TABLES_PER_STATEMENT).stream()
                .flatMap(batch -> describeTogether(session, batch).stream())
                .toList();
    }

    /** Not duckdb_columns(): it shows a view's columns as they were when the view was made. */
    private static List<Relation> describeTogether(Session session, List<TableReference> tables) {
        Dialect dialect = session.dialect();
        List<Map<Integer, Column>> columns = emptyMaps(tables.size());
        List<Map<Integer, String>> keys = emptyMaps(tables.size());
        // Naming the columns and sorting in SQL would double the time.
        String sql = IntStream.range(0, tables.size())
                .mapToObj(i -> "SELECT " + i + ", * FROM pragma_table_info("
                        + dialect.literal(dialect.nameOf(tables.get(i))) + ")")
                .collect(joining(" UNION ALL "));
        session.forEach(sql, row -> {
            int table = row.getInt(1);
            Column column = new Column(
                    row.getString("name"), NeutralTypes.parse(row.getString("type")), !row.getBoolean("notnull"));
            columns.get(table).put(row.getInt("cid"), column);
            if (row.getBoolean("pk")) {
                keys.get(table).put(row.getInt("cid"), column.name());
            }
        });
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new Relation(
                        session.warehouse(),
                        dialect.nameOf(tables.get(i)),
                        List.copyOf(columns.get(i).values()),
                        List.copyOf(keys.get(i).values()),
                        Relation.Origin.TABLE))
                .toList();
    }

    private static <T> List<Map<Integer, T>> emptyMaps(int count) {
        return Stream.<Map<Integer, T>>generate(TreeMap::new).limit(count).toList();
    }

    @Override
    public List<Column> describeQuery(Session session, String select) {
        return session.list(
                "DESCRIBE SELECT * FROM (" + select + "\n) t",
                row -> new Column(row.getString(1), NeutralTypes.parse(row.getString(2)), true));
    }
}

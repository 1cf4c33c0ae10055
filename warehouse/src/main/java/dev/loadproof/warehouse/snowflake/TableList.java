package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists a database whole, whatever its size. */
final class TableList {
    /** Where SHOW commands stop, some of them silently. */
    static final int SHOW_CAP = 10_000;

    private TableList() {}

    static Listing of(Session session, @Nullable String named) {
        String connection = session.warehouse().name();
        List<String> current = session.one(
                "SELECT COALESCE(CURRENT_DATABASE(), ''), COALESCE(CURRENT_SCHEMA(), 'PUBLIC')",
                row -> List.of(row.getString(1), row.getString(2)));
        if (named == null && current.get(0).isEmpty()) {
            throw LoadproofException.invalid("The connection " + connection + " has no database. Set SNOWFLAKE_DB and"
                    + " grant the role USAGE on it, or name tables as in " + connection + ":database.schema.table.");
        }
        String name = named == null || named.equals(current.get(0)) ? current.get(0) : resolve(session, named);
        String database = name.equals(current.get(0)) ? null : name;
        List<String> schemas = session.texts("SELECT SCHEMA_NAME FROM " + Namespace.informationSchema(database)
                + ".SCHEMATA WHERE SCHEMA_NAME <> 'INFORMATION_SCHEMA'");
        return new Listing(connection, database, current.get(1), schemas, tables(session, database, schemas));
    }

    private static String resolve(Session session, String database) {
        // LIKE ignores case, and its wildcards only add candidates.
        List<String> alike = session.list(
                "SHOW TERSE DATABASES LIKE " + SnowflakeSql.literal(database.replace('\\', '_')),
                row -> row.getString("name"));
        return Names.of(alike)
                .find(database)
                .orElseThrow(() -> LoadproofException.notFound("Connection "
                        + session.warehouse().name() + " has no database \"" + database
                        + "\". Check the name, and that the role has USAGE on it."));
    }

    private static List<Listing.Entry> tables(Session session, @Nullable String database, List<String> schemas) {
        try {
            return session.list(
                    "SELECT TABLE_SCHEMA, TABLE_NAME, ROW_COUNT FROM " + Namespace.informationSchema(database)
                            + ".TABLES WHERE TABLE_SCHEMA <> 'INFORMATION_SCHEMA' ORDER BY 1, 2",
                    row -> entry(session, new Namespace(database, row.getString(1)), row.getString(2), row.getLong(3)));
        } catch (LoadproofException e) {
            if (!SnowflakeErrors.hasCode(e, SnowflakeErrors.TOO_MUCH_DATA)) {
                throw e;
            }
            return schemas.stream()
                    .flatMap(schema -> inPages(session, new Namespace(database, schema)).stream())
                    .toList();
        }
    }

    /** Right whether or not a page repeats the name that it starts from, which the documentation leaves open. */
    private static Collection<Listing.Entry> inPages(Session session, Namespace schema) {
        Map<String, Listing.Entry> tables = new LinkedHashMap<>();
        String from = "";
        while (true) {
            List<Listing.Entry> page = session.list(
                    "SHOW OBJECTS IN SCHEMA " + schema.sql() + " LIMIT " + SHOW_CAP + from,
                    row -> entry(session, schema, row.getString("name"), row.getLong("rows")));
            int before = tables.size();
            page.forEach(entry -> tables.put(entry.table().table(), entry));
            if (page.size() < SHOW_CAP) {
                return tables.values();
            }
            if (tables.size() == before) {
                throw LoadproofException.invalid("Snowflake does not list " + schema.sql() + " beyond " + before
                        + " tables. Use a role that sees fewer of them.");
            }
            from = " FROM "
                    + SnowflakeSql.literal(page.get(page.size() - 1).table().table());
        }
    }

    private static Listing.Entry entry(Session session, Namespace schema, String table, long rows) {
        return new Listing.Entry(
                new TableReference(session.warehouse().name(), schema.database(), schema.schema(), table, false), rows);
    }
}

package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a database whole, whatever its size. SHOW needs no running warehouse, where the information schema wakes one. */
final class TableList {
    /** Where SHOW commands stop, some of them silently. */
    static final int SHOW_CAP = 10_000;

    private final Session session;
    private final SessionState login;
    private final String name;
    /** Null for the connection's own. */
    private final @Nullable String database;

    private TableList(Session session, String name) {
        this.session = session;
        this.name = name;
        login = SessionState.of(session);
        database = name.equals(login.database) ? null : name;
    }

    static TableList of(Session session, @Nullable String named) {
        String connection = session.warehouse().name();
        return find(session, named)
                .orElseThrow(() -> named == null
                        ? LoadproofException.invalid(
                                "The connection " + connection + " has no database. Set SNOWFLAKE_DB and"
                                        + " grant the role USAGE on it, or name tables as in " + connection
                                        + ":database.schema.table.")
                        : LoadproofException.notFound("Connection " + connection + " has no database \"" + named
                                + "\". Check the name, and that the role has USAGE on it."));
    }

    /** Without its empty schemas. */
    static Optional<Listing> ifPresent(Session session, @Nullable String named) {
        return find(session, named).map(list -> list.read(listing -> true));
    }

    private static Optional<TableList> find(Session session, @Nullable String named) {
        String own = SessionState.of(session).database;
        return (named == null || named.equals(own)
                        ? Optional.ofNullable(own)
                        : Names.of(kindsOfDatabases(session, named).keySet()).find(named))
                .map(name -> new TableList(session, name));
    }

    /** Whether the database is another account's share. */
    static boolean isShared(Session session, @Nullable String database) {
        String name = requireNonNullElse(database, String.valueOf(SessionState.of(session).database));
        return "IMPORTED DATABASE".equals(kindsOfDatabases(session, name).get(name));
    }

    private static Map<String, String> kindsOfDatabases(Session session, String like) {
        Map<String, String> kinds = new HashMap<>();
        session.forEach(
                "SHOW TERSE DATABASES " + SnowflakeSql.like(like),
                row -> kinds.put(row.getString("name"), String.valueOf(row.getString("kind"))));
        return kinds;
    }

    /** Empty schemas take a statement of their own, which is left out if the listing {@code suffices} without them. */
    Listing read(Predicate<Listing> suffices) {
        List<Listing.Entry> shown =
                session.list("SHOW OBJECTS IN DATABASE " + SnowflakeSql.name(name) + " LIMIT " + SHOW_CAP, this::shown);
        List<Listing.Entry> tables = shown.size() < SHOW_CAP ? shown : beyondTheCap();
        Listing withoutEmpty = listing(List.of(), tables);
        return suffices.test(withoutEmpty) ? withoutEmpty : listing(schemas(), tables);
    }

    /** The one schema that the reference is in, which SHOW lists whatever the size of its database. */
    Listing readSchemaOf(TableReference reference) {
        List<String> schemas = schemas();
        Listing empty = listing(schemas, List.of());
        return empty.hasSchemaOf(reference)
                ? listing(
                        schemas,
                        List.copyOf(inPages(session, Namespace.of(empty.locate(reference)), this::shown)
                                .values()))
                : empty;
    }

    private Listing listing(List<String> schemas, List<Listing.Entry> all) {
        List<Listing.Entry> tables = all.stream()
                .filter(entry -> isUsers(requireNonNull(entry.table().schema())))
                .toList();
        return new Listing(
                session.warehouse().name(),
                database,
                requireNonNullElse(login.schema, "PUBLIC"),
                Stream.concat(
                                schemas.stream(),
                                tables.stream()
                                        .map(entry ->
                                                requireNonNull(entry.table().schema())))
                        .distinct()
                        .toList(),
                tables);
    }

    private static boolean isUsers(String schema) {
        return !schema.equals("INFORMATION_SCHEMA");
    }

    private List<String> schemas() {
        return session
                .list("SHOW TERSE SCHEMAS IN DATABASE " + SnowflakeSql.name(name), row -> row.getString("name"))
                .stream()
                .filter(TableList::isUsers)
                .toList();
    }

    private List<Listing.Entry> beyondTheCap() {
        try {
            return session.list(
                    "SELECT TABLE_SCHEMA, TABLE_NAME, ROW_COUNT FROM " + Namespace.informationSchema(database)
                            + ".TABLES WHERE TABLE_SCHEMA <> 'INFORMATION_SCHEMA' ORDER BY 1, 2",
                    row -> entry(row.getString(1), row.getString(2), row.getLong(3)));
        } catch (LoadproofException e) {
            if (!SnowflakeErrors.hasCode(e, SnowflakeErrors.TOO_MUCH_DATA)) {
                throw e;
            }
            return schemas().stream()
                    .flatMap(schema -> inPages(session, new Namespace(database, schema), this::shown).values().stream())
                    .toList();
        }
    }

    /** A schema's objects by their names. Right whether or not a page repeats the name that it starts from, which the documentation leaves open. */
    static <T> Map<String, T> inPages(Session session, Namespace schema, Session.RowMapper<T> mapper) {
        Map<String, T> objects = new LinkedHashMap<>();
        String from = "";
        while (true) {
            List<Map.Entry<String, T>> page = session.list(
                    "SHOW OBJECTS IN SCHEMA " + schema.sql() + " LIMIT " + SHOW_CAP + from,
                    row -> Map.entry(row.getString("name"), mapper.map(row)));
            int before = objects.size();
            page.forEach(object -> objects.put(object.getKey(), object.getValue()));
            if (page.size() < SHOW_CAP) {
                return objects;
            }
            if (objects.size() == before) {
                throw LoadproofException.invalid("Snowflake does not list " + schema.sql() + " beyond " + before
                        + " tables. Use a role that sees fewer of them.");
            }
            from = " FROM " + SnowflakeSql.literal(page.get(page.size() - 1).getKey());
        }
    }

    private Listing.Entry shown(ResultSet row) throws SQLException {
        Listing.Entry entry = entry(row.getString("schema_name"), row.getString("name"), row.getLong("rows"));
        SnowflakeCatalog.of(session)
                .notePast(
                        session.dialect().nameOf(entry.table()),
                        row.getString("kind").equals("VIEW") || !"0".equals(row.getString("retention_time")));
        return entry;
    }

    private Listing.Entry entry(String schema, String table, long rows) {
        return new Listing.Entry(new TableReference(session.warehouse().name(), database, schema, table, false), rows);
    }
}

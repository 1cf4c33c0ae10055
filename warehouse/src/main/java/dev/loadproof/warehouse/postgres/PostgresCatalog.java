package dev.loadproof.warehouse.postgres;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Unseen;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.sql.Array;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgResultSet;

/** Reads pg_catalog, which unlike information_schema also shows the columns that the user may not read. */
final class PostgresCatalog implements Catalog {
    private static final String READABLE_KINDS = "('r', 'p', 'v', 'm', 'f')";

    /** Of the row r of pg_class: all that a description is made from, unless it is of a view, a domain or a large object. */
    private static final String VERSION = """
            concat_ws(' ', r.relkind, r.relrowsecurity AND row_security_active(r.oid), \
            (SELECT conkey FROM pg_constraint WHERE conrelid = r.oid AND contype = 'p'), \
            (SELECT sum(hashtextextended(concat_ws(' ', attnum, atttypid, atttypmod, attnotnull, attname), 0)) \
            FROM pg_attribute WHERE attrelid = r.oid AND attnum > 0 AND NOT attisdropped))""";

    /** Follows each domain down to its base type. OFFSET 0 keeps the planner from reading whole catalogs to join them. */
    private static final String COLUMNS = """
            WITH RECURSIVE typed AS (
              SELECT wanted.position, c.relkind, c.has_policy, a.attnum, a.attname, a.attnotnull, a.atttypid AS type, a.atttypmod AS modifier,
                     array_position(c.key, a.attnum) AS in_key, (SELECT typtype FROM pg_type WHERE oid = a.atttypid) AS sort, c.version
              FROM unnest(?::text[]) WITH ORDINALITY AS wanted (name, position),
                   LATERAL (SELECT oid, relkind, relrowsecurity AND row_security_active(oid) AS has_policy,
                  (SELECT conkey FROM pg_constraint WHERE conrelid = r.oid AND contype = 'p') AS key, %s AS version
                            FROM pg_class r WHERE oid = wanted.name::regclass OFFSET 0) c,
                   LATERAL (SELECT attnum, attname, attnotnull, atttypid, atttypmod FROM pg_attribute
                            WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped OFFSET 0) a
              UNION ALL
              SELECT position, relkind, has_policy, attnum, attname, attnotnull OR typnotnull, typbasetype, greatest(modifier, typtypmod), in_key,
                     (SELECT typtype FROM pg_type WHERE oid = d.typbasetype), NULL
              FROM typed, LATERAL (SELECT typnotnull, typbasetype, typtypmod FROM pg_type WHERE oid = typed.type OFFSET 0) d
              WHERE sort = 'd')
            SELECT position, attname, format_type(type, modifier), sort, attnotnull, in_key, relkind, has_policy, version
            FROM typed WHERE sort <> 'd' ORDER BY position, attnum""".formatted(VERSION);

    @Override
    public Listing list(Session session, @Nullable String database) {
        String connection = session.warehouse().name();
        List<String> schemas = new ArrayList<>();
        List<Listing.Entry> tables = new ArrayList<>();
        List<String> current = new ArrayList<>();
        session.forEach("""
                SELECT current_database(), coalesce(current_schema(), 'public'), nspname, relname, greatest(reltuples, relpages * 50)::bigint,
                  CASE WHEN relispartition THEN ARRAY(
                    SELECT ARRAY[(SELECT nspname FROM pg_namespace WHERE oid = p.relnamespace), p.relname]::text[]
                    FROM pg_partition_ancestors(c.oid) a JOIN pg_class p ON p.oid = a.relid WHERE p.oid <> c.oid) END
                FROM pg_namespace n LEFT JOIN pg_class c ON relnamespace = n.oid AND relkind IN %s
                WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY 3, 4""".formatted(READABLE_KINDS), row -> {
            if (current.isEmpty()) {
                current.addAll(List.of(row.getString(1), row.getString(2)));
            }
            schemas.add(row.getString(3));
            if (row.getString(4) != null) {
                tables.add(new Listing.Entry(
                        new TableReference(connection, null, row.getString(3), row.getString(4), false),
                        row.getLong(5),
                        tablesIn(row.getArray(6), connection),
                        false));
            }
        });
        if (database != null && (current.isEmpty() || !database.equalsIgnoreCase(current.get(0)))) {
            throw LoadproofException.notFound("Connection " + connection + " is not to the database \"" + database
                    + "\", and PostgreSQL reads one database per connection. Add a connection for it.");
        }
        return new Listing(connection, null, current.isEmpty() ? "public" : current.get(1), schemas, tables);
    }

    private static List<TableReference> tablesIn(@Nullable Array names, String connection) throws SQLException {
        return names == null
                ? List.of()
                : Stream.of((Object[]) names.getArray())
                        .map(String[].class::cast)
                        .map(name -> new TableReference(connection, null, name[0], name[1], false))
                        .toList();
    }

    @Override
    public List<Relation> describe(Session session, List<TableReference> tables) {
        List<String> names = tables.stream().map(session.dialect()::nameOf).toList();
        Map<Integer, List<Column>> columns = new HashMap<>();
        Map<Integer, Map<Integer, String>> keys = new HashMap<>();
        Set<Integer> views = new HashSet<>();
        Map<Integer, Optional<String>> versions = new HashMap<>();
        Map<Integer, List<Unseen>> unseen = new HashMap<>();
        session.forEach(
                COLUMNS,
                row -> {
                    int table = row.getInt(1) - 1;
                    ColumnType type = PostgresTypes.parse(row.getString(3), row.getString(4));
                    Column column = new Column(row.getString(2), type, !row.getBoolean(5));
                    columns.computeIfAbsent(table, first -> new ArrayList<>()).add(column);
                    if (row.getInt(6) > 0) {
                        keys.computeIfAbsent(table, first -> new TreeMap<>()).put(row.getInt(6), row.getString(2));
                    }
                    if (row.getString(7).matches("[vm]")) {
                        views.add(table);
                    }
                    versions.merge(
                            table,
                            views.contains(table) || type.declared().equals("oid")
                                    ? Optional.empty()
                                    : Optional.ofNullable(row.getString(9)),
                            (others, own) -> others.isPresent() ? own : others);
                    if (row.getBoolean(8)) {
                        unseen.put(
                                table,
                                List.of(RowSecurity.policyOn(tables.get(table).table(), session)));
                    }
                },
                (Object) names.toArray(String[]::new));
        if (!views.isEmpty()) {
            RowSecurity policies = new RowSecurity(session);
            views.forEach(view -> unseen.put(view, policies.unseenBy("SELECT * FROM " + names.get(view))));
        }
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new Relation(
                                session.warehouse(),
                                names.get(i),
                                columns.getOrDefault(i, List.of()),
                                List.copyOf(keys.getOrDefault(i, Map.of()).values()),
                                views.contains(i) ? Relation.Origin.TYPED : Relation.Origin.TABLE)
                        .withVersion(versions.getOrDefault(i, Optional.empty()).orElse(null))
                        .lacking(unseen.getOrDefault(i, List.of()))
                        .lacking(largeObjects(session, columns.getOrDefault(i, List.of()))))
                .toList();
    }

    @Override
    public Optional<UnaryOperator<String>> versionSql() {
        return Optional.of(name -> "(SELECT " + VERSION + " FROM pg_class r WHERE r.oid = to_regclass(" + name + "))");
    }

    /** An oid is how a table holds a large object, whose bytes lie elsewhere and are what replication tends to leave behind. */
    private static List<Unseen> largeObjects(Session session, List<Column> columns) {
        return columns.stream()
                .filter(column -> column.type().declared().equals("oid"))
                .filter(column ->
                        session.one("SELECT EXISTS (SELECT FROM pg_largeobject_metadata)", row -> row.getBoolean(1)))
                .map(column -> new Unseen(
                        "the column " + column.name()
                                + " may point to large objects, which were not read. Normalize it with lo_get({}) to compare those, or with {}::bigint for the numbers alone",
                        false,
                        column))
                .toList();
    }

    @Override
    public List<Unseen> unseenBy(Session session, String select) {
        return new RowSecurity(session).unseenBy(select);
    }

    /** The driver's own names for types leave out their sizes and cost a query each, so the server is asked. */
    @Override
    public List<Column> describeQuery(Session session, String select) {
        record Field(String name, long type, long modifier) {}
        List<Field> fields = session.columnsOf("SELECT * FROM (" + select + "\n) t LIMIT 0", (result, meta, i) -> {
            int oid = result.unwrap(PgResultSet.class).getColumnOID(i);
            return new Field(meta.getColumnLabel(i), Integer.toUnsignedLong(oid), modifierOf(meta, i));
        });
        return session.list(
                """
                SELECT position, format_type(type::oid, modifier::int), typtype
                FROM unnest(?::bigint[], ?::bigint[]) WITH ORDINALITY AS given (type, modifier, position)
                JOIN pg_type ON pg_type.oid = type::oid ORDER BY position""",
                row -> new Column(
                        fields.get(row.getInt(1) - 1).name,
                        PostgresTypes.parse(row.getString(2), row.getString(3)),
                        true),
                fields.stream().map(Field::type).toArray(Long[]::new),
                fields.stream().map(Field::modifier).toArray(Long[]::new));
    }

    private static long modifierOf(ResultSetMetaData columns, int column) throws SQLException {
        int size = columns.getPrecision(column);
        if (size <= 0 || size == Integer.MAX_VALUE) {
            return -1;
        }
        return switch (columns.getColumnTypeName(column)) {
            case "numeric" -> ((long) size << 16 | (columns.getScale(column) & 0x7ff)) + 4;
            case "varchar", "bpchar" -> size + 4L;
            case "time", "timetz", "timestamp", "timestamptz" -> columns.getScale(column);
            default -> -1;
        };
    }
}

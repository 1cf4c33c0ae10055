package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Catalog;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Unseen;
import dev.loadproof.warehouse.types.Column;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class SnowflakeCatalog implements Catalog {
    private static final int TABLES_PER_STATEMENT = 1000;
    private static final Pattern SELECT = Pattern.compile("(?i)\\bSELECT\\b");
    /** Up to so many tables are described one by one, which needs no running warehouse. */
    private static final int FEW_TABLES = 2;

    /** By their SQL names: the tables that keep no history. */
    private final Set<String> withoutPast = ConcurrentHashMap.newKeySet();

    /** By their SQL names: whether tables had a row access policy when they were last described. */
    private final Map<String, Boolean> underRowPolicy = new ConcurrentHashMap<>();

    static SnowflakeCatalog of(Session session) {
        return (SnowflakeCatalog) session.engine().catalog();
    }

    @Override
    public Listing list(Session session, @Nullable String database) {
        return TableList.of(session, database).read(listing -> false);
    }

    @Override
    public Listing listFor(Session session, TableReference named) {
        return TableList.of(session, named.database())
                .read(listing -> listing.find(named).isPresent());
    }

    @Override
    public String defaultSchemaFor(Session session, TableReference named) {
        return requireNonNullElse(SessionState.of(session).schema, "PUBLIC");
    }

    @Override
    public List<Column> columnsOf(Session session, TableReference table) {
        return SchemaColumns.described(session, session.dialect().nameOf(table));
    }

    @Override
    public List<Relation> describe(Session session, List<TableReference> tables) {
        Map<String, Relation> relations = new HashMap<>();
        tables.stream()
                .collect(Collectors.groupingBy(
                        Namespace::of, Collectors.mapping(TableReference::table, Collectors.toList())))
                .forEach((schema, names) ->
                        describe(session, schema, names.stream().distinct().toList(), relations));
        return tables.stream()
                .map(table -> requireNonNull(relations.get(session.dialect().nameOf(table))))
                .toList();
    }

    private void describe(Session session, Namespace schema, List<String> names, Map<String, Relation> into) {
        Policies policies = new Policies(
                session, names.stream().map(name -> new Place(schema, name)).toList());
        Function<String, Optional<Definition>> definition = name -> policies.definitionOf(new Place(schema, name));
        List<String> undisclosed =
                names.stream().filter(name -> definition.apply(name).isEmpty()).toList();
        boolean oneByOne = names.size() <= FEW_TABLES && undisclosed.isEmpty();
        Map<String, List<Column>> columns = oneByOne
                ? names.stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> SchemaColumns.described(session, schema.sql(name))))
                : SchemaColumns.of(session, schema, names);
        names.stream().filter(name -> !columns.containsKey(name)).findFirst().ifPresent(name -> {
            throw LoadproofException.notFound(
                    schema.sql(name) + " does not exist, or the role may not see it. Check the name and the grants.");
        });
        Set<String> views = oneByOne ? Set.of() : viewsAmong(session, schema, names);
        Map<String, List<String>> shownKeys = SchemaColumns.primaryKeys(
                session,
                schema,
                undisclosed.stream().filter(name -> !views.contains(name)).toList());
        columns.forEach((name, listed) -> {
            Place place = new Place(schema, name);
            boolean mayHaveParameters =
                    definition.apply(name).filter(Definition::hasTypeParameters).isPresent()
                            || listed.stream().anyMatch(column -> SnowflakeTypes.lacksParameters(column.type()));
            List<Column> own = mayHaveParameters && !oneByOne ? SchemaColumns.described(session, place.sql()) : listed;
            List<String> key = definition
                    .apply(name)
                    .map(Definition::primaryKey)
                    .orElseGet(() -> shownKeys.getOrDefault(name, List.of()));
            Relation.Origin origin =
                    definition.apply(name).map(Definition::isView).orElse(views.contains(name))
                            ? Relation.Origin.TYPED
                            : Relation.Origin.TABLE;
            underRowPolicy.put(
                    place.sql(),
                    definition
                            .apply(name)
                            .filter(found -> found.policies().contains(Policies.ROW_ACCESS))
                            .isPresent());
            Policies.Protection protection = policies.of(place);
            Set<String> masked = own.stream()
                    .map(Column::name)
                    .filter(protection.maskedColumns()::contains)
                    .collect(Collectors.toSet());
            into.put(
                    place.sql(),
                    new Relation(session.warehouse(), place.sql(), own, key, origin, masked)
                            .lacking(protection.unseen()));
        });
    }
    /** If Snowflake will not say, time travel is tried, and given up where it fails. */
    private Set<String> viewsAmong(Session session, Namespace schema, List<String> names) {
        Set<String> views = new HashSet<>();
        for (List<String> batch : Catalog.inBatches(names, TABLES_PER_STATEMENT)) {
            SnowflakeErrors.ifAllowed(() -> session.list(
                    "SELECT TABLE_NAME, TABLE_TYPE, COALESCE(RETENTION_TIME, 0) FROM " + schema.rowsIn("TABLES")
                            + " AND TABLE_NAME IN (" + SnowflakeSql.literals(batch) + ")",
                    row -> {
                        String name = row.getString(1);
                        if (row.getString(2).contains("VIEW")) {
                            views.add(name);
                        }
                        // A plain view has the past of its tables.
                        notePast(
                                schema.sql(name),
                                row.getInt(3) != 0 || row.getString(2).equals("VIEW"));
                        return name;
                    }));
        }
        return views;
    }

    /** Only a query within the query can read another table, and a sweep should not pay for a plan of each. */
    @Override
    public List<Unseen> unseenBy(Session session, String select) {
        // A filter comes wrapped in a SELECT of ours.
        int own = select.endsWith("\n)) t") ? 2 : 1;
        return SELECT.matcher(select).results().count() > own ? PoliciesOfSql.hiddenFrom(session, select) : List.of();
    }

    void notePast(String table, boolean keepsIt) {
        if (keepsIt) {
            withoutPast.remove(table);
        } else {
            withoutPast.add(table);
        }
    }

    /** A load has described its table when it began. */
    boolean hasRowPolicy(Session session, TableReference table) {
        String name = session.dialect().nameOf(table);
        if (!underRowPolicy.containsKey(name)) {
            session.describe(table);
        }
        return underRowPolicy.getOrDefault(name, false);
    }

    boolean keepsNoPast(Relation relation) {
        return withoutPast.contains(relation.from());
    }

    @Override
    public List<Column> describeQuery(Session session, String select) {
        return session.columnsOf("SELECT * FROM (" + select + "\n) t LIMIT 0", (result, meta, i) -> {
            String type = meta.getColumnTypeName(i).replaceFirst("^TIMESTAMP(?=[NLT])", "TIMESTAMP_");
            int size = meta.getPrecision(i) > 0 ? meta.getPrecision(i) : -1;
            return new Column(
                    meta.getColumnLabel(i), SnowflakeTypes.of(type, size, meta.getScale(i), meta.getScale(i)), true);
        });
    }
}

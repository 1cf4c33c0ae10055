package dev.loadproof.warehouse.snowflake;

import static java.util.Objects.requireNonNull;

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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class SnowflakeCatalog implements Catalog {
    private static final int TABLES_PER_STATEMENT = 1000;
    private static final Pattern SELECT = Pattern.compile("(?i)\\bSELECT\\b");
    /** By their SQL names: the tables that keep no history. */
    private final Set<String> withoutPast = ConcurrentHashMap.newKeySet();

    @Override
    public Listing list(Session session, @Nullable String database) {
        return TableList.of(session, database);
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
        Map<String, List<Column>> columns = SchemaColumns.of(session, schema, names);
        names.stream().filter(name -> !columns.containsKey(name)).findFirst().ifPresent(name -> {
            throw LoadproofException.notFound(
                    schema.sql(name) + " does not exist, or the role may not see it. Check the name and the grants.");
        });
        Set<String> views = viewsAmong(session, schema, names);
        List<String> tables =
                names.stream().filter(name -> !views.contains(name)).toList();
        Map<String, List<String>> keys = SchemaColumns.primaryKeys(session, schema, tables);
        Policies policies = new Policies(
                session, names.stream().map(name -> new Place(schema, name)).toList());
        columns.forEach((name, listed) -> {
            Place place = new Place(schema, name);
            boolean mayHaveParameters = policies.definitionOf(place)
                            .filter(Definition::hasTypeParameters)
                            .isPresent()
                    || listed.stream().anyMatch(column -> SnowflakeTypes.lacksParameters(column.type()));
            List<Column> own = mayHaveParameters ? SchemaColumns.withParameters(session, place.sql(), listed) : listed;
            List<String> key = keys.getOrDefault(name, List.of());
            Relation.Origin origin = views.contains(name) ? Relation.Origin.TYPED : Relation.Origin.TABLE;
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
                        return (row.getInt(3) == 0 && !row.getString(2).equals("VIEW"))
                                ? withoutPast.add(schema.sql(name))
                                : withoutPast.remove(schema.sql(name));
                    }));
        }
        return views;
    }

    /** Only a query within the query can read another table, and a sweep should not pay for a plan of each. */
    @Override
    public List<Unseen> unseenBy(Session session, String select) {
        // A filter comes wrapped in a SELECT of ours.
        int own = select.endsWith("\n)) t") ? 2 : 1;
        return SELECT.matcher(select).results().count() > own ? Policies.hiddenFrom(session, select) : List.of();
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

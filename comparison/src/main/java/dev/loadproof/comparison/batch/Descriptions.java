package dev.loadproof.comparison.batch;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.Query;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns of many tables, read together. A table that cannot be described fails alone, when it is asked for. A table
 * may change afterwards, so there are two ways to find out whether its description still holds.
 */
public final class Descriptions {
    private record Place(Warehouse warehouse, TableReference table) {}

    /** Stands in a row's first column, in place of a side's number, for a table that has changed. */
    private static final int CHANGED = -1;

    private final Warehouses warehouses;

    private final Map<Place, Relation> described = new HashMap<>();
    private final Map<Place, LoadproofException> failures = new HashMap<>();

    public Descriptions(List<ComparisonSpec> specs, Warehouses warehouses) {
        this.warehouses = warehouses;
        specs.stream()
                .flatMap(this::placesOf)
                .distinct()
                .collect(Collectors.groupingBy(Place::warehouse, Collectors.mapping(Place::table, Collectors.toList())))
                .forEach((warehouse, tables) -> Batches.isolating(
                        tables,
                        some -> {
                            List<Relation> relations = warehouse.describe(some);
                            IntStream.range(0, some.size())
                                    .forEach(i -> described.put(new Place(warehouse, some.get(i)), relations.get(i)));
                        },
                        (table, failure) -> failures.put(new Place(warehouse, table), failure)));
    }

    public Relation of(Warehouse warehouse, TableReference table) {
        Relation relation = described.get(new Place(warehouse, table));
        if (relation == null) {
            throw requireNonNull(failures.get(new Place(warehouse, table)));
        }
        return relation;
    }

    /** Whether {@link #read} would notice any change to the spec's tables. */
    public boolean isProvable(ComparisonSpec spec) {
        return placesOf(spec).allMatch(this::hasVersion);
    }

    /**
     * Ends the transactions with queries that each give a side's number, a count and a text. The same statements check
     * the descriptions of these specs' tables.
     *
     * @return whether a table of a spec has changed, so that its rows must not be believed
     */
    public Predicate<ComparisonSpec> read(
            ReadTransactions reads, List<ComparisonSpec> specs, List<Query> queries, Session.RowHandler handler) {
        List<Place> checked =
                specs.stream().flatMap(this::placesOf).filter(this::hasVersion).toList();
        List<Query> all = new ArrayList<>(queries);
        IntStream.range(0, checked.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> checked.get(i).warehouse))
                .forEach((warehouse, numbers) -> all.add(proof(warehouse, numbers, checked)));
        Set<Place> changed = ConcurrentHashMap.newKeySet();
        reads.endWith(all, row -> {
            if (row.getInt(1) == CHANGED) {
                changed.add(checked.get((int) row.getLong(2)));
            } else {
                handler.accept(row);
            }
        });
        return spec -> placesOf(spec).anyMatch(changed::contains);
    }

    private Query proof(Warehouse warehouse, List<Integer> numbers, List<Place> checked) {
        StringJoiner tables = new StringJoiner(", ");
        for (int number : numbers) {
            Relation table = requireNonNull(described.get(checked.get(number)));
            tables.add("(" + number + ", " + warehouse.dialect().literal(table.from()) + ", "
                    + warehouse.dialect().literal(requireNonNull(table.version())) + ")");
        }
        String current = warehouse.engine().catalog().versionSql().orElseThrow().apply("described.name");
        return new Query(
                warehouse,
                "SELECT " + CHANGED + ", number, NULL FROM (VALUES " + tables
                        + ") AS described (number, name, version) WHERE "
                        + warehouse.dialect().values().different("version", current));
    }

    /** Reads the catalog again, and tells for each of these specs whether it now says something else. */
    public Predicate<ComparisonSpec> outdatedAmong(List<ComparisonSpec> specs) {
        Descriptions now = new Descriptions(specs, warehouses);
        return spec ->
                placesOf(spec).anyMatch(place -> !Objects.equals(described.get(place), now.described.get(place)));
    }

    private Stream<Place> placesOf(ComparisonSpec spec) {
        List<Place> places = new ArrayList<>();
        try {
            spec.tables()
                    .forEach(table -> places.add(new Place(warehouses.get(table.connection(), spec.role()), table)));
        } catch (LoadproofException unknownConnection) {
            // Preparing the comparison meets it again, and reports it.
        }
        return places.stream();
    }

    private boolean hasVersion(Place place) {
        Relation relation = described.get(place);
        return relation != null && relation.version() != null;
    }
}

package dev.loadproof.comparison.fingerprint;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The columns of many tables, read together. A table that cannot be described fails alone, when it is asked for. */
final class Descriptions {
    private record Place(Warehouse warehouse, TableReference table) {}

    private final Map<Place, Relation> described = new HashMap<>();
    private final Map<Place, LoadproofException> failures = new HashMap<>();

    Descriptions(List<ComparisonSpec> specs, Warehouses warehouses) {
        Map<Warehouse, Set<TableReference>> wanted = new HashMap<>();
        for (ComparisonSpec spec : specs) {
            try {
                spec.tables()
                        .forEach(table -> wanted.computeIfAbsent(
                                        warehouses.get(table.connection(), spec.role()), first -> new LinkedHashSet<>())
                                .add(table));
            } catch (LoadproofException unknownConnection) {
                // Preparing the comparison meets it again, and reports it.
            }
        }
        wanted.forEach((warehouse, tables) -> Batches.isolating(
                List.copyOf(tables),
                some -> {
                    List<Relation> relations = warehouse.describe(some);
                    IntStream.range(0, some.size())
                            .forEach(i -> described.put(new Place(warehouse, some.get(i)), relations.get(i)));
                },
                (table, failure) -> failures.put(new Place(warehouse, table), failure)));
    }

    Relation of(Warehouse warehouse, TableReference table) {
        Relation relation = described.get(new Place(warehouse, table));
        if (relation == null) {
            throw requireNonNull(failures.get(new Place(warehouse, table)));
        }
        return relation;
    }
}

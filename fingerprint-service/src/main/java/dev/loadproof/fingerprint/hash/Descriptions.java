package dev.loadproof.fingerprint.hash;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.TableReference;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Warehouses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns of many tables, read together. A table that cannot be described fails alone, when it is asked for. */
final class Descriptions {
    private final Map<TableReference, Relation> described = new HashMap<>();
    private final Map<TableReference, LoadproofException> failures = new HashMap<>();

    Descriptions(List<TableReference> tables, Warehouses warehouses) {
        tables.stream()
                .distinct()
                .collect(Collectors.groupingBy(TableReference::connection))
                .forEach((connection, ofConnection) -> Batches.isolating(
                        ofConnection,
                        some -> {
                            List<Relation> relations =
                                    warehouses.get(connection).describe(some);
                            IntStream.range(0, some.size()).forEach(i -> described.put(some.get(i), relations.get(i)));
                        },
                        failures::put));
    }

    Relation of(TableReference table) {
        Relation relation = described.get(table);
        if (relation == null) {
            throw requireNonNull(failures.get(table));
        }
        return relation;
    }
}

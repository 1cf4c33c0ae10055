package dev.loadproof.comparison.batch;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Pace;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the pace of work from what has been measured of its warehouses. It asks them nothing. */
public record Paces(Warehouses warehouses, FingerprintSettings settings) {
    public Pace of(ComparisonSpec spec) {
        return of(List.of(spec));
    }

    public Pace of(List<ComparisonSpec> specs) {
        List<Engine> engines = specs.stream()
                .flatMap(spec -> spec.tables().stream())
                .map(TableReference::connection)
                .distinct()
                .flatMap(this::engineOf)
                .toList();
        return settings.paceAt(
                engines.stream()
                        .map(Engine::roundTrip)
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO),
                engines.stream().mapToInt(Engine::maxConnections).min().orElse(0),
                engines.stream()
                        .allMatch(engine -> engine.catalog().versionSql().isPresent()));
    }

    private Stream<Engine> engineOf(String connection) {
        try {
            return Stream.of(warehouses.get(connection).engine());
        } catch (LoadproofException unknownConnection) {
            // Preparing the comparison meets it again, and reports it.
            return Stream.empty();
        }
    }
}

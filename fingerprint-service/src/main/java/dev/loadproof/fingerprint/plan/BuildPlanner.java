package dev.loadproof.fingerprint.plan;

import static java.util.Objects.requireNonNull;

import dev.loadproof.comparison.ClaimedKeys;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.model.Ids;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.warehouse.Warehouses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans one run over tables that another tool has built and paired, each with its version in production. */
public record BuildPlanner(Config config, Warehouses warehouses) {
    /**
     * A table that was built, and its source in production.
     *
     * @param keys what the tool claims, the likeliest first
     * @param failure why the target is not what the tool was to build
     */
    public record Built(
            TableReference source,
            TableReference target,
            TableOptions options,
            List<List<String>> keys,
            @Nullable String failure) {}

    /** The tables share the requested options as those of a sweep do: a rule need not apply to each. */
    public Plan plan(List<Built> tables, TableOptions requested) {
        Plan plan = new Plan(
                PlanRequest.first(Ids.random(), new Origin.Asked(null, "production", "this build", Map.of(), null)));
        Catalogs catalogs = new Catalogs(warehouses);
        Privacy privacy = new Privacy(config, catalogs::possiblyStrayEntriesOf);
        Map<Reference, Built> byTarget = new LinkedHashMap<>();
        for (Built table : tables) {
            plan.attempt(plan.ref(null, table.source, table.target), () -> {
                if (table.failure != null) {
                    throw LoadproofException.invalid(table.failure);
                }
                TableReference target =
                        catalogs.of(table.target).require(table.target).table();
                requireTwoTables(catalogs.of(table.source).require(table.source).table(), target);
                new PairPlanner(
                                pairOf(table, table.options, requested),
                                catalogs,
                                RequestLimits.NONE,
                                privacy,
                                new Tracking(config),
                                plan)
                        .planAll();
                byTarget.put(target, table);
            });
        }
        byTarget.values().stream()
                .findFirst()
                .ifPresent(any -> new SettingsAudit(
                                pairOf(any, TableOptions.NONE, requested),
                                config.topLevelOptions(),
                                catalogs,
                                warehouses,
                                plan)
                        .run());
        for (ScanRequest scan : plan.scans()) {
            List<List<String>> keys = requireNonNull(byTarget.get(scan.spec().target())).keys;
            plan.attempt(
                    scan.ref(),
                    () -> plan.compare(
                            scan.ref(),
                            ClaimedKeys.withFirstThatHolds(scan.spec(), keys, warehouses),
                            scan.estimatedRows()));
        }
        return plan;
    }

    private Pair pairOf(Built table, TableOptions own, TableOptions requested) {
        return Pair.unnamed(table.source, table.target, config.topLevelOptions().then(own))
                .requesting(requested);
    }

    /** A table would always match itself. */
    private void requireTwoTables(TableReference source, TableReference target) {
        Database one = config.connection(source.connection());
        Database other = config.connection(target.connection());
        boolean isOneDatabase = one.url().equals(other.url()) && one.settings().equals(other.settings());
        if (isOneDatabase
                && source.equals(new TableReference(
                        source.connection(), target.database(), target.schema(), target.table(), false))) {
            throw LoadproofException.invalid(
                    target
                            + " is production's own table, so there is nothing to compare it with. Build into another schema, and give --state the manifest of production.");
        }
    }
}

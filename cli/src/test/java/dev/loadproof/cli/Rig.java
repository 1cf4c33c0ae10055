package dev.loadproof.cli;

import dev.loadproof.comparison.diff.Explainer;
import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.run.Origin;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Results;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** Runs a configured pair through the planner and the other stages. */
final class Rig {
    final List<Object> events = Collections.synchronizedList(new ArrayList<>());

    private final List<Database> databases;

    Rig(Map<String, String> urls) {
        databases = urls.entrySet().stream()
                .map(url -> new Database(url.getKey(), url.getValue(), null, null))
                .toList();
    }
    /** The options are YAML, as under a table in loadproof.yml. */
    Result compare(String source, String target, String options) {
        Map<String, Object> table = new Yaml().load(options.isEmpty() ? "{}" : options);
        return run(Map.of(
                        "source", source, "target", target, "tables", Map.of(source.replaceFirst(".*[:.]", ""), table)))
                .get(0);
    }

    List<Result> run(Map<String, ?> pair) {
        Config config =
                new Config(Setting.of("loadproof.yml", "the file", Map.of("pairs", Map.of("pair", pair))), databases);
        events.clear();
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            Plan plan = new Planner(config, warehouses, RequestLimits.NONE)
                    .plan("run", new Origin.Asked("pair", null, null, Map.of(), null));
            events.addAll(plan.ended());
            new Fingerprinter(warehouses, config.fingerprint()).fingerprint(plan.scans(), ref -> false, events::addAll);

            new Explainer(warehouses, new FingerprintSettings(25, 2, Duration.ZERO), null)
                    .explain(all(SuspectedMismatch.class), ref -> false, events::addAll);
        }
        return all(Outcome.class).stream()
                .map(Results::of)
                .sorted(Result.BY_NAME)
                .toList();
    }

    <T> List<T> all(Class<T> type) {
        return List.copyOf(events).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }
}

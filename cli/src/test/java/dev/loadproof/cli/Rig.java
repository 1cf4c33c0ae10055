package dev.loadproof.cli;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.diff.Explainer;
import dev.loadproof.fingerprint.hash.Fingerprinter;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.reference.Database;
import dev.loadproof.report.RunRequests;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.RunCollector;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.yaml.snakeyaml.Yaml;

/** Runs the stages over some databases, and keeps their events. */
final class Rig {
    final List<SpecificRecord> events = Collections.synchronizedList(new ArrayList<>());
    Runnable beforeTheDiff = () -> {};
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
        RunCollector collector = new RunCollector();
        events.clear();
        EventSink sink = sent -> {
            events.addAll(sent);
            sent.forEach(collector::accept);
        };
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            new Planner(config, warehouses, RequestLimits.NONE)
                    .planRun(RunRequests.read("{\"pair\": \"pair\"}", config, RequestLimits.NONE), sink);
            new Fingerprinter(warehouses, config.fingerprint())
                    .fingerprint(all(ComparisonRequested.class), subject -> false, sink);
            beforeTheDiff.run();
            new Explainer(warehouses, 2).explain(all(TableMismatched.class), subject -> false, sink);
        }
        return collector.run().results();
    }

    <T> List<T> all(Class<T> type) {
        return List.copyOf(events).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    boolean neededTheDiff(Result result) {
        return all(TableMismatched.class).stream()
                .anyMatch(mismatch -> mismatch.getComparisonId().equals(result.comparisonId()));
    }
}

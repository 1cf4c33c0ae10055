package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.comparison.diff.Explainer;
import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.config.Names;
import dev.loadproof.files.FileSet;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Ids;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.yaml.snakeyaml.Yaml;

/** Takes pairs of tables through the fingerprint and the diff. Options are YAML, as under a table in loadproof.yml. */
final class Rig {
    static final int AT_ONCE = 3;

    private static final String RUN = Ids.random();

    Runnable beforeTheDiff = () -> {};
    private final List<Database> databases;

    Rig(Map<String, String> urls) {
        databases = urls.entrySet().stream()
                .map(url -> new Database(url.getKey(), url.getValue(), null, null))
                .toList();
    }

    Compared compare(String source, String target, String options) {
        try (Warehouses warehouses = Warehouses.forLoading(databases)) {
            Listing.Entry table = entryOf(source, warehouses);
            Listing.Entry other = entryOf(target, warehouses);
            return run(
                            List.of(request(
                                    resolved(source, table),
                                    resolved(target, other),
                                    rowsOf(table) + rowsOf(other),
                                    options)),
                            warehouses)
                    .get(0);
        }
    }

    /** Compares each table of a pattern with its namesake in another, all in one run. */
    List<Compared> sweep(String sources, String targets, UnaryOperator<String> optionsOfTable) {
        TableReference source = TableReference.parse(sources);
        TableReference target = TableReference.parse(targets);
        try (Warehouses warehouses = Warehouses.forLoading(databases)) {
            Listing listing = warehouses.get(target.connection()).list(null);
            List<ScanRequest> requests = new ArrayList<>();
            for (Listing.Entry table :
                    warehouses.get(source.connection()).list(null).requireMatching(source)) {
                String name = table.table().table();
                Listing.Entry other = listing.require(target.sibling(name));
                requests.add(request(
                        table.table(),
                        other.table(),
                        rowsOf(table) + rowsOf(other),
                        optionsOfTable.apply(Names.fold(name))));
            }
            return run(requests, warehouses);
        }
    }

    /** Null for files. */
    private static Listing.Entry entryOf(String side, Warehouses warehouses) {
        return Reference.parse(side) instanceof TableReference table
                ? warehouses.get(table.connection()).list(null).require(table)
                : null;
    }

    private static Reference resolved(String side, Listing.Entry entry) {
        return entry != null ? entry.table() : FileSet.resolve(new FileReference(List.of(side)), FileRoots.ANYWHERE);
    }

    private static long rowsOf(Listing.Entry entry) {
        return entry == null ? 0 : entry.estimatedRows();
    }

    private static ScanRequest request(Reference source, Reference target, long rows, String options) {
        Map<String, Object> written = new Yaml().load(options.isEmpty() ? "{}" : options);
        return new ScanRequest(
                new ComparisonRef(Ids.random(), RUN, null, source.toString(), target.toString(), null, null, 1),
                ComparisonSpec.of(source, target, TableOptions.of(written).asOwn()),
                rows);
    }

    private List<Compared> run(List<ScanRequest> requests, Warehouses warehouses) {
        Map<ComparisonRef, SuspectedMismatch> suspicions = new ConcurrentHashMap<>();
        List<Compared> results = new CopyOnWriteArrayList<>();
        Consumer<StageResult> keep = result -> {
            if (result instanceof Outcome outcome) {
                results.add(new Compared(outcome, suspicions.get(outcome.ref())));
            } else {
                suspicions.put(result.ref(), (SuspectedMismatch) result);
            }
        };
        new Fingerprinter(warehouses, new FingerprintSettings(25, AT_ONCE, Duration.ZERO))
                .fingerprint(requests, ref -> false, batch -> batch.forEach(keep));
        beforeTheDiff.run();
        new Explainer(warehouses, new FingerprintSettings(25, 2, Duration.ZERO), null)
                .explain(List.copyOf(suspicions.values()), ref -> false, batch -> batch.forEach(keep));
        assertThat(results).hasSameSizeAs(requests);
        return results;
    }
}

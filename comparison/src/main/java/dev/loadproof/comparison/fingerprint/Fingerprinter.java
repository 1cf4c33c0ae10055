package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Workers;
import dev.loadproof.comparison.batch.Batches;
import dev.loadproof.comparison.batch.Paces;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Pace;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The stage that compares columns, row counts and hashes, many pairs to a statement and a few statements at once. */
public record Fingerprinter(Warehouses warehouses, FingerprintSettings settings) {
    /** Gives exactly one result for each request, batch by batch. The sink is called from several threads. */
    public void fingerprint(
            List<ScanRequest> requests, Predicate<ComparisonRef> stopped, Consumer<List<StageResult>> sink) {
        Map<ComparisonSpec, ScanGroup> bySpec = new LinkedHashMap<>();
        for (ScanRequest request : requests) {
            bySpec.computeIfAbsent(
                            request.spec(), spec -> new ScanGroup(new ArrayList<>(), spec, request.estimatedRows()))
                    .askers()
                    .add(request.ref());
        }
        Pace pace = new Paces(warehouses, settings).of(List.copyOf(bySpec.keySet()));
        Workers.forEach(
                Batches.of(List.copyOf(bySpec.values()), ScanGroup::estimatedRows, pace),
                pace.atOnce(),
                batch -> sink.accept(new BatchScan(this, stopped).resultsOf(batch)));
    }
}

package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.comparison.Workers;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The stage that compares columns, row counts and hashes, many pairs to a statement and a few statements at once. */
public final class Fingerprinter {
    private final Warehouses warehouses;
    private final FingerprintSettings settings;

    public Fingerprinter(Warehouses warehouses, FingerprintSettings settings) {
        this.warehouses = warehouses;
        this.settings = settings;
    }
    /** Sends exactly one outcome or mismatch for each request, batch by batch. The sink is called from several threads. */
    public void fingerprint(List<ComparisonRequested> events, Predicate<ComparisonRef> stopped, EventSink sink) {
        Map<String, Request> bySpec = new LinkedHashMap<>();
        for (ComparisonRequested event : events) {
            try {
                bySpec.computeIfAbsent(
                                event.getTask(),
                                spec -> new Request(
                                        new ArrayList<>(), ComparisonSpec.fromJson(spec), event.getEstimatedRows()))
                        .askers()
                        .add(ComparisonRef.of(event));
            } catch (LoadproofException e) {
                sink.send(ComparisonRef.of(event).failed(Verdict.ERROR, e.message()));
            }
        }
        Workers.forEach(
                Batches.of(List.copyOf(bySpec.values()), Request::estimatedRows, settings),
                settings.concurrentStatements(),
                batch -> sink.send(new BatchScan(warehouses, stopped).outcomesOf(batch)));
    }
}

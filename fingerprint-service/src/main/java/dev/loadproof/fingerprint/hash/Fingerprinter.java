package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.comparison.Task;
import dev.loadproof.comparison.Workers;
import dev.loadproof.config.FingerprintSettings;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;

/** The stage that compares columns, row counts and hashes, many pairs to a statement and a few statements at once. */
public final class Fingerprinter {
    private record Request(Subject subject, Task task, long estimatedRows) {}

    private final Warehouses warehouses;
    private final FingerprintSettings settings;

    public Fingerprinter(Warehouses warehouses, FingerprintSettings settings) {
        this.warehouses = warehouses;
        this.settings = settings;
    }

    /** Sends exactly one event for each request, batch by batch. The sink is called from several threads. */
    public void fingerprint(List<ComparisonRequested> events, Predicate<Subject> stopped, EventSink sink) {
        fingerprint(events, sink);
    }

    public void fingerprint(List<ComparisonRequested> events, EventSink sink) {
        List<Request> requests = new ArrayList<>();
        for (ComparisonRequested event : events) {
            try {
                requests.add(new Request(Subject.of(event), Task.fromJson(event.getTask()), event.getEstimatedRows()));
            } catch (LoadproofException e) {
                sink.send(Subject.of(event).failed(Verdict.ERROR, e.message()));
            }
        }
        Workers.forEach(
                Batches.of(requests, Request::estimatedRows, settings),
                settings.concurrentStatements(),
                batch -> sink.send(outcomesOf(batch)));
    }

    private List<SpecificRecord> outcomesOf(List<Request> batch) {
        Descriptions tables = new Descriptions(
                batch.stream()
                        .flatMap(request -> request.task.tables().stream())
                        .toList(),
                warehouses);
        List<SpecificRecord> outcomes = new ArrayList<>();
        List<Job> together = new ArrayList<>();
        for (Request request : batch) {
            try (Snapshot snapshot = new Snapshot()) {
                Job job = new Job(request.subject, Comparison.prepare(request.task, warehouses, tables::of));
                if (request.task.load() == null) {
                    together.add(job);
                } else {
                    outcomes.add(LoadScan.of(job, snapshot));
                }
            } catch (RuntimeException e) {
                outcomes.add(request.subject.failed(
                        Verdict.ERROR, LoadproofException.from(e).message()));
            }
        }
        Batches.isolating(
                together,
                jobs -> outcomes.addAll(scan(jobs)),
                (job, failure) -> outcomes.add(job.subject().failed(Verdict.ERROR, failure.message())));
        return outcomes;
    }

    private static List<SpecificRecord> scan(List<Job> jobs) {
        try (Snapshot snapshot = new Snapshot()) {
            return Scans.ofWholeTables(jobs, snapshot);
        }
    }
}

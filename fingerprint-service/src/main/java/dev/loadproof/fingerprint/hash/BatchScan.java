package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.comparison.Fingerprint;
import dev.loadproof.comparison.Fingerprints;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.TimeTravel;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;

/** Fingerprints one batch of requests. Plain ones share a statement; one that fails costs only its own result. */
final class BatchScan {
    private final Warehouses warehouses;
    private final Predicate<ComparisonRef> stopped;
    private final Map<Warehouse, Instant> clocks = new HashMap<>();
    private final List<SpecificRecord> outcomes = new ArrayList<>();

    BatchScan(Warehouses warehouses, Predicate<ComparisonRef> stopped) {
        this.warehouses = warehouses;
        this.stopped = stopped;
    }

    List<SpecificRecord> outcomesOf(List<Request> batch) {
        Descriptions tables = new Descriptions(
                batch.stream()
                        .filter(request ->
                                !request.isStopped(stopped) && request.spec().absent() == null)
                        .map(Request::spec)
                        .toList(),
                warehouses);
        List<Job> plain = new ArrayList<>();
        try {
            for (Request request : batch) {
                prepare(request, tables, plain);
            }
            plain.stream()
                    .collect(Collectors.groupingBy(job -> job.comparison().option(TableOption.TIME_LIMIT)))
                    .values()
                    .forEach(jobs -> Batches.isolating(
                            jobs, this::scanTogether, (job, failure) -> fail(job.request(), failure)));
        } finally {
            plain.forEach(job -> job.comparison().close());
        }
        return outcomes;
    }

    private void prepare(Request asked, Descriptions tables, List<Job> plain) {
        Request request = asked;
        try {
            contextOf(List.of(asked)).check();
            if (asked.spec().absent() != null) {
                TableMismatched alone = asked.subject().newOutcome(TableMismatched::new, Instant.now());
                alone.setTask(asked.spec().toJson());
                outcomes.addAll(asked.toAll(List.of(alone)));
                return;
            }
            request = asked.with(pinned(asked.spec()));
            PreparedComparison comparison = PreparedComparison.prepare(request.spec(), warehouses, tables::of);
            Job job = new Job(request, comparison);
            if (job.isPlain()) {
                plain.add(job);
                return;
            }
            try (comparison;
                    ReadTransactions reads = new ReadTransactions(contextOf(List.of(request)), comparison.sides())) {
                if (request.spec().load() != null) {
                    outcomes.addAll(request.toAll(List.of(LoadScan.of(job, reads, warehouses.scratch()))));
                    return;
                }
                Optional<List<SpecificRecord>> events = SoloScan.of(job, reads);
                if (events.isPresent()) {
                    outcomes.addAll(request.toAll(events.get()));
                    return;
                }
            }
            outcomesOf(List.of(request.with(request.spec().limitedTo(null))));
        } catch (RuntimeException e) {
            fail(request, LoadproofException.from(e));
        }
    }
    /** The diff must see what the fingerprint saw, so where the engine keeps the past, now becomes a fixed point. */
    private ComparisonSpec pinned(ComparisonSpec spec) {
        ComparisonSpec pinned = spec;
        for (Role role : Role.values()) {
            if (spec.side(role) instanceof TableReference table
                    && spec.pins().of(role).isEmpty()
                    && !spec.pins().lost()
                    && spec.options().get(TableOption.RECHECK).isEmpty()) {
                Warehouse warehouse = spec.warehouseOf(table, warehouses);
                Optional<TimeTravel> travel = warehouse.dialect().timeTravel();
                if (travel.isPresent()) {
                    pinned = pinned.pinned(role, Pin.at(clocks.computeIfAbsent(warehouse, first -> {
                        try (Session session = warehouse.read()) {
                            return travel.get().now(session);
                        }
                    })));
                }
            }
        }
        return pinned;
    }

    private QueryContext contextOf(List<Request> requests) {
        return new QueryContext(
                requests.get(0).subject().runId(),
                requests.get(0).spec().options().get(TableOption.TIME_LIMIT),
                () -> requests.stream().anyMatch(request -> request.isStopped(stopped)));
    }

    private void scanTogether(List<Job> jobs) {
        List<Side> sides =
                jobs.stream().flatMap(job -> job.comparison().sides().stream()).toList();
        try (ReadTransactions reads =
                new ReadTransactions(contextOf(jobs.stream().map(Job::request).toList()), sides)) {
            List<Fingerprint> found =
                    Fingerprints.of(jobs.stream().map(Job::comparison).toList(), reads);
            outcomes.addAll(IntStream.range(0, jobs.size())
                    .boxed()
                    .flatMap(i -> jobs
                            .get(i)
                            .request()
                            .toAll(List.of(jobs.get(i)
                                    .judged(
                                            reads,
                                            found.get(2 * i).rows(),
                                            found.get(2 * i + 1).rows(),
                                            found.get(2 * i).equals(found.get(2 * i + 1)))))
                            .stream())
                    .toList());
        }
    }

    private void fail(Request request, LoadproofException failure) {
        if (request.spec().hasLostItsPins(failure, warehouses)) {
            outcomesOf(List.of(request.with(request.spec().unpinned())));
        } else {
            request.askers()
                    .forEach(asker ->
                            outcomes.add(asker.brokenOff(stopped.test(asker), failure.message(), failure.isOutage())));
        }
    }
}

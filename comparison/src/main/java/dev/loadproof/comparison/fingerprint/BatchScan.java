package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Fingerprint;
import dev.loadproof.comparison.Fingerprints;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.failure.Failures;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.reference.TableReference;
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

/** Fingerprints one batch of requests. Plain ones share a statement; one that fails costs only its own result. */
final class BatchScan {
    private final Warehouses warehouses;
    private final Predicate<ComparisonRef> stopped;
    private final Map<Warehouse, Instant> clocks = new HashMap<>();
    private final List<StageResult> results = new ArrayList<>();

    BatchScan(Warehouses warehouses, Predicate<ComparisonRef> stopped) {
        this.warehouses = warehouses;
        this.stopped = stopped;
    }

    List<StageResult> resultsOf(List<ScanGroup> batch) {
        Descriptions tables = new Descriptions(
                batch.stream()
                        .filter(request ->
                                !request.isStopped(stopped) && request.spec().absent() == null)
                        .map(ScanGroup::spec)
                        .toList(),
                warehouses);
        List<Scan> plain = new ArrayList<>();
        try {
            for (ScanGroup request : batch) {
                prepare(request, tables, plain);
            }
            plain.stream()
                    .collect(Collectors.groupingBy(scan -> scan.comparison().option(TableOption.TIME_LIMIT)))
                    .values()
                    .forEach(scans -> Batches.isolating(
                            scans, this::scanTogether, (scan, failure) -> fail(scan.request(), failure)));
        } finally {
            plain.forEach(scan -> scan.comparison().close());
        }
        return results;
    }

    private void prepare(ScanGroup asked, Descriptions tables, List<Scan> plain) {
        ScanGroup request = asked;
        try {
            contextOf(List.of(asked)).check();
            if (asked.spec().absent() != null) {
                results.addAll(asked.toAll(new SuspectedMismatch(
                        asked.ref(), Instant.now(), Details.NONE, asked.spec(), false, null, null, null)));
                return;
            }
            request = asked.with(pinned(asked.spec()));
            PreparedComparison comparison = PreparedComparison.prepare(request.spec(), warehouses, tables::of);
            Scan scan = new Scan(request, comparison);
            if (scan.isPlain()) {
                plain.add(scan);
                return;
            }
            try (comparison;
                    ReadTransactions reads = new ReadTransactions(contextOf(List.of(request)), comparison.sides())) {
                Optional<StageResult> result = request.spec().load() != null
                        ? Optional.of(LoadScan.of(scan, reads, warehouses.scratch()))
                        : SoloScan.of(scan, reads);
                if (result.isPresent()) {
                    results.addAll(request.toAll(result.get()));
                    return;
                }
            }
            resultsOf(List.of(request.with(request.spec().limitedTo(null))));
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
                Warehouse warehouse = warehouses.get(table.connection(), spec.role());
                Optional<TimeTravel> travel = warehouse.engine().timeTravel();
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

    private QueryContext contextOf(List<ScanGroup> requests) {
        return new QueryContext(
                requests.get(0).ref().runId(),
                requests.get(0).spec().options().get(TableOption.TIME_LIMIT),
                () -> requests.stream().anyMatch(request -> request.isStopped(stopped)));
    }

    private void scanTogether(List<Scan> scans) {
        List<Side> sides = scans.stream()
                .flatMap(scan -> scan.comparison().sides().stream())
                .toList();
        try (ReadTransactions reads =
                new ReadTransactions(contextOf(scans.stream().map(Scan::request).toList()), sides)) {
            List<Fingerprint> found =
                    Fingerprints.of(scans.stream().map(Scan::comparison).toList(), reads);
            List<StageResult> scanned = new ArrayList<>();
            for (int i = 0; i < scans.size(); i++) {
                Fingerprint source = found.get(2 * i);
                Fingerprint target = found.get(2 * i + 1);
                Scan scan = scans.get(i);
                scanned.addAll(scan.request()
                        .toAll(scan.ofWholeTable(
                                reads, source.rows(), target.rows(), source.equals(target), CellValues.NONE, null)));
            }
            // All or none, since a failure has the batch scanned again in halves.
            results.addAll(scanned);
        }
    }

    private void fail(ScanGroup request, LoadproofException failure) {
        Failures failures = new Failures(warehouses);
        if (failures.lostThePins(request.spec(), failure)) {
            resultsOf(List.of(request.with(request.spec().withLooserPins())));
        } else {
            Outcome failed = failures.outcomeOf(request.ref(), request.spec(), failure);
            request.askers()
                    .forEach(
                            asker -> results.add(stopped.test(asker) ? Outcome.cancelled(asker) : failed.about(asker)));
        }
    }
}

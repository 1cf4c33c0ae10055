package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Fingerprint;
import dev.loadproof.comparison.Fingerprints;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.batch.Batches;
import dev.loadproof.comparison.batch.Descriptions;
import dev.loadproof.comparison.failure.Failures;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pace;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Fingerprints one batch of requests, from one reading of the catalog. Plain ones share statements; one that fails costs
 * only its own result. A request whose table has changed since that reading is taken from the start.
 */
final class BatchScan {
    private static final int MOST_READINGS = 3;

    private final Warehouses warehouses;
    private final int pairsPerStatement;
    private final Predicate<ComparisonRef> stopped;
    private final Map<Warehouse, Instant> clocks = new HashMap<>();
    private final List<StageResult> results = new ArrayList<>();
    private final List<ScanGroup> again = new ArrayList<>();
    private final Map<ComparisonRef, Integer> outdatedReadings = new HashMap<>();
    /** Results that stand only if the catalog still says the same afterwards. */
    private final Map<ScanGroup, List<StageResult>> unconfirmed = new LinkedHashMap<>();
    /** Whether no rows have been read since the catalog was. */
    private boolean isFresh;

    BatchScan(Fingerprinter stage, Predicate<ComparisonRef> stopped) {
        this.warehouses = stage.warehouses();
        this.pairsPerStatement = stage.settings().pairsPerStatement();
        this.stopped = stopped;
    }

    List<StageResult> resultsOf(List<ScanGroup> batch) {
        again.addAll(batch);
        while (!again.isEmpty()) {
            List<ScanGroup> requests = List.copyOf(again);
            again.clear();
            scan(requests);
        }
        return results;
    }

    private void scan(List<ScanGroup> requests) {
        Descriptions tables = new Descriptions(
                requests.stream()
                        .filter(request ->
                                !request.isStopped(stopped) && request.spec().absent() == null)
                        .map(ScanGroup::spec)
                        .toList(),
                warehouses);
        isFresh = true;
        List<Scan> plain = new ArrayList<>();
        try {
            requests.forEach(request -> prepare(request, tables, plain));
            for (List<Scan> alike : plain.stream()
                    .collect(Collectors.groupingBy(scan -> scan.comparison().option(TableOption.TIME_LIMIT)))
                    .values()) {
                for (List<Scan> statement :
                        Batches.of(alike, scan -> scan.request().estimatedRows(), new Pace(1, pairsPerStatement))) {
                    Batches.isolating(
                            statement,
                            scans -> scanTogether(scans, tables),
                            (scan, failure) -> fail(scan.request(), failure, requests.size() > 1));
                }
            }
        } finally {
            plain.forEach(scan -> scan.comparison().close());
        }
        Predicate<ComparisonSpec> outdated = tables.outdatedAmong(
                unconfirmed.keySet().stream().map(ScanGroup::spec).toList());
        unconfirmed.forEach((request, own) -> {
            if (outdated.test(request.spec())) {
                describeAgain(request);
            } else {
                results.addAll(own);
            }
        });
        unconfirmed.clear();
    }

    private void prepare(ScanGroup asked, Descriptions tables, List<Scan> plain) {
        ScanGroup request = asked;
        boolean wasFresh = isFresh;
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
            isFresh = false;
            try (comparison;
                    ReadTransactions reads = new ReadTransactions(contextOf(List.of(request)), comparison.sides())) {
                Optional<StageResult> result = request.spec().load() != null
                        ? Optional.of(LoadScan.of(scan, reads, warehouses.spill()))
                        : SoloScan.of(scan, reads);
                if (result.isPresent()) {
                    conclude(scan, result.get(), wasFresh);
                } else {
                    again.add(request.with(request.spec().limitedTo(null)));
                }
            }
        } catch (RuntimeException e) {
            fail(request, LoadproofException.from(e), !wasFresh);
        }
    }

    /** The diff describes a suspected mismatch anew, and a pinned table is read as it was when it was described. */
    private void conclude(Scan scan, StageResult result, boolean isDescriptionTrue) {
        if (isDescriptionTrue
                || result instanceof SuspectedMismatch
                || scan.comparison().inputs().arePinned()) {
            results.addAll(scan.request().toAll(result));
        } else {
            unconfirmed.put(scan.request(), scan.request().toAll(result));
        }
    }

    private void describeAgain(ScanGroup request) {
        if (outdatedReadings.merge(request.ref(), 1, Integer::sum) < MOST_READINGS) {
            again.add(request);
        } else {
            fail(
                    request,
                    LoadproofException.unavailable(
                            "The columns of " + request.spec().source() + " or "
                                    + request.spec().target()
                                    + " kept changing while they were being read. Compare again once the tables are at rest.",
                            null),
                    false);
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

    private void scanTogether(List<Scan> scans, Descriptions tables) {
        boolean wasFresh = isFresh;
        isFresh = false;
        List<Side> sides = scans.stream()
                .flatMap(scan -> scan.comparison().sides().stream())
                .toList();
        Fingerprints found =
                new Fingerprints(scans.stream().map(Scan::comparison).toList());
        try (ReadTransactions reads =
                new ReadTransactions(contextOf(scans.stream().map(Scan::request).toList()), sides)) {
            Predicate<ComparisonSpec> changed = tables.read(
                    reads, scans.stream().map(scan -> scan.request().spec()).toList(), found.queries(), found::take);
            List<StageResult> scanned = new ArrayList<>();
            for (int i = 0; i < scans.size(); i++) {
                Fingerprint source = found.of(i, Role.SOURCE);
                Fingerprint target = found.of(i, Role.TARGET);
                scanned.add(scans.get(i)
                        .ofWholeTable(
                                reads, source.rows(), target.rows(), source.equals(target), CellValues.NONE, null));
            }
            // All or none, since a failure has the statement run again in halves.
            for (int i = 0; i < scans.size(); i++) {
                ScanGroup request = scans.get(i).request();
                if (changed.test(request.spec())) {
                    describeAgain(request);
                } else {
                    conclude(scans.get(i), scanned.get(i), wasFresh || tables.isProvable(request.spec()));
                }
            }
        }
    }

    /** With {@code mayBeOutdated}, the description may be what failed. */
    private void fail(ScanGroup request, LoadproofException failure, boolean mayBeOutdated) {
        Failures failures = new Failures(warehouses);
        if (failures.lostThePins(request.spec(), failure)) {
            again.add(request.with(request.spec().withLooserPins()));
            return;
        }
        Outcome failed = failures.outcomeOf(request.ref(), request.spec(), failure);
        List<StageResult> own = request.askers().stream()
                .<StageResult>map(asker -> stopped.test(asker) ? Outcome.cancelled(asker) : failed.about(asker))
                .toList();
        if (mayBeOutdated && !failure.isOutage() && !request.isStopped(stopped)) {
            unconfirmed.put(request, own);
        } else {
            results.addAll(own);
        }
    }
}

package dev.loadproof.fingerprint.plan;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Pair;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Ids;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.model.run.Provenance;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.warehouse.Listing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comparisons of one run: those to scan, and those that planning has already ended. */
public final class Plan {
    private final PlanRequest request;
    private final Map<String, ScanRequest> scans = new LinkedHashMap<>();
    private final Map<String, Outcome.NoProof> ended = new LinkedHashMap<>();
    private final List<String> retired = new ArrayList<>();
    private final List<Unapplied> unapplied = new ArrayList<>();
    private final Set<Provenance.ExcludedTable> excluded = new LinkedHashSet<>();
    private Provenance provenance = Provenance.NONE;
    private long notChosen;
    private Listing.@Nullable Entry loaded;
    private boolean doubtsLoadedTable;

    Plan(PlanRequest request) {
        this.request = request;
    }

    ComparisonRef ref(@Nullable String pair, @Nullable Object source, Object target) {
        String sourceName = Objects.toString(source, null);
        return refWithId(
                Ids.derivedFrom(request.runId(), String.valueOf(pair), String.valueOf(sourceName), target.toString()),
                pair,
                sourceName,
                target.toString());
    }

    ComparisonRef refWithId(String comparisonId, @Nullable String pair, @Nullable String source, String target) {
        LoadEvent load = request.origin() instanceof LoadEvent event ? event : null;
        return new ComparisonRef(
                comparisonId,
                request.runId(),
                pair,
                source,
                target,
                load == null ? null : load.loadId(),
                load == null ? null : load.batchId(),
                request.attempt());
    }

    void compare(ComparisonRef ref, ComparisonSpec spec, long estimatedRows) {
        ended.remove(ref.comparisonId());
        scans.put(ref.comparisonId(), new ScanRequest(ref, spec, estimatedRows));
    }

    void end(Outcome.NoProof outcome) {
        scans.remove(outcome.ref().comparisonId());
        ended.put(outcome.ref().comparisonId(), outcome);
    }

    /** Runs a step of planning, which reads no rows. If it fails, that is one comparison's result, and the rest stands. */
    void attempt(ComparisonRef ref, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            end(Outcome.failed(ref, LoadproofException.from(e), Disclosure.EVERYTHING));
        }
    }

    /** Of the pair's comparisons that have two sides to read. */
    List<ComparisonSpec> specsOf(Pair pair) {
        return scansOf(pair).stream().map(ScanRequest::spec).toList();
    }

    private List<ScanRequest> scansOf(Pair pair) {
        return scans.values().stream()
                .filter(scan -> Objects.equals(scan.ref().pair(), pair.name())
                        && scan.spec().absent() == null)
                .toList();
    }

    void hideValuesOf(Pair pair) {
        TableOptions masked = TableOptions.of(Map.of("mask", "*"));
        scansOf(pair)
                .forEach(scan -> compare(
                        scan.ref(),
                        scan.spec()
                                .with(
                                        scan.spec().options().then(masked),
                                        scan.spec().warnings()),
                        scan.estimatedRows()));
    }

    /** The pair's first result carries the warnings, so that a sweep says them once. */
    void report(Pair pair, List<Unapplied> found) {
        unapplied.addAll(found);
        ScanRequest first = scansOf(pair).get(0);
        compare(
                first.ref(),
                first.spec()
                        .with(
                                first.spec().options(),
                                found.stream().map(Unapplied::warning).toList()),
                first.estimatedRows());
    }

    public List<Unapplied> unapplied() {
        return List.copyOf(unapplied);
    }

    boolean isEmpty() {
        return scans.isEmpty() && ended.isEmpty();
    }

    void keepOnly(Predicate<ComparisonSpec> wanted) {
        scans.values().removeIf(scan -> !wanted.test(scan.spec()));
    }

    /** Leaves the comparisons of these ids, each with further options. */
    void choose(Map<String, TableOptions> chosen) {
        notChosen = (long) scans.size() + ended.size() - chosen.size();
        scans.keySet().retainAll(chosen.keySet());
        ended.keySet().retainAll(chosen.keySet());
        scans.replaceAll((id, scan) -> new ScanRequest(
                scan.ref(),
                scan.spec()
                        .with(
                                scan.spec().options().then(requireNonNull(chosen.get(id))),
                                scan.spec().warnings()),
                scan.estimatedRows()));
    }

    void exclude(TableReference table, @Nullable String pattern) {
        excluded.add(new Provenance.ExcludedTable(table.toString(), pattern));
    }

    List<Provenance.ExcludedTable> excluded() {
        return List.copyOf(excluded);
    }

    void noteProvenance(@Nullable String configChecksum, Catalogs catalogs) {
        boolean isOfPair = request.origin() instanceof Origin.Asked asked && asked.every() == null;
        provenance = new Provenance(
                Plan.class.getPackage().getImplementationVersion(),
                configChecksum,
                catalogs.connectionsOf(scans()),
                excluded(),
                isOfPair ? notChosen : null);
    }

    /** Whether an error from now on means that the load names no table. */
    void doubtLoadedTable(boolean doubts) {
        doubtsLoadedTable = doubts;
    }

    /** Puts on record with each outcome so far what its pair's state must know of it. */
    void noteOnEnded(Function<ComparisonRef, Map<String, String>> tracking) {
        Scope known = Scope.unread(List.of(), doubtsLoadedTable ? Map.of(Scope.TABLE_NOT_FOUND, "true") : Map.of());
        ended.replaceAll((id, outcome) -> outcome.within(known.noting(tracking.apply(outcome.ref()))));
    }

    /** Leaves only what a retry repeats. A table that planning shows to be gone leaves the run. */
    void narrowToRepeats(Set<String> configuredPairs) {
        Optional<String> obstacle = ended.values().stream()
                .filter(outcome -> outcome.why() == Outcome.Why.ERROR)
                .map(Outcome.NoProof::reason)
                .findFirst();
        if (!request.repeatsAll()) {
            scans.keySet().retainAll(request.repeats().keySet());
            ended.keySet().retainAll(request.repeats().keySet());
        }
        request.repeats().forEach((id, sides) -> {
            boolean isGone = !scans.containsKey(id) && !ended.containsKey(id);
            boolean hasLostItsPair = sides.pair() != null && !configuredPairs.contains(sides.pair());
            if (isGone && (request.repeatsAll() || (obstacle.isEmpty() && !hasLostItsPair))) {
                retired.add(id);
            } else if (isGone) {
                end(Outcome.noProof(
                        refWithId(id, sides.pair(), sides.source(), sides.target()),
                        Outcome.Why.ERROR,
                        obstacle.orElse("There is no pair \"" + sides.pair()
                                + "\" in loadproof.yml any more. Start a new run.")));
            }
        });
    }

    public PlanRequest request() {
        return request;
    }

    public List<ScanRequest> scans() {
        return List.copyOf(scans.values());
    }

    public List<Outcome.NoProof> ended() {
        return List.copyOf(ended.values());
    }

    public RunPlan announcement() {
        List<ComparisonRef> all = Stream.concat(
                        scans().stream().map(ScanRequest::ref), ended().stream().map(Outcome::ref))
                .toList();
        return new RunPlan(
                request.runId(),
                request.origin().title(),
                request.attempt(),
                request.origin(),
                all,
                retired,
                provenance);
    }

    void noteLoaded(Listing.Entry table) {
        loaded = table;
    }

    /** As the catalog spells it. */
    public TableReference loadedTable() {
        return requireNonNull(loaded).table();
    }

    /** Whether the load went into this side, or into one of its partitions. */
    public boolean wasLoaded(Reference side) {
        return loadedTable().equals(side)
                || requireNonNull(loaded).partitionOf().stream().anyMatch(side::equals);
    }
}

package dev.loadproof.fingerprint.plan;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.ComparisonSpec;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.files.FileSet;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.PlanRequested;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stage that turns a request or a load into one comparison per pair of tables. */
public final class Planner {
    private final Config config;
    private final Warehouses warehouses;
    private final RequestLimits limits;
    private final Privacy privacy;

    public Planner(Config config, Warehouses warehouses, RequestLimits limits) {
        this.config = config;
        this.warehouses = warehouses;
        this.limits = limits;
        this.privacy = new Privacy(config);
    }

    public void planRun(RunRequested request, EventSink sink) {
        plan(List.of(first(request.getRunId(), Origin.of(request)))).get(0).send(sink);
    }
    /** Compares a loaded table with its files alone. */
    public void planProof(TableLoaded load, EventSink sink) {
        ofLoad(Ids.runOfLoad(load.getLoadId(), load.getTable()), 1, load, List.of(), new Catalogs(warehouses))
                .send(sink);
    }

    public static PlanRequested first(String runId, Origin origin) {
        return new PlanRequested(runId, origin.toJson(), 1, Map.of(), false);
    }
    /** A plan for each request, from one reading of the catalogs. */
    public List<Plan> plan(List<PlanRequested> requests) {
        Catalogs catalogs = new Catalogs(warehouses);
        List<Plan> plans = new ArrayList<>();
        for (PlanRequested request : requests) {
            Origin origin = Origin.fromJson(request.getOrigin());
            TableLoaded load = origin.load();
            Plan plan = load != null
                    ? ofLoad(request.getRunId(), request.getAttempt(), load, config.pairs(), catalogs)
                    : ofRequest(request, origin, catalogs);
            if (!request.getRepeats().isEmpty()) {
                plan.narrowTo(request);
            }
            plans.add(plan);
        }
        return plans;
    }

    private Plan ofRequest(PlanRequested request, Origin origin, Catalogs catalogs) {
        String title = origin.pair() != null ? origin.pair() : origin.source() + " against " + origin.target();
        Plan plan = new Plan(
                request.getRunId(),
                origin.every() == null ? title : "full check of " + title,
                origin,
                request.getAttempt());
        plan.attempt(plan.subject(origin.pair(), origin.source(), requireNonNullElse(origin.target(), title)), () -> {
            Pair pair = config.pairFor(origin.pair(), origin.source(), origin.target(), origin.options());
            limits.check(pair);
            new PairPlanner(pair, catalogs, limits, privacy, plan).planAll();
        });
        if (origin.every() != null) {
            plan.keepOnly(spec ->
                    spec.options().get(TableOption.FULL_CHECK_EVERY).equals(Optional.ofNullable(origin.every())));
        }
        return plan;
    }

    private Plan ofLoad(String runId, int attempt, TableLoaded load, Collection<Pair> pairs, Catalogs catalogs) {
        Plan plan = new Plan(runId, "load of " + load.getTable(), Origin.of(load), attempt);
        String proofId = Ids.proofOfLoad(load.getLoadId(), load.getTable());
        plan.attempt(plan.subjectWithId(proofId, null, null, load.getTable()), () -> {
            TableReference named = TableReference.parseOne(load.getTable());
            Listing.Entry entry = catalogs.of(named).require(named);
            TableReference table = entry.table();
            plan.noteLoaded(table);
            if (!load.getFiles().isEmpty()) {
                ComparisonRef proof = plan.subjectWithId(
                        proofId, null, new FileReference(load.getFiles()).toString(), table.toString());
                plan.attempt(
                        proof,
                        () -> plan.compare(proof, proofOf(load, table, catalogs.of(table)), entry.estimatedRows()));
            }
            pairs.forEach(pair -> new PairPlanner(pair, catalogs, limits, privacy, plan).planFor(table));
            if (plan.isEmpty()) {
                plan.end(
                        plan.subjectWithId(proofId, null, null, table.toString()),
                        Verdict.UNPROVEN,
                        "No pair covers " + table
                                + " and the load names no files, so there is nothing to compare it with. Add a pair to loadproof.yml, or name the files.");
            }
        });
        return plan;
    }

    public static boolean replacedAll(TableLoaded load) {
        return load.getMode() != null && load.getMode().replace('-', '_').equalsIgnoreCase("FULL_REFRESH");
    }

    private ComparisonSpec proofOf(TableLoaded load, TableReference table, Listing listing) {
        ComparisonSpec.Load facts =
                new ComparisonSpec.Load(load.getLoadId(), replacedAll(load), Ledger.isIn(listing, table));
        ComparisonSpec proof = ComparisonSpec.of(
                        FileSet.resolveLoaded(new FileReference(load.getFiles()), limits.roots()),
                        table,
                        config.privacyOf(table))
                .proving(facts);
        return load.getQueryId() == null ? proof : proof.pinned(Role.TARGET, new Pin(load.getQueryId(), null, false));
    }
}

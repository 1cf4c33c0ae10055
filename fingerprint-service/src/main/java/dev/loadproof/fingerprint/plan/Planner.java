package dev.loadproof.fingerprint.plan;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.FileReading;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.files.FileSet;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Ids;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.Ledger;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The stage that turns a request or a load into one comparison per pair of tables. */
public final class Planner {
    private final Config config;
    private final Warehouses warehouses;
    private final RequestLimits limits;
    private final Tracking tracking;

    public Planner(Config config, Warehouses warehouses, RequestLimits limits) {
        this.config = config;
        this.warehouses = warehouses;
        this.limits = limits;
        this.tracking = new Tracking(config);
    }

    public Plan plan(String runId, Origin.Asked request) {
        return plan(List.of(PlanRequest.first(runId, request))).get(0);
    }

    /** Compares a loaded table with its files alone. */
    public Plan planProof(LoadEvent load) {
        Plan plan = new Plan(PlanRequest.first(load.runId(), load));
        Catalogs catalogs = new Catalogs(warehouses);
        addLoad(plan, load, List.of(), catalogs);
        plan.noteProvenance(config.checksum(), catalogs);
        return plan;
    }

    /** A plan for each request, from one reading of the catalogs. */
    public List<Plan> plan(List<PlanRequest> requests) {
        Catalogs catalogs = new Catalogs(warehouses);
        List<Plan> plans = requests.stream().map(Plan::new).toList();
        for (Plan plan : plans) {
            if (plan.request().origin() instanceof LoadEvent load) {
                addLoad(plan, load, config.pairs(), catalogs);
            } else {
                addRequest(plan, (Origin.Asked) plan.request().origin(), catalogs);
            }
            if (!plan.request().repeats().isEmpty()) {
                plan.narrowToRepeats(config.pairsByName().keySet());
            }
            plan.noteProvenance(config.checksum(), catalogs);
            plan.noteOnEnded(ref -> tracking.ofUnplanned(plan.request().origin(), ref));
        }
        return plans;
    }

    private void addRequest(Plan plan, Origin.Asked asked, Catalogs catalogs) {
        plan.attempt(
                plan.ref(
                        asked.pair(), asked.source(), requireNonNullElse(asked.target(), String.valueOf(asked.pair()))),
                () -> {
                    Pair pair = config.pairFor(asked);
                    limits.check(pair);
                    new PairPlanner(pair, catalogs, limits, privacyBy(catalogs), tracking, plan).planAll();
                    new Chooser(pair.choice(), plan).run();
                    audit(pair, catalogs, plan);
                });
        if (asked.every() != null) {
            plan.keepOnly(spec ->
                    spec.options().get(TableOption.FULL_CHECK_EVERY).equals(Optional.ofNullable(asked.every())));
        }
    }

    private void addLoad(Plan plan, LoadEvent load, Collection<Pair> pairs, Catalogs catalogs) {
        String proofId = Ids.proofOfLoad(load.loadId(), load.table());
        plan.attempt(plan.refWithId(proofId, null, null, load.table()), () -> {
            plan.doubtLoadedTable(true);
            TableReference named = TableReference.parseOne(load.table());
            config.connection(named.connection());
            // If the catalog cannot be read, that says nothing against the name.
            plan.doubtLoadedTable(false);
            Listing listing = catalogs.of(named);
            plan.doubtLoadedTable(listing.find(named).isEmpty());
            Listing.Entry entry = listing.require(named);
            TableReference table = entry.table();
            plan.noteLoaded(entry);
            if (!load.files().isEmpty()) {
                ComparisonRef proof =
                        plan.refWithId(proofId, null, new FileReference(load.files()).toString(), table.toString());
                plan.attempt(proof, () -> plan.compare(proof, proofOf(load, table, catalogs), entry.estimatedRows()));
            }
            pairs.forEach(pair -> {
                new PairPlanner(pair, catalogs, limits, privacyBy(catalogs), tracking, plan).planFor(entry);
                audit(pair, catalogs, plan);
            });
            if (plan.isEmpty()) {
                plan.end(
                        Outcome.noProof(
                                plan.refWithId(proofId, null, null, table.toString()),
                                Outcome.Why.UNPROVEN,
                                "No pair covers " + table
                                        + " and the load names no files, so there is nothing to compare it with. Add a pair to loadproof.yml, or name the files."));
            }
        });
    }

    private Privacy privacyBy(Catalogs catalogs) {
        return new Privacy(config, catalogs::possiblyStrayEntriesOf);
    }

    private void audit(Pair pair, Catalogs catalogs, Plan plan) {
        try {
            new SettingsAudit(pair, config.topLevelOptions(), catalogs, warehouses, plan).run();
        } catch (LoadproofException unreadable) {
            // The comparisons meet the same failure. Should they not, no mask has been checked.
            if (!pair.shared().then(pair.requested()).get(TableOption.MASK).isEmpty()) {
                plan.hideValuesOf(pair);
            }
        }
    }

    private ComparisonSpec proofOf(LoadEvent load, TableReference table, Catalogs catalogs) {
        ComparisonSpec.Load facts =
                new ComparisonSpec.Load(load.loadId(), load.replacedAll(), Ledger.isIn(catalogs.of(table), table));
        ComparisonSpec proof = ComparisonSpec.of(
                        FileSet.resolveLoaded(new FileReference(load.files()), limits.roots()),
                        table,
                        privacyBy(catalogs).of(table).then(FileReading.of(config, table)))
                .proving(facts);
        return load.queryId() == null ? proof : proof.pinned(Role.TARGET, new Pin(load.queryId(), null, false));
    }
}

package dev.loadproof.fingerprint.plan;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.Role;
import dev.loadproof.comparison.Task;
import dev.loadproof.config.Config;
import dev.loadproof.config.FileReference;
import dev.loadproof.config.Pair;
import dev.loadproof.config.RequestLimits;
import dev.loadproof.config.TableReference;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.warehouse.Listing;
import dev.loadproof.warehouse.Pin;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.files.FileSet;
import dev.loadproof.warehouse.ledger.Ledger;
import java.util.Collection;
import java.util.List;

/** The stage that turns a request or a load into one comparison per pair of tables. */
public final class Planner {

    private final Config config;
    private final Warehouses warehouses;
    private final RequestLimits limits;

    public Planner(Config config, Warehouses warehouses, RequestLimits limits) {
        this.config = config;
        this.warehouses = warehouses;
        this.limits = limits;
    }

    public void planRun(RunRequested request, EventSink sink) {
        Plan plan = new Plan(request.getRunId(), null, null);
        String title =
                request.getPair() != null ? request.getPair() : request.getSource() + " against " + request.getTarget();
        plan.attempt(
                plan.subject(request.getPair(), request.getSource(), requireNonNullElse(request.getTarget(), title)),
                () -> {
                    Pair pair = config.pairFor(
                            request.getPair(), request.getSource(), request.getTarget(), request.getOptions());
                    limits.check(pair);
                    new PairPlanner(pair, new Catalogs(warehouses), limits, plan).planAll();
                });
        plan.send(title, sink);
    }

    /** Compares each loaded table with its files and its twins. Every event must have its load id by now. */
    public void planLoads(List<TableLoaded> loads, EventSink sink) {
        Catalogs catalogs = new Catalogs(warehouses);
        loads.forEach(load -> plan(load, config.pairs(), catalogs, sink));
    }

    /** Compares a loaded table with its files alone. */
    public void planProof(TableLoaded load, EventSink sink) {
        plan(load, List.of(), new Catalogs(warehouses), sink);
    }

    private void plan(TableLoaded load, Collection<Pair> pairs, Catalogs catalogs, EventSink sink) {
        Plan plan = new Plan(Ids.runOfLoad(load.getLoadId(), load.getTable()), load.getLoadId(), load.getBatchId());
        String proofId = Ids.proofOfLoad(load.getLoadId(), load.getTable());
        plan.attempt(plan.subjectWithId(proofId, null, null, load.getTable()), () -> {
            TableReference named = TableReference.parseOne(load.getTable());
            Listing.Entry entry = catalogs.of(named).require(named);
            TableReference table = entry.table();
            if (!load.getFiles().isEmpty()) {
                Subject proof = plan.subjectWithId(
                        proofId, null, new FileReference(load.getFiles()).toString(), table.toString());
                plan.attempt(
                        proof,
                        () -> plan.compare(proof, proofOf(load, table, catalogs.of(table)), entry.estimatedRows()));
            }
            pairs.forEach(pair -> new PairPlanner(pair, catalogs, limits, plan).planFor(table));
            if (plan.isEmpty()) {
                plan.end(
                        plan.subjectWithId(proofId, null, null, table.toString()),
                        Verdict.UNPROVEN,
                        "No pair covers " + table
                                + " and the load names no files, so there is nothing to compare it with. Add a pair to loadproof.yml, or name the files.");
            }
        });
        plan.send("load of " + load.getTable(), sink);
    }

    private Task proofOf(TableLoaded load, TableReference table, Listing listing) {
        boolean replacedAll =
                load.getMode() != null && load.getMode().replace('-', '_').equalsIgnoreCase("FULL_REFRESH");
        Task.Load facts = new Task.Load(load.getLoadId(), replacedAll, Ledger.isIn(listing, table));
        Task proof = Task.of(
                        FileSet.resolveLoaded(new FileReference(load.getFiles()), limits.roots()),
                        table,
                        config.privacyOf(table))
                .proving(facts);
        return load.getQueryId() == null ? proof : proof.pinned(Role.TARGET, new Pin(load.getQueryId(), null, false));
    }
}

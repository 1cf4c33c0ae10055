package dev.loadproof.fingerprint.poll;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.plan.Planner;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.warehouse.Warehouses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.Yaml;

/** Polling and planning on real databases, with a clock of its own and a list in place of Kafka. */
final class PollRig implements AutoCloseable {
    /** Loads and runs that have been announced and not yet planned. */
    final List<PlanRequest> requests = new ArrayList<>();

    /** Why planning has ended comparisons. */
    final List<String> errors = new ArrayList<>();

    final List<Poller> instances = new ArrayList<>(List.of(new Poller()));
    final Config config;
    Warehouses warehouses;

    private final List<PollNote> notes = new ArrayList<>();
    private final Set<String> plannedRuns = new HashSet<>();
    private Instant now = Instant.parse("2026-03-01T00:00:00Z");

    /** Every pair is polled each minute, unless the YAML says otherwise. */
    PollRig(Map<String, String> urls, String pairs) {
        config = new Config(
                Setting.of("loadproof.yml", "the file", new Yaml().load("{poll-every: 1m, pairs: {" + pairs + "}}")),
                urls.entrySet().stream()
                        .map(url -> new Database(url.getKey(), url.getValue(), null, null))
                        .toList());
        warehouses = Warehouses.forLoading(config.connections());
    }

    void restartAfter(Runnable meanwhile) {
        warehouses.close();
        meanwhile.run();
        warehouses = Warehouses.forLoading(config.connections());
        plannedRuns.clear();
        instances.replaceAll(old -> new Poller());
        instances.forEach(instance -> notes.forEach(instance::hear));
    }

    /** A minute passes, and every instance polls every pair. */
    void poll() {
        now = now.plusSeconds(60);
        instances.forEach(instance -> config.pairs()
                .forEach(pair -> instance.poll(pair, new Survey(pair, warehouses), warehouses, now, noticed -> {
                    noticed.loads().forEach(this::announce);
                    noticed.runs().forEach(run -> requests.add(PlanRequest.first(run.runId(), run.origin())));
                    publish(noticed.notes());
                })));
    }

    void announce(LoadEvent load) {
        requests.add(PlanRequest.first(load.runId(), load));
    }

    List<ScanRequest> plan() {
        now = now.plusMillis(1);
        List<PlanRequest> fresh = requests.stream()
                .filter(request -> plannedRuns.add(request.runId()))
                .toList();
        requests.clear();
        List<Plan> plans = new Planner(config, warehouses, RequestLimits.NONE).plan(fresh);
        plans.forEach(plan -> plan.ended().forEach(outcome -> errors.add(outcome.reason())));
        List<ScanRequest> scans =
                plans.stream().flatMap(plan -> plan.scans().stream()).toList();
        publish(new CheckNotes(warehouses).planned(scans, now));
        return scans;
    }

    /** Returns their targets. */
    List<String> start(List<ScanRequest> scans) {
        now = now.plusMillis(1);
        publish(new CheckNotes(warehouses).starting(scans, now));
        return scans.stream().map(scan -> scan.ref().target()).toList();
    }

    /** The targets of the checks that start within so many polls. */
    List<String> checkedWithin(int polls) {
        List<String> checked = new ArrayList<>();
        for (int i = 0; i < polls; i++) {
            poll();
            checked.addAll(start(plan()));
        }
        return checked;
    }

    /** Long enough for a change to be checked, and to be checked again by mistake. */
    List<String> checked() {
        return checkedWithin(4);
    }

    private void publish(List<PollNote> news) {
        notes.addAll(news);
        instances.forEach(instance -> news.forEach(instance::hear));
    }

    @Override
    public void close() {
        warehouses.close();
    }
}

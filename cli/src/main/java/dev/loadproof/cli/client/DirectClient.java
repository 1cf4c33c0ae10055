package dev.loadproof.cli.client;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.fingerprint.estimate.Estimator;
import dev.loadproof.fingerprint.plan.BuildPlanner;
import dev.loadproof.fingerprint.plan.Plan;
import dev.loadproof.fingerprint.repair.RepairScript;
import dev.loadproof.load.LoadRequests;
import dev.loadproof.load.Loader;
import dev.loadproof.load.Proofs;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.report.result.Results;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.run.RunRequests;
import dev.loadproof.warehouse.CatalogRead;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Carries out requests in this process, with no broker and no store. */
public record DirectClient(Config config) implements Client {

    @Override
    public Run compare(Map<String, Object> request, Progress progress) {
        RunRequest run = RunRequests.read(Setting.ofRequest(request), config, RequestLimits.NONE);
        try (Stages stages = new Stages(config, Warehouses.forReading(config.connections()))) {
            return stages.check(stages.planner().plan(run.runId(), run.origin()), progress, null, outcome -> {});
        }
    }
    /** As above, and writes every differing row to a file. */
    public Run compare(Map<String, Object> request, Progress progress, Path differences) {
        RunRequest run = RunRequests.read(Setting.ofRequest(request), config, RequestLimits.NONE);
        return DifferencesFile.write(differences, lines -> {
            try (Stages stages = new Stages(config, Warehouses.forReading(config.connections()))) {
                return stages.check(
                        stages.planner().plan(run.runId(), run.origin()),
                        progress,
                        (ref, row) -> lines.accept(DifferencesFile.lineOf(ref, row)),
                        outcome -> {});
            }
        });
    }

    /** Compares what another tool has built with production. */
    public Run compare(List<BuildPlanner.Built> tables, TableOptions requested, Progress progress) {
        try (Stages stages = new Stages(config, Warehouses.forReading(config.connections()))) {
            return stages.check(
                    new BuildPlanner(config, stages.warehouses()).plan(tables, requested),
                    progress,
                    null,
                    outcome -> {});
        }
    }

    @Override
    public void repair(Map<String, Object> request, Consumer<String> script) {
        RunRequest run = RunRequests.read(Setting.ofRequest(request), config, RequestLimits.NONE);
        try (Stages stages = new Stages(config, Warehouses.forReading(config.connections()));
                RepairScript whole = RepairScript.of(run, config, stages.warehouses(), RequestLimits.NONE)) {
            whole.forEachPart(script);
        }
    }

    @Override
    public Prepared prepare(Map<String, Object> request) {
        RunRequest run = RunRequests.read(Setting.ofRequest(request), config, RequestLimits.NONE);
        try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
            return Prepared.only(new Estimator(config, warehouses, RequestLimits.NONE)
                    .estimate(run.origin())
                    .orThrow());
        }
    }

    @Override
    public ProvedLoad load(Map<String, Object> request, Consumer<String> steps) {
        LoadRequest load = LoadRequests.readRetry(request, config, RequestLimits.NONE);
        try (Stages stages = new Stages(config, Warehouses.forLoading(config.connections()))) {

            Proofs proofs = new Proofs(stages.warehouses(), config.waitForProof());
            Loader.Ended ended = new Loader(config, stages.warehouses(), FileRoots.ANYWHERE, proofs)
                    .load(load, steps, Optional::empty);
            if (ended instanceof Loader.Failed failed) {
                return new ProvedLoad(
                        ended.summary(),
                        Run.of(
                                failed.run().runId(),
                                failed.run().title(),
                                Instant.now(),
                                List.of(Results.of(failed.outcome()))));
            }
            steps.accept("proving");
            Loader.Committed committed = (Loader.Committed) ended;
            committed.catalog().ifPresent(CatalogRead::reuse);
            Plan proof = stages.planner().planProof(committed.event());
            return new ProvedLoad(ended.summary(), stages.check(proof, Progress.NONE, null, proofs::note));
        }
    }

    @Override
    public List<String> plan(Map<String, Object> request) {
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            return new Loader(config, warehouses, FileRoots.ANYWHERE, new Proofs(warehouses, Duration.ZERO))
                    .plan(LoadRequests.read(request, config, RequestLimits.NONE));
        }
    }

    @Override
    public TableOperation.Answer operate(Map<String, Object> request) {
        Setting asked = Setting.ofRequest(request);
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            return TableOperation.in(asked).run(asked, warehouses);
        }
    }

    @Override
    public List<TableSnapshots.State> snapshots(String table) {
        try (Warehouses warehouses = Warehouses.forReading(config.connections())) {
            return TableSnapshots.listOf(TableReference.parseOne(table), warehouses);
        }
    }
}

package dev.loadproof.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.load.LoadRequests;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.load.Loader;
import dev.loadproof.load.Proofs;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.report.RunRequests;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.schemas.events.internal.RowDifference;
import dev.loadproof.schemas.events.internal.RunRequested;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import dev.loadproof.warehouse.scratch.RowsFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Carries out requests in this process, with no broker and no store. */
public final class DirectClient implements Client {
    private final Config config;

    public DirectClient(Config config) {
        this.config = config;
    }

    @Override
    public Run compare(String request, Progress progress) {
        RunRequested run = RunRequests.read(request, config, RequestLimits.NONE);
        try (Stages stages = new Stages(config, Warehouses.forReading(config.connections()))) {
            return stages.check((planner, sink) -> planner.planRun(run, sink), progress, null);
        }
    }
    /** As above, and writes every differing row to a file. */
    public Run compare(String request, Progress progress, Path differences) {
        RunRequested run = RunRequests.read(request, config, RequestLimits.NONE);
        try (RowsFile file = new RowsFile(differences, List.of("table", "change", "duplicate"));
                Stages stages = new Stages(config, Warehouses.forReading(config.connections()))) {
            Run result = stages.check(
                    (planner, sink) -> planner.planRun(run, sink),
                    progress,
                    (subject, row) -> file.add(lineOf(subject, row)));
            file.write(stages.warehouses().scratch());
            return result;
        }
    }

    private static Map<String, @Nullable String> lineOf(ComparisonRef subject, RowDifference row) {
        Map<String, @Nullable String> line = new LinkedHashMap<>();
        line.put("table", subject.target());
        line.put("change", row.getChange());
        line.put("duplicate", row.getDuplicate());
        BiConsumer<String, @Nullable List<Cell>> add = (prefix, cells) -> requireNonNullElse(cells, List.<Cell>of())
                .forEach(cell -> line.put(prefix + cell.getColumn(), cell.getValue()));
        add.accept("key.", row.getKey());
        add.accept("source.", row.getSource());
        add.accept("target.", row.getTarget());
        return line;
    }

    @Override
    public ProvedLoad load(String request, Consumer<String> steps) {
        LoadRequested load = LoadRequests.read(request, config, RequestLimits.NONE);
        try (Stages stages = new Stages(config, Warehouses.forLoading(config.connections()))) {
            List<SpecificRecord> events = new ArrayList<>();
            Proofs proofs = new Proofs(stages.warehouses(), config.waitForProof());
            new Loader(config, stages.warehouses(), FileRoots.ANYWHERE, proofs)
                    .load(load, steps, Optional::empty, events::addAll);
            steps.accept("proving");
            Run proof = stages.check(
                    (planner, sink) -> {
                        sink.send(events);
                        Stages.only(TableLoaded.class, events).forEach(loaded -> planner.planProof(loaded, sink));
                    },
                    Progress.NONE,
                    null);
            stages.outcomes().forEach(proofs::note);
            return new ProvedLoad(
                    LoadSummary.of(Stages.only(LoadStatusChanged.class, events).get(0)), proof);
        }
    }

    @Override
    public List<String> plan(String request) {
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            return new Loader(config, warehouses, FileRoots.ANYWHERE, new Proofs(warehouses, Duration.ZERO))
                    .plan(LoadRequests.read(request, config, RequestLimits.NONE));
        }
    }

    @Override
    public TableOperation.Answer operate(String request) {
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

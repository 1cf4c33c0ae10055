package dev.loadproof.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.comparison.diff.Explainer;
import dev.loadproof.comparison.fingerprint.Fingerprinter;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.files.FileSet;
import dev.loadproof.files.load.LocalFiles;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Ids;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import dev.loadproof.warehouse.load.PortableTypes;
import dev.loadproof.warehouse.load.ReadOptions;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Staging;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.yaml.snakeyaml.Yaml;

/** Loads wh:raw.t and proves it with the real fingerprint and diff. Requests and options are the members of a YAML mapping. */
final class LoadRig {
    private static final String TABLE = "wh:raw.t";

    private final Config config;

    LoadRig(String url, String settings) {
        config = new Config(Setting.of("", "", mapping(settings)), List.of(new Database("wh", url, null, null)));
    }

    Loaded copy(String file) {
        return copy(file, "");
    }

    Loaded copy(String file, String options) {
        return load("mode: copy, files: '" + file + "', " + options);
    }

    Loaded merge(String file, String options) {
        return load("mode: merge, files: '" + file + "', " + options);
    }

    Loaded load(String request) {
        return load(request, step -> {});
    }

    Loaded load(String request, Consumer<String> progress) {
        return connected(warehouses -> {
            Loader loader = loader(warehouses, config.waitForProof());
            Loader.Ended ended = loader.load(checked(request), progress, Optional::empty);
            if (ended instanceof Loader.Failed failed) {
                return new Loaded(failed.summary(), failed.outcome());
            }
            LoadEvent load = ((Loader.Committed) ended).event();
            ComparisonSpec spec = ComparisonSpec.of(
                            FileSet.resolveLoaded(new FileReference(load.files()), FileRoots.ANYWHERE),
                            TableReference.parseOne(load.table()),
                            TableOptions.NONE)
                    .proving(new ComparisonSpec.Load(load.loadId(), load.replacedAll(), true));
            Outcome proof = check(
                    load.queryId() == null ? spec : spec.pinned(Role.TARGET, new Pin(load.queryId(), null, false)),
                    load.loadId(),
                    warehouses);
            loader.proofs().note(proof);
            return new Loaded(ended.summary(), proof);
        });
    }

    /** Stops before the proof, as a crash would. */
    LoadEvent commit(String request) {
        Loader.Ended ended = connected(
                warehouses -> loader(warehouses, Duration.ZERO).load(checked(request), step -> {}, Optional::empty));
        assertThat(ended).isInstanceOf(Loader.Committed.class);
        return ((Loader.Committed) ended).event();
    }

    /** Stages a file for these columns, by a way in that ends with the given assignment. */
    void stageDamaged(String file, Map<String, String> types, String assignment) {
        connected(warehouses -> {
            try (Session session = warehouses.get("wh").write()) {
                Writer real = Writer.of(session);
                Staging damaging = new Staging() {
                    @Override
                    public void fill(TableReference stage, Session reader, String rows, List<Column> columns) {
                        real.staging().fill(stage, reader, rows, columns);
                        session.update("UPDATE " + real.nameOf(stage) + " SET " + assignment);
                    }

                    @Override
                    public TableRules rulesOf(TableReference table) {
                        return real.staging().rulesOf(table);
                    }

                    @Override
                    public Optional<String> refusal(String value, ColumnType valueType, ColumnType column) {
                        return real.staging().refusal(value, valueType, column);
                    }
                };
                Writer writer =
                        new Writer(real.sql(), real.tables(), real.rows(), damaging, real.tags(), real.transaction());
                Map<String, Column> columns = new HashMap<>();
                types.forEach((name, type) -> columns.put(
                        name,
                        new Column(
                                real.tables().newName(name), real.tables().typeFor(PortableTypes.parse(type)), true)));
                ReadOptions options = new ReadOptions(
                        FileRoots.ANYWHERE, CsvOptions.DETECT, ZoneOffset.UTC, Map.of(), null, null, null, null, null);
                try (Source source = new LocalFiles(writer, List.of(file), options, warehouses.scratch())) {
                    source.choose(List.of(file));
                    return source.stage(
                            Target.of(real, TableReference.parseOne(TABLE + System.nanoTime()))
                                    .table(),
                            columns,
                            false);
                }
            }
        });
    }

    List<String> plan(String request) {
        return connected(warehouses -> loader(warehouses, Duration.ZERO).plan(checked(request)));
    }

    TableOperation.Answer operate(String request) {
        Setting asked = Setting.ofRequest(forTheTable(request));
        return connected(warehouses -> TableOperation.in(asked).run(asked, warehouses));
    }

    List<TableSnapshots.State> snapshots() {
        return connected(warehouses -> TableSnapshots.listOf(TableReference.parseOne(TABLE), warehouses));
    }

    Outcome compare(String source, String target, String options) {
        return connected(warehouses -> check(
                ComparisonSpec.of(
                        resolved(source, warehouses),
                        resolved(target, warehouses),
                        TableOptions.of(mapping(options)).asOwn()),
                null,
                warehouses));
    }

    private static Reference resolved(String side, Warehouses warehouses) {
        return Reference.parse(side) instanceof TableReference table
                ? warehouses.get("wh").list(null).require(table).table().at(table.at())
                : new FileReference(List.of(side));
    }

    private Outcome check(ComparisonSpec spec, String loadId, Warehouses warehouses) {
        String target = spec.target().toString();
        ComparisonRef ref = new ComparisonRef(
                loadId == null ? Ids.random() : Ids.proofOfLoad(loadId, target),
                Ids.random(),
                null,
                spec.source().toString(),
                target,
                loadId,
                null,
                1);
        List<StageResult> results = new CopyOnWriteArrayList<>();
        new Fingerprinter(warehouses, config.fingerprint())
                .fingerprint(List.of(new ScanRequest(ref, spec, 0)), any -> false, results::addAll);
        if (results.get(0) instanceof SuspectedMismatch suspicion) {
            new Explainer(warehouses, new FingerprintSettings(25, 1, Duration.ZERO), null)
                    .explain(List.of(suspicion), any -> false, results::addAll);
        }
        return (Outcome) results.get(results.size() - 1);
    }

    private Loader loader(Warehouses warehouses, Duration waitForProof) {
        return new Loader(config, warehouses, FileRoots.ANYWHERE, new Proofs(warehouses, waitForProof));
    }

    private <T> T connected(Function<Warehouses, T> work) {
        try (Warehouses warehouses = Warehouses.forLoading(config.connections())) {
            return work.apply(warehouses);
        }
    }

    private LoadRequest checked(String request) {
        return LoadRequests.readRetry(forTheTable(request), config, RequestLimits.NONE);
    }

    private static Map<String, Object> forTheTable(String request) {
        return mapping("table: '" + TABLE + "', " + request);
    }

    private static Map<String, Object> mapping(String members) {
        return new Yaml().load("{" + members + "}");
    }
}

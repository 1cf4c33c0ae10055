package dev.loadproof.load;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.load.change.Load;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.schemas.ComparisonRef;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Plans;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The stage that carries out loads, in the order of their requests, and announces each after its commit. */
public final class Loader {
    private final Config config;
    private final Warehouses warehouses;
    private final FileRoots roots;
    private final Proofs proofs;

    public Loader(Config config, Warehouses warehouses, FileRoots roots, Proofs proofs) {
        this.config = config;
        this.warehouses = warehouses;
        this.roots = roots;
        this.proofs = proofs;
    }
    /** Tries again after an outage for as long as {@code nextPause} gives a pause, which the ledger makes safe. */
    public void load(
            LoadRequested request, Consumer<String> progress, Supplier<Optional<Duration>> nextPause, EventSink sink) {
        Load.Done done = null;
        while (done == null) {
            try {
                TableReference table = TableReference.parseOne(request.getTable());
                proofs.awaitLast(table, request.getLoadId());
                synchronized (proofs.turnOf(table)) {
                    done = new Load(request, config, warehouses, roots, progress).run();
                }
            } catch (RuntimeException e) {
                LoadproofException failure = LoadproofException.from(e);
                Optional<Duration> pause = failure.isOutage() ? nextPause.get() : Optional.empty();
                if (pause.isEmpty()) {
                    reportFailure(request, failure, sink);
                    return;
                }
                QueryContext.of("").pause(pause.get());
            }
        }
        TableLoaded loaded = announcementOf(done);
        sink.send(loaded);
        LedgerEntry entry = done.entry();
        sink.send(new LoadStatusChanged(
                request.getLoadId(),
                loaded.getTable(),
                LoadState.COMPLETED.name(),
                loaded,
                paths(entry, true),
                null,
                Json.write(new LoadSummary.Details(
                        entry.files().stream().limit(LoadSummary.LISTED_FILES).toList(),
                        entry.details().warnings(),
                        entry.details().rejects()))));
    }

    public List<String> plan(LoadRequested request) {
        return new Load(request, config, warehouses, roots, step -> {}).plan();
    }

    private static TableLoaded announcementOf(Load.Done done) {
        LedgerEntry entry = done.entry();
        List<String> fresh = paths(entry, false);
        return TableLoaded.newBuilder()
                .setTable(done.table().toString())
                .setLoadId(entry.loadId())
                .setBatchId(entry.batchId())
                .setMode(entry.mode().name())
                .setFiles(fresh.isEmpty() ? paths(entry, true) : fresh)
                .setPartitions(entry.details().partitions())
                .setQueryId(entry.queryId())
                .setCommittedAt(entry.committedAt())
                .setRowsParsed(entry.total(LedgerEntry.LoadedFile::rowsParsed))
                .setRowsInserted(entry.total(LedgerEntry.LoadedFile::rowsInserted))
                .setRowsUpdated(entry.total(LedgerEntry.LoadedFile::rowsUpdated))
                .setRowsSkipped(entry.total(LedgerEntry.LoadedFile::rowsSkipped))
                .setRowsRejected(entry.total(LedgerEntry.LoadedFile::rowsRejected))
                .setRowsDeleted(entry.details().rowsDeleted())
                .build();
    }

    private static List<String> paths(LedgerEntry entry, boolean skipped) {
        return entry.files().stream()
                .filter(file -> file.skipped() == skipped)
                .map(LedgerEntry.LoadedFile::path)
                .toList();
    }
    /** A failure has a run of its own, so that the same load id can be tried again and still get its proof. */
    private void reportFailure(LoadRequested request, LoadproofException cause, EventSink sink) {
        // A connection that breaks at the commit leaves open whether it took place.
        LoadproofException failure = cause.andThat(
                cause.isOutage()
                        ? "It is safe to run the load again under its id, " + request.getLoadId() + "."
                        : "Nothing was loaded into " + request.getTable() + ".");
        String runId = Ids.derivedFrom("failed load", request.getLoadId(), request.getTable());
        ComparisonRef subject = new ComparisonRef(
                Ids.derivedFrom(runId),
                runId,
                null,
                new FileReference(request.getFiles()).toString(),
                request.getTable(),
                request.getLoadId(),
                request.getBatchId(),
                1);
        sink.send(subject.failed(Verdict.ERROR, failure.message()));
        sink.send(Plans.of(runId, "load of " + request.getTable(), List.of(subject.comparisonId())));
        sink.send(new LoadStatusChanged(
                request.getLoadId(),
                request.getTable(),
                LoadState.FAILED.name(),
                null,
                List.of(),
                hidesValues(request) ? failure.message() : failure.detail(),
                null));
    }

    private boolean hidesValues(LoadRequested request) {
        try {
            return config.hidesValuesOf(TableReference.parse(request.getTable()));
        } catch (LoadproofException notATable) {
            return true;
        }
    }
}

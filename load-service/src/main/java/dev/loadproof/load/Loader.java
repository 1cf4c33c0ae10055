package dev.loadproof.load;

import dev.loadproof.config.FileReference;
import dev.loadproof.config.FileRoots;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.load.copy.Copy;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.Plans;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.TableLoaded;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.util.List;

/** The stage that carries out loads, in the order of their requests, and announces each after its commit. */
public final class Loader {
    private final Warehouses warehouses;
    private final FileRoots roots;

    public Loader(Warehouses warehouses, FileRoots roots) {
        this.warehouses = warehouses;
        this.roots = roots;
    }

    public void load(LoadRequested request, EventSink sink) {
        Copy.Done done;
        try {
            done = Copy.run(request, warehouses, roots);
        } catch (RuntimeException e) {
            reportFailure(
                    request,
                    LoadproofException.from(e).andThat("Nothing was loaded into " + request.getTable() + "."),
                    sink);
            return;
        }
        List<String> skipped = paths(done.entry(), true);
        TableLoaded loaded = announcementOf(done);
        sink.send(loaded);
        sink.send(new LoadStatusChanged(
                request.getLoadId(), loaded.getTable(), LoadState.COMPLETED.name(), loaded, skipped, null));
    }

    private static TableLoaded announcementOf(Copy.Done done) {
        LedgerEntry entry = done.entry();
        List<String> fresh = paths(entry, false);
        return TableLoaded.newBuilder()
                .setTable(done.table().toString())
                .setLoadId(entry.loadId())
                .setBatchId(entry.batchId())
                .setMode(entry.mode().name())
                // When every file was skipped, what is left to prove is that their rows are still there.
                .setFiles(fresh.isEmpty() ? paths(entry, true) : fresh)
                .setCommittedAt(entry.committedAt())
                .setRowsParsed(entry.rowsInserted())
                .setRowsInserted(entry.rowsInserted())
                .setRowsUpdated(0L)
                .setRowsSkipped(0L)
                .setRowsRejected(0L)
                .setRowsDeleted(entry.rowsDeleted())
                .build();
    }

    private static List<String> paths(LedgerEntry entry, boolean skipped) {
        return entry.files().stream()
                .filter(file -> file.skipped() == skipped)
                .map(LedgerEntry.LoadedFile::path)
                .toList();
    }

    /** A failure has a run of its own, so that the same load id can be tried again and still get its proof. */
    private static void reportFailure(LoadRequested request, LoadproofException failure, EventSink sink) {
        String runId = Ids.derivedFrom("failed load", request.getLoadId(), request.getTable());
        Subject subject = new Subject(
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
                request.getLoadId(), request.getTable(), LoadState.FAILED.name(), null, List.of(), failure.detail()));
    }
}

package dev.loadproof.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.load.change.Load;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.model.run.RunPlan;
import dev.loadproof.warehouse.CatalogRead;
import dev.loadproof.warehouse.QueryContext;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The stage that carries out loads, in the order of their requests. */
public record Loader(Config config, Warehouses warehouses, FileRoots roots, Proofs proofs) {
    /** How a load ended. */
    public sealed interface Ended {
        LoadSummary summary();
    }

    /** The load is in its table, and is to be announced. */
    public record Committed(LoadSummary summary, LoadEvent event, Optional<CatalogRead> catalog) implements Ended {}

    /** A failure has a run of its own, so that the same load id can be tried again and still get its proof. */
    public record Failed(LoadSummary summary, Outcome.NoProof outcome, RunPlan run) implements Ended {}

    /** Tries again after an outage for as long as {@code nextPause} gives a pause, which the ledger makes safe. */
    public Ended load(LoadRequest request, Consumer<String> progress, Supplier<Optional<Duration>> nextPause) {
        while (true) {
            try {
                return committed(proofs.inTurn(
                        TableReference.parseOne(request.table()),
                        request.loadId(),
                        () -> proofs.expect(
                                new Load(request, config, warehouses, roots, progress).run(proofs::isAwaited))));
            } catch (RuntimeException e) {
                LoadproofException failure = LoadproofException.from(e);
                Optional<Duration> pause = failure.isOutage() ? nextPause.get() : Optional.empty();
                if (pause.isEmpty()) {
                    return failed(request, failure);
                }
                QueryContext.of("").pause(pause.get());
            }
        }
    }

    /** Refuses a request whose id has been committed with other files. */
    void requireSameAsCommitted(LoadRequest request) {
        new Load(request, config, warehouses, roots, step -> {}).requireSameAsCommitted();
    }

    public List<String> plan(LoadRequest request) {
        return new Load(request, config, warehouses, roots, step -> {}).plan();
    }

    private static Committed committed(Load.Done done) {
        LedgerEntry entry = done.entry();
        List<String> fresh = paths(entry, false);
        LoadEvent event = new LoadEvent(
                done.table().toString(),
                entry.loadId(),
                entry.batchId(),
                entry.mode().name(),
                fresh.isEmpty() ? paths(entry, true) : fresh,
                entry.details().partitions(),
                entry.queryId(),
                entry.committedAt(),
                new LoadEvent.Rows(
                        entry.total(LedgerEntry.LoadedFile::rowsParsed),
                        entry.total(LedgerEntry.LoadedFile::rowsInserted),
                        entry.total(LedgerEntry.LoadedFile::rowsUpdated),
                        entry.total(LedgerEntry.LoadedFile::rowsSkipped),
                        entry.total(LedgerEntry.LoadedFile::rowsRejected),
                        entry.details().rowsDeleted()));
        LoadSummary.Details details = new LoadSummary.Details(
                entry.files().stream().limit(LoadSummary.LISTED_FILES).toList(),
                entry.details().warnings(),
                entry.details().rejects());
        return new Committed(
                LoadSummary.of(
                        event.loadId(),
                        event.table(),
                        LoadState.COMPLETED,
                        event.rows(),
                        paths(entry, true),
                        null,
                        details),
                event,
                done.catalog());
    }

    private static List<String> paths(LedgerEntry entry, boolean skipped) {
        return entry.files().stream()
                .filter(file -> file.skipped() == skipped)
                .map(LedgerEntry.LoadedFile::path)
                .toList();
    }

    Failed failed(LoadRequest request, LoadproofException cause) {
        // A connection that breaks at the commit leaves open whether it took place.
        LoadproofException failure = cause.andThat(
                cause.isOutage()
                        ? "It is safe to run the load again under its id, " + request.loadId() + "."
                        : "Nothing was loaded into " + request.table() + ".");
        String runId = Ids.derivedFrom("failed load", request.loadId(), request.table());
        ComparisonRef ref = new ComparisonRef(
                Ids.derivedFrom(runId),
                runId,
                null,
                new FileReference(request.files()).toString(),
                request.table(),
                request.loadId(),
                request.batchId(),
                1);
        Disclosure disclosure = disclosureOf(request);
        return new Failed(
                LoadSummary.without(request, LoadState.FAILED, disclosure.detailOf(failure)),
                Outcome.failed(ref, failure, disclosure)
                        .within(Scope.unread(new UnloadedFiles(warehouses).of(request, failure), Map.of())),
                new RunPlan(runId, "load of " + request.table(), 1, null, List.of(ref), List.of()));
    }

    private Disclosure disclosureOf(LoadRequest request) {
        try {
            return config.disclosureOf(TableReference.parse(request.table()));
        } catch (LoadproofException notATable) {
            return Disclosure.NO_VALUES;
        }
    }
}

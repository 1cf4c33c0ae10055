package dev.loadproof.diff;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Role;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.comparison.Task;
import dev.loadproof.comparison.Workers;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.diff.rows.MismatchKind;
import dev.loadproof.diff.rows.RowDiff;
import dev.loadproof.diff.rows.Tally;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.files.FileSet;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** The stage that gives every mismatch its final outcome: explained, or cleared if the fingerprint's alarm was false. */
public final class Explainer {
    private record Explanation(List<DifferencesFound> chunks, SpecificRecord outcome) {
        Explanation(SpecificRecord outcome) {
            this(List.of(), outcome);
        }
    }

    private final Warehouses warehouses;
    private final int atOnce;

    public Explainer(Warehouses warehouses, int atOnce) {
        this.warehouses = warehouses;
        this.atOnce = atOnce;
    }

    /** The sink is called from several threads. */
    public void explain(List<TableMismatched> mismatches, Predicate<Subject> stopped, EventSink sink) {
        explain(mismatches, sink);
    }

    public void explain(List<TableMismatched> mismatches, EventSink sink) {
        Workers.forEach(mismatches, atOnce, mismatch -> {
            Explanation explanation = explanationOf(mismatch);
            // Rows first: an outcome that a crash parted from its rows would never be complete.
            sink.send(explanation.chunks);
            sink.send(explanation.outcome);
        });
    }

    private Explanation explanationOf(TableMismatched mismatch) {
        try {
            Task task = Task.fromJson(mismatch.getTask());
            if (task.absent() == null) {
                return diff(mismatch, Comparison.prepare(task, warehouses));
            }
            MismatchExplained explained = Subject.of(mismatch).newOutcome(MismatchExplained::new, mismatch.getReadAt());
            explained.setKinds(List.of(
                    (task.absent() == Role.TARGET ? MismatchKind.MISSING_TABLE : MismatchKind.EXTRA_TABLE).name()));
            return new Explanation(explained);
        } catch (RuntimeException e) {
            return new Explanation(Subject.of(mismatch)
                    .failed(Verdict.ERROR, LoadproofException.from(e).message()));
        }
    }

    private Explanation diff(TableMismatched mismatch, Comparison comparison) {
        Subject subject = Subject.of(mismatch);
        try (Snapshot snapshot = new Snapshot()) {
            Coverage coverage = Coverage.of(comparison, snapshot);
            if (coverage instanceof Coverage.Superseded superseded) {
                return new Explanation(subject.failed(Verdict.SUPERSEDED, superseded.reason()));
            }
            Coverage.ledgerEntry(comparison, snapshot)
                    .ifPresent(load -> requireUnchanged(load, comparison.task().files()));
            long expectedRows = Math.max(
                    requireNonNullElse(mismatch.getSourceRows(), 0L), requireNonNullElse(mismatch.getTargetRows(), 0L));
            Tally tally = RowDiff.of(comparison, coverage, snapshot, warehouses.scratch(), expectedRows);

            SpecificRecordBase outcome = subject.<SpecificRecordBase>newOutcome(
                    tally.kinds().isEmpty() ? TableMatched::new : MismatchExplained::new, snapshot.takenAt());
            outcome.put(
                    "scope",
                    Scope.newBuilder(mismatch.getScope())
                            .setCoverage(coverage.label())
                            .setExcludedColumns(comparison.pairing().excluded())
                            .build());
            outcome.put("rows", tally.counts());
            outcome.put("key", tally.key().names());
            outcome.put("keyOrigin", tally.key().origin().name());
            outcome.put(
                    "schemaFindings",
                    comparison.pairing().findings().stream()
                            .map(finding -> new SchemaFinding(
                                    finding.column(), finding.level().name(), finding.message()))
                            .toList());
            outcome.put("warnings", tally.warnings());
            return outcome instanceof MismatchExplained explained
                    ? withDifferences(explained, tally)
                    : new Explanation(outcome);
        }
    }

    private static Explanation withDifferences(MismatchExplained explained, Tally tally) {
        List<DifferencesFound> chunks = DifferenceChunks.of(explained, tally.differences());
        explained.setKinds(tally.kinds().stream().map(MismatchKind::name).toList());
        explained.setColumns(tally.changedColumns());
        explained.setDifferenceChunks(chunks.size());
        explained.setDifferencesTruncated(tally.isListCut());
        return new Explanation(chunks, explained);
    }

    /** A file that was overwritten after its load says nothing about the load, so it must not raise an alarm. */
    private static void requireUnchanged(LedgerEntry load, List<String> compared) {
        for (LedgerEntry.LoadedFile file : load.files()) {
            if (compared.contains(file.path())
                    && !FileSet.checksum(Path.of(file.path())).equals(file.checksum())) {
                throw LoadproofException.invalid(
                        file.path()
                                + " has changed since it was loaded, so the load cannot be proved. Keep a file as it is until its load has a verdict.");
            }
        }
    }
}

package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.KeyAudit;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.metrics.Metrics;
import dev.loadproof.model.Role;
import dev.loadproof.schemas.EvidenceChunks;
import dev.loadproof.schemas.events.TableMismatched;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.specific.SpecificRecordBase;

/** Checks a comparison that cannot share a statement: it is streamed, limited to partitions, or looks at other levels. */
final class SoloScan {
    private SoloScan() {}
    /** Empty if neither side has a row in the spec's partitions. Their names may be spelled in a way that we do not know, so that proves nothing. */
    static Optional<List<SpecificRecord>> of(Job job, ReadTransactions reads) {
        PreparedComparison comparison = job.comparison();
        Depth depth = comparison.depth();
        KeyAudit.check(comparison, reads);
        if (depth.readsEveryRow() && !depth.alwaysMeasures()) {
            Buckets whole = job.keyForHint()
                    .map(key ->
                            new Buckets(comparison, reads, key, job.request().estimatedRows()))
                    .orElseGet(() -> new Buckets(comparison, reads, Key.NONE, 0));
            long source = whole.rows(Role.SOURCE);
            long target = whole.rows(Role.TARGET);
            if (comparison.partitions() != null && source + target == 0) {
                return Optional.empty();
            }
            SpecificRecordBase outcome =
                    job.judged(reads, source, target, whole.differing().isEmpty());
            if (outcome instanceof TableMismatched mismatch) {
                whole.hint().ifPresent(hint -> mismatch.setLead(hint.toText()));
            }
            return Optional.of(List.of(outcome));
        }
        Metrics metrics = Metrics.asCheck(comparison, reads);
        long source = metrics.rows(Role.SOURCE);
        long target = metrics.rows(Role.TARGET);
        if (comparison.partitions() != null && source + target == 0) {
            return Optional.empty();
        }
        PreparedComparison read = metrics.sampled();
        boolean equal = (depth.readsEveryRow() || !metrics.differ())
                && (!depth.rows()
                        || new Buckets(read, reads, Key.NONE, 0).differing().isEmpty());
        SpecificRecordBase outcome = new Job(job.request(), read).judged(reads, source, target, equal);
        return Optional.of(
                outcome instanceof TableMismatched || !depth.alwaysMeasures()
                        ? List.of(outcome)
                        : EvidenceChunks.before(outcome, List.of(), metrics.notes()));
    }
}

package dev.loadproof.comparison.fingerprint;

import dev.loadproof.comparison.Buckets;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.KeyAudit;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.metrics.Metrics;
import dev.loadproof.model.Role;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.StageResult;
import java.util.Optional;

/** Checks a comparison that cannot share a statement: it is streamed, limited to partitions, or looks at other levels. */
final class SoloScan {
    private SoloScan() {}

    /** Empty if neither side has a row in the spec's partitions. Their names may be spelled in a way that we do not know, so that proves nothing. */
    static Optional<StageResult> of(Scan scan, ReadTransactions reads) {
        PreparedComparison comparison = scan.comparison();
        Depth depth = comparison.depth();
        KeyAudit.check(comparison, reads);
        if (depth.isRowsAlone()) {
            Optional<StageResult> alarm = scan.keyForFirstLook().flatMap(key -> FirstLook.alarmOf(scan, reads, key));
            if (alarm.isPresent()) {
                return alarm;
            }
            Buckets whole = scan.keyForHint()
                    .map(key -> new Buckets(comparison, reads, key, scan.rowsPerSide()))
                    .orElseGet(() -> new Buckets(comparison, reads, Key.NONE, 0));
            long source = whole.rows(Role.SOURCE);
            long target = whole.rows(Role.TARGET);
            return comparison.partitions() != null && source + target == 0
                    ? Optional.empty()
                    : Optional.of(scan.ofWholeTable(
                            reads,
                            source,
                            target,
                            whole.differing().isEmpty(),
                            CellValues.NONE,
                            whole.hint().orElse(null)));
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
        return Optional.of(new Scan(scan.request(), read)
                .ofWholeTable(
                        reads,
                        source,
                        target,
                        equal,
                        depth.alwaysMeasures() ? metrics.values() : CellValues.NONE,
                        null));
    }
}

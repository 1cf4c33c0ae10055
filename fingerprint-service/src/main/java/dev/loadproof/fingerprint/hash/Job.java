package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Depth;
import dev.loadproof.comparison.Extent;
import dev.loadproof.comparison.Key;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.rules.RuleEvaluator;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.RuleEffect;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import dev.loadproof.schemas.events.ValidationFailed;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecordBase;

/** A requested comparison that is ready to be hashed, and the events that can end it. */
record Job(Request request, PreparedComparison comparison) {
    private static final long ROWS_WORTH_A_HINT = 100_000;

    /** The key by which a large comparison is split at once. That doubles a native scan's time, but adds little to a portable one. */
    Optional<Key> keyForHint() {
        return comparison
                .givenKey()
                .filter(key -> !key.columns().isEmpty()
                        && request.estimatedRows() >= ROWS_WORTH_A_HINT
                        && comparison.hashing().strategy() == TableOption.Strategy.PORTABLE
                        && comparison.partitions() == null);
    }

    /** Whether one fingerprint of each side, in SQL, is all that it takes. */
    boolean isPlain() {
        Depth depth = comparison.depth();
        return comparison.spec().load() == null
                && keyForHint().isEmpty()
                && comparison.partitions() == null
                && comparison.hashing().isInSql()
                && depth.readsEveryRow()
                && !depth.alwaysMeasures()
                && !comparison.option(TableOption.STRICT_KEY)
                && !comparison.option(TableOption.SHOW_SQL)
                && comparison.option(TableOption.ACCEPT).isEmpty();
    }
    /** Judges two sides that should hold the same rows. */
    SpecificRecordBase judged(ReadTransactions reads, long sourceRows, long targetRows, boolean equal) {
        Coverage coverage = new Coverage.WholeTable();
        return equal && !comparison.pairing().fails()
                ? passed(reads, coverage, sourceRows, comparison.warnings(sourceRows, targetRows))
                : mismatched(reads, coverage, sourceRows, targetRows, sourceRows != targetRows);
    }
    /** A match, unless something went uncompared. */
    SpecificRecordBase passed(ReadTransactions reads, Coverage coverage, long rows, List<String> warnings) {
        Optional<String> doubt = comparison.whyUnproven();
        SpecificRecordBase outcome =
                outcome(doubt.isPresent() ? ValidationFailed::new : TableMatched::new, reads, coverage);
        if (outcome instanceof ValidationFailed unproven) {
            unproven.setVerdict(Verdict.UNPROVEN.name());
            unproven.setReason(doubt.orElseThrow());
        } else {
            Key key = comparison.givenKey().orElse(Key.NONE);
            outcome.put("key", key.names());
            outcome.put("keyOrigin", key.origin().name());
        }
        outcome.put("rows", new RowCounts(rows, rows, rows, 0L, 0L, 0L, 0L, doubt.isEmpty()));
        outcome.put("warnings", warnings);
        outcome.put(
                "strategy",
                comparison.depth().rows() ? comparison.hashing().strategy().name() : null);
        outcome.put(
                "rules",
                new RuleEvaluator(comparison)
                        .effects().keySet().stream()
                                .map(rule -> new RuleEffect(rule, 0L))
                                .toList());
        return outcome;
    }

    TableMismatched mismatched(
            ReadTransactions reads, Coverage coverage, long sourceRows, long targetRows, boolean countsDiffer) {
        TableMismatched mismatched = outcome(TableMismatched::new, reads, coverage);
        mismatched.setProvisional(
                (!countsDiffer || comparison.option(TableOption.RECHECK).isPresent())
                        && !comparison.pairing().fails());
        mismatched.setSourceRows(sourceRows);
        mismatched.setTargetRows(targetRows);
        mismatched.setTask(comparison.spec().toJson());
        return mismatched;
    }

    private <T extends SpecificRecordBase> T outcome(
            Supplier<T> constructor, ReadTransactions reads, Coverage coverage) {
        T outcome = request.subject().newOutcome(constructor, reads.takenAt());
        Extent extent = comparison.extent(coverage);
        outcome.put(
                "scope",
                new Scope(
                        extent.coverage(),
                        extent.filter(),
                        extent.excludedColumns(),
                        extent.files(),
                        extent.partitions(),
                        extent.pinned(),
                        extent.options()));
        outcome.put(
                "schemaFindings",
                comparison.pairing().findings().stream()
                        .map(finding -> new SchemaFinding(
                                finding.column(), finding.level().name(), finding.message()))
                        .toList());
        outcome.put("queryIds", reads.context().queryIds());
        outcome.put(
                "statements",
                comparison.option(TableOption.SHOW_SQL) ? reads.context().statements() : List.of());
        return outcome;
    }
}

package dev.loadproof.fingerprint.hash;

import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Coverage;
import dev.loadproof.comparison.Fingerprint;
import dev.loadproof.comparison.Key;
import dev.loadproof.schemas.Subject;
import dev.loadproof.schemas.events.RowCounts;
import dev.loadproof.schemas.events.SchemaFinding;
import dev.loadproof.schemas.events.Scope;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.TableMismatched;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** A requested comparison that is ready to be hashed, and the events that can end it. */
record Job(Subject subject, Comparison comparison) {
    private static final int LISTED_FILES = 100;

    /** Judges the two fingerprints of a whole-table comparison. */
    SpecificRecord outcome(Instant readAt, Fingerprint source, Fingerprint target) {
        Coverage coverage = new Coverage.WholeTable();
        return source.equals(target) && !comparison.pairing().fails()
                ? matched(readAt, coverage, source.rows(), Comparison.warningsFor(source.rows(), target.rows()))
                : mismatched(readAt, coverage, source.rows(), target.rows(), source.rows() != target.rows());
    }

    TableMatched matched(Instant readAt, Coverage coverage, long rows, List<String> warnings) {
        Key key = comparison.givenKey().orElse(Key.NONE);
        TableMatched matched = subject.newOutcome(TableMatched::new, readAt);
        matched.setScope(scope(coverage));
        matched.setRows(new RowCounts(rows, rows, rows, 0L, 0L, 0L, 0L, true));
        matched.setKey(key.names());
        matched.setKeyOrigin(key.origin().name());
        matched.setSchemaFindings(findings());
        matched.setWarnings(warnings);
        return matched;
    }

    TableMismatched mismatched(
            Instant readAt, Coverage coverage, long sourceRows, long targetRows, boolean countsDiffer) {
        TableMismatched mismatched = subject.newOutcome(TableMismatched::new, readAt);
        mismatched.setScope(scope(coverage));
        mismatched.setProvisional(!countsDiffer && !comparison.pairing().fails());
        mismatched.setSourceRows(sourceRows);
        mismatched.setTargetRows(targetRows);
        mismatched.setSchemaFindings(findings());
        mismatched.setTask(comparison.task().toJson());
        return mismatched;
    }

    private Scope scope(Coverage coverage) {
        return new Scope(
                coverage.label(),
                comparison.source().filter(),
                comparison.pairing().excluded(),
                comparison.task().files().stream().limit(LISTED_FILES).toList(),
                List.of(),
                false,
                Map.of());
    }

    private List<SchemaFinding> findings() {
        return comparison.pairing().findings().stream()
                .map(finding ->
                        new SchemaFinding(finding.column(), finding.level().name(), finding.message()))
                .toList();
    }
}

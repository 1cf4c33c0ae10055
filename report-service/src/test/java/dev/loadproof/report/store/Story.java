package dev.loadproof.report.store;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.platform.events.OutcomeWriter;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** Writes the events of one pair of tables, each a second after the last. */
final class Story {
    static final Instant START = Instant.parse("2026-03-01T06:00:00Z");

    private final String table;
    private int count;

    Story(String table) {
        this.table = table;
    }

    String target() {
        return "wh:b." + table;
    }

    Instant now() {
        return START.plusSeconds(count);
    }

    private ComparisonRef next(String pair, String source) {
        String id = table + "-" + ++count;
        return new ComparisonRef(id, "run " + id, pair, source, target(), "load " + count, null, 1);
    }

    /** A check of the pair that reads these partitions, or all for null, and finds so many rows changed in each bad one. */
    List<SpecificRecord> check(
            List<String> read, Collection<String> bad, long rowsEach, String column, Map<String, String> options) {
        Scope scope = new Scope(
                        read == null ? Scope.Part.WHOLE_TABLE : Scope.Part.PARTITIONS,
                        null,
                        options.containsKey("requested") ? List.of("v") : List.of(),
                        List.of(),
                        read == null ? List.of() : read,
                        false,
                        options)
                .noting(bad.isEmpty() ? Map.of() : Map.of(Scope.DIFFERENCES_LOCATED, "true"));
        CellValues values = CellValues.ofMetrics(
                List.of(),
                bad.stream()
                        .map(name -> new CellValues.Partition(name, CellValues.Status.DIFFERENT, 1, 1))
                        .toList());
        return ended(next("twins", "wh:a." + table), scope, 1000, bad.size() * rowsEach, column, values);
    }

    List<SpecificRecord> differs(long rows, String column) {
        return check(null, List.of("mon"), rows, column, Map.of());
    }

    List<SpecificRecord> matches() {
        return check(null, List.of(), 0, "", Map.of());
    }

    List<SpecificRecord> proof(String file, long rows, long wrong, boolean isFullRefresh) {
        return ended(
                next(null, file),
                Scope.unread(List.of(file), isFullRefresh ? Map.of(Scope.FULL_REFRESH, "true") : Map.of()),
                rows,
                wrong,
                "v",
                CellValues.NONE);
    }

    List<SpecificRecord> failedLoad(String file) {
        return failed(next(null, file), Scope.unread(List.of(file), Map.of()));
    }

    List<SpecificRecord> outage() {
        return failed(next("twins", "wh:a." + table), Scope.UNREAD);
    }

    /** The error of a load that could not be planned. */
    List<SpecificRecord> unplanned(Map<String, String> options) {
        return failed(next(null, null), Scope.unread(List.of(), options));
    }

    private List<SpecificRecord> failed(ComparisonRef ref, Scope scope) {
        return OutcomeWriter.eventsOf(new Outcome.NoProof(
                ref, now(), Details.NONE.within(scope), null, Outcome.Why.ERROR, "It failed.", false));
    }

    private List<SpecificRecord> ended(
            ComparisonRef ref, Scope scope, long rows, long changed, String column, CellValues values) {
        Details details = new Details(scope, List.of(), List.of(), null, Map.of(), List.of(), List.of(), values);
        Counts counts = new Counts(rows, rows, rows - changed, 0, changed, 0, 0, true);
        return OutcomeWriter.eventsOf(
                changed == 0
                        ? new Outcome.Match(ref, now(), details, counts, UsedKey.NONE)
                        : new Outcome.Mismatch(
                                ref,
                                now(),
                                details,
                                counts,
                                UsedKey.NONE,
                                List.of(MismatchKind.CHANGED_VALUES),
                                List.of(new ChangedColumn(column, changed, null, null)),
                                false));
    }
}

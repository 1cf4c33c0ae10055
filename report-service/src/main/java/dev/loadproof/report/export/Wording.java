package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The sentences that the exports share. None is escaped yet. */
final class Wording {
    private Wording() {}

    static String version() {
        return "Loadproof " + requireNonNullElse(Wording.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String pair(Result result) {
        return result.source() == null ? result.target() : result.source() + " against " + result.target();
    }

    /** What goes before a count of differences. */
    static String atLeast(Result result) {
        return result.rows() == null || result.rows().exact() ? "" : "at least ";
    }

    /** Whatever needs attention comes first; the run's own order breaks ties. */
    static List<Result> worstFirst(Run run) {
        return run.listedResults().stream()
                .sorted(Comparator.comparing((Result result) -> result.is(Verdict.MATCH))
                        .thenComparing(result -> !result.is(Verdict.MISMATCH)))
                .toList();
    }

    /** What was found, beyond the row counts and the {@link HarmlessFindings}. */
    static List<String> findings(Result result) {
        List<String> lines = new ArrayList<>();
        if (result.error() != null) {
            lines.add(result.error());
        }
        if (result.stale()) {
            lines.add("Stale: the table has had a later load or a later mismatch.");
        }
        if (inFlight(result) > 0) {
            lines.add("In flight: " + Terminal.counted(inFlight(result), "row") + ", still changing on both sides.");
        }
        if (!result.kinds().isEmpty()) {
            lines.add("Kinds: " + String.join(", ", result.kinds()));
        }
        if (result.rows() != null && !result.rows().exact()) {
            lines.add("The counts of differences are lower bounds.");
        }
        result.columns().forEach(column -> lines.add(changes(column, result)));
        result.schema().stream()
                .filter(finding -> !HarmlessFindings.includes(finding))
                .forEach(finding -> lines.add("Schema " + Names.fold(finding.level()) + ": "
                        + (finding.column() == null ? "" : finding.column() + ": ") + finding.message()));
        result.warnings().forEach(warning -> lines.add("Warning: " + warning));
        controlTotals(result).forEach(total -> lines.add("Control total " + total));
        return lines;
    }

    private static String changes(Result.ChangedColumn column, Result result) {
        return "Column " + column.name() + ": " + atLeast(result) + Terminal.counted(column.changed(), "row")
                + " changed" + (column.cause() == null ? "" : ", " + column.detail() + " (" + column.cause() + ")");
    }

    /** What the verdict speaks of, and under which rules. */
    static List<String> checked(Result result) {
        Result.Checked scope = result.scope();
        List<String> lines = new ArrayList<>();
        lines.add("Coverage: " + words(scope.coverage()));
        if (!result.key().isEmpty()) {
            lines.add("Key: " + String.join(", ", result.key()) + " (" + words(result.keyOrigin()) + ")");
        }
        if (scope.filter() != null) {
            lines.add("Filter: " + scope.filter());
        }
        result.rules()
                .forEach(rule -> lines.add("Rule: " + rule.rule() + "; it excused " + atLeast(result)
                        + Terminal.counted(rule.excused(), "row")));
        Map<String, String> options = new LinkedHashMap<>(scope.options());
        Optional<String> moreFiles = Optional.ofNullable(options.remove(Scope.MORE_FILES))
                .map(Long::valueOf)
                .flatMap(Wording::more);
        options.remove(Scope.IN_FLIGHT);
        options.forEach((option, value) -> lines.add("Option " + option + ": " + value));
        addList(
                "Partitions",
                scope.partitions().stream()
                        .map(name -> requireNonNullElse(name, "NULL"))
                        .toList(),
                lines);
        addList(
                "Strategy",
                Stream.ofNullable(result.strategy()).map(Wording::words).toList(),
                lines);
        addList("Columns left out", scope.excludedColumns(), lines);
        addList(
                "Files",
                Stream.concat(scope.files().stream(), moreFiles.stream()).toList(),
                lines);
        addList("Load", Stream.ofNullable(result.loadId()).toList(), lines);
        addList("Batch", Stream.ofNullable(result.batchId()).toList(), lines);
        return lines;
    }

    private static void addList(String label, List<String> items, List<String> lines) {
        if (!items.isEmpty()) {
            lines.add(label + ": " + String.join(", ", items));
        }
    }

    private static String words(String constant) {
        return Names.fold(constant).replace('_', ' ');
    }

    static List<Evidence.Metric> controlTotalsOf(Result result) {
        return result.metrics().stream().filter(Evidence.Metric::declared).toList();
    }

    static List<String> controlTotals(Result result) {
        return controlTotalsOf(result).stream()
                .map(total -> nameOf(total) + ": " + requireNonNullElse(total.source(), "NULL") + " in the source, "
                        + requireNonNullElse(total.target(), "NULL") + " in the target ("
                        + (total.equal() ? "agrees" : "differs") + ")")
                .toList();
    }

    static String nameOf(Evidence.Metric metric) {
        return metric.name() + (metric.column() == null ? "" : " of " + metric.column());
    }

    static long inFlight(Result result) {
        return result.rows() == null ? 0 : requireNonNullElse(result.rows().inFlight(), 0L);
    }

    /** How many differing rows there are beyond those shown, as "and 12 more"; empty if none. */
    static Optional<String> rowsBeyond(long shown, Result result) {
        Result.Rows rows = result.rows();
        return more(rows == null ? 0 : rows.changed() + rows.added() + rows.removed() - shown)
                .map(more -> more.replace("and ", "and " + atLeast(result)));
    }

    static Optional<String> more(long count) {
        return count > 0 ? Optional.of("and " + Terminal.number(count) + " more") : Optional.empty();
    }

    static List<Difference> listed(Result result, boolean accepted) {
        return result.differences().stream()
                .filter(row -> row.change().equals(CellValues.Change.ACCEPTED.name()) == accepted)
                .toList();
    }

    /** The first few, and how many more there are. */
    static String some(List<String> items, int most) {
        return String.join(", ", items.subList(0, Math.min(most, items.size())))
                + more((long) items.size() - most).map(more -> " " + more).orElse("");
    }

    /** The first few places where a cause shows. */
    static String places(CauseGroup group, int most) {
        return some(
                group.members().stream()
                        .map(member -> member.target() + (member.column() == null ? "" : " (" + member.column() + ")"))
                        .toList(),
                most);
    }
}

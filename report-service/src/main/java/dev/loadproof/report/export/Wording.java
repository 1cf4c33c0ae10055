package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Names;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Followup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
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

    /** What was found, beyond the row counts. */
    static List<String> findings(Result result) {
        List<String> lines = new ArrayList<>();
        if (result.error() != null) {
            lines.add(result.error());
        }
        if (!result.kinds().isEmpty()) {
            lines.add("Kinds: " + String.join(", ", result.kinds()));
        }
        if (result.rows() != null && !result.rows().exact()) {
            lines.add("The counts of differences are lower bounds.");
        }
        result.columns().forEach(column -> lines.add(changes(column, result)));
        result.schema()
                .forEach(finding -> lines.add("Schema " + Names.fold(finding.level()) + ": "
                        + (finding.column() == null ? "" : finding.column() + ": ") + finding.message()));
        result.warnings().forEach(warning -> lines.add("Warning: " + warning));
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
        scope.options().forEach((option, value) -> lines.add("Option " + option + ": " + value));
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
        addList("Files", scope.files(), lines);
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

    /** What became of the failures that the run was asked to check again. */
    static List<String> followup(Run run) {
        Followup followup = run.followup();
        if (followup == null) {
            return List.of();
        }
        boolean isOfKeys = run.listedResults().stream()
                .anyMatch(result -> result.scope().options().containsKey(TableOptions.KEYS));
        BiFunction<String, List<String>, String> line = (label, tables) -> label + ": "
                + (tables.isEmpty() ? "none" : Terminal.number(tables.size()) + " (" + some(tables, 10) + ")");
        List<String> lines = new ArrayList<>(List.of(
                line.apply(isOfKeys ? "Tables fixed, as far as these keys go" : "Tables fixed", followup.fixed()),
                line.apply("Tables still failing", followup.stillFailing()),
                line.apply(
                        "Tables with something new",
                        followup.fresh().stream()
                                .map(failure -> failure.table() + ": " + String.join(" and ", failure.what()))
                                .toList())));
        if (!followup.notChecked().isEmpty()) {
            lines.add(line.apply("Tables not checked again", followup.notChecked()));
        }
        return lines;
    }

    /** The first few, and how many more there are. */
    static String some(List<String> items, int most) {
        return String.join(", ", items.subList(0, Math.min(most, items.size())))
                + (items.size() > most ? " and " + Terminal.number((long) items.size() - most) + " more" : "");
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

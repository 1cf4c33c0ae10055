package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run for people to read: what each mismatch consists of, then a line per table, then the share that match. */
public final class TextReport {
    private static final int ROWS_SHOWN = 5;
    private static final int CELLS_SHOWN = 6;
    private static final int LONGEST_VALUE = 60;

    private final PrintWriter out;

    public TextReport(PrintWriter out) {
        this.out = out;
    }

    public void print(Run run) {
        List<Result> results = run.listedResults();
        results.forEach(this::printDetails);
        List<String> harmless = HarmlessFindings.of(results);
        harmless.forEach(line -> out.println("warning: " + Terminal.visible(line)));
        if (!harmless.isEmpty()) {
            out.println();
        }
        CausesReport.print(run, out);
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("VERDICT", "SOURCE", "TARGET", "ROWS", "DIFFERENCES"));
        results.forEach(result -> table.add(List.of(
                result.verdict() + (result.stale() ? " (stale)" : ""),
                requireNonNullElse(result.source(), "-"),
                result.target(),
                result.rows() == null ? "-" : Terminal.number(result.rows().source()),
                headline(result))));
        Terminal.printTable(table, Set.of(3), out);
        out.println();
        Standing.tablesOf(run.with(List.of()))
                .forEach((head, tables) -> out.println(Terminal.visible(RunWording.line(head, tables))));
        RunWording.caveats(run).forEach(line -> out.println(Terminal.visible(line)));
        out.println(share(run));
    }

    public static String share(Run run) {
        String others = run.summary().entrySet().stream()
                .filter(count -> !count.getKey().equals("match") && count.getValue() > 0)
                .map(count -> ", " + Terminal.number(count.getValue()) + " " + count.getKey())
                .collect(joining());
        String percent = run.matchPercent() == null
                ? ""
                : " (" + run.matchPercent().stripTrailingZeros().toPlainString() + "%)";
        String unfinished = run.status() == Run.Status.COMPLETED
                ? ""
                : " The run is still " + Names.fold(run.status().name()) + ".";
        return Terminal.number(run.summary().getOrDefault("match", 0L)) + " of "
                + Terminal.counted(run.finished(), "table") + (run.finished() == 1 ? " matches" : " match") + percent
                + others + "." + unfinished;
    }

    /** The counts and kinds of a mismatch in a few words. */
    public static String headline(Result result) {
        List<String> counts = new ArrayList<>();
        Result.Rows rows = result.rows();
        if (rows != null) {
            BiConsumer<Long, String> mention = (count, what) -> {
                if (count > 0) {
                    counts.add(Wording.atLeast(result) + Terminal.number(count) + " " + what);
                }
            };
            mention.accept(rows.changed(), "changed");
            mention.accept(rows.added(), "added");
            mention.accept(rows.removed(), "removed");
            mention.accept(rows.accepted(), "accepted");
            mention.accept(Wording.inFlight(result), "in flight");
        }
        String kinds = String.join(", ", result.kinds());
        return counts.isEmpty() ? kinds : String.join(", ", counts) + (kinds.isEmpty() ? "" : " (" + kinds + ")");
    }

    private void printDetails(Result result) {
        List<String> lines = new ArrayList<>();
        if (result.error() != null) {
            lines.add(result.error());
        }
        result.schema().stream()
                .filter(finding -> !HarmlessFindings.includes(finding))
                .forEach(finding -> lines.add(Names.fold(finding.level()) + ": "
                        + (finding.column() == null ? "" : finding.column() + ": ") + finding.message()));
        result.warnings().forEach(warning -> lines.add("warning: " + warning));
        if (!result.differences().isEmpty()) {
            lines.add(
                    result.key().isEmpty()
                            ? "no key: rows are compared whole"
                            : "key: " + String.join(", ", result.key())
                                    + (result.keyOrigin().equals("INFERRED") ? " (inferred)" : ""));
        }
        result.columns()
                .forEach(column -> lines.add("column " + column.name() + ": "
                        + Wording.atLeast(result) + Terminal.counted(column.changed(), "row") + " changed"
                        + (column.cause() == null ? "" : ", " + column.detail() + " (" + column.cause() + ")")));
        lines.addAll(result.patterns());
        result.rules().stream()
                .filter(rule -> rule.excused() > 0)
                .forEach(rule -> lines.add(
                        rule.rule() + " excused " + Wording.atLeast(result) + Terminal.counted(rule.excused(), "row")));
        Wording.controlTotals(result).forEach(total -> lines.add("control total " + total));
        addSome(
                result.partitions(),
                partition -> "partition " + shown(partition.value()) + ": "
                        + Names.fold(partition.status()).replace('_', ' ') + ", "
                        + Terminal.number(partition.sourceRows()) + " -> "
                        + Terminal.counted(partition.targetRows(), "row"),
                result.partitions().size(),
                lines);
        List<Evidence.Metric> metrics = result.metrics().stream()
                .filter(metric ->
                        !metric.equal() && !metric.declared() && result.kinds().contains("METRICS"))
                .toList();
        addSome(
                metrics,
                metric -> "metric " + Wording.nameOf(metric)
                        + (metric.ofPartition() ? " in " + shown(metric.partition()) : "") + ": "
                        + shown(metric.source()) + " -> " + shown(metric.target()),
                metrics.size(),
                lines);
        List<Difference> listed = Wording.listed(result, false);
        listed.stream().limit(ROWS_SHOWN).forEach(difference -> lines.add(line(difference)));
        Wording.rowsBeyond(Math.min(ROWS_SHOWN, listed.size()), result)
                .filter(more -> !listed.isEmpty())
                .ifPresent(more -> lines.add(more
                        + (listed.size() <= ROWS_SHOWN
                                ? ""
                                : "; --format json lists "
                                        + (result.differencesTruncated()
                                                ? "the first " + Terminal.number(listed.size())
                                                : "them"))));
        addSome(
                Wording.listed(result, true),
                TextReport::line,
                result.rows() == null ? 0 : result.rows().accepted(),
                lines);
        result.suggestedRules().forEach(yaml -> {
            lines.add("if this is expected, add under the table in loadproof.yml:");
            yaml.lines().forEach(line -> lines.add("  " + line));
        });
        if (!lines.isEmpty()) {
            out.println(Terminal.visible((result.source() == null ? "" : result.source() + " -> ") + result.target()));
            lines.forEach(line -> out.println("  " + Terminal.visible(line)));
            out.println();
        }
    }

    private static <T> void addSome(List<T> items, Function<T, String> line, long total, List<String> lines) {
        items.stream().limit(ROWS_SHOWN).map(line).forEach(lines::add);
        Wording.more(items.isEmpty() ? 0 : total - Math.min(ROWS_SHOWN, items.size()))
                .ifPresent(lines::add);
    }

    private static String line(Difference difference) {
        Map<String, @Nullable String> source = difference.source();
        Map<String, @Nullable String> target = difference.target();
        Map<String, @Nullable String> values = requireNonNullElse(source, requireNonNullElse(target, Map.of()));
        List<String> cells = values.keySet().stream()
                .filter(column -> !difference.key().containsKey(column))
                .map(column -> source != null && target != null
                        ? column + ": " + shown(source.get(column)) + " -> " + shown(target.get(column))
                        : column + "=" + shown(values.get(column)))
                .toList();
        String key = difference.key().entrySet().stream()
                .map(part -> part.getKey() + "=" + shown(part.getValue()))
                .collect(joining(", "));
        return String.format(Locale.ROOT, "%-7s ", Names.fold(difference.change()))
                + (key.isEmpty() ? "" : key + "  ")
                + Wording.some(cells, CELLS_SHOWN)
                + (difference.duplicate() == null ? "" : "  [" + difference.duplicate() + "]");
    }

    /** Quoted unless it is plainly a number, so that NULL, 'NULL' and '' look different. */
    private static String shown(@Nullable String value) {
        if (value == null) {
            return "NULL";
        }
        return value.matches("-?[0-9.]+")
                ? value
                : "'" + (value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value) + "'";
    }
}

package dev.loadproof.report.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Difference;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as one HTML file to print or archive: what was compared, under which rules, when, and by which version. */
final class SignOffReport {
    private static final int PLACES_SHOWN = 20;
    private static final int ROWS_SHOWN = 10;
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <style>
            :root { color-scheme: light dark; }
            body { font: 14px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2.5rem auto; padding: 0 1.5rem; }
            h1 { font-size: 1.6rem; margin: 0 0 1rem; }
            h2 { font-size: 1.15rem; margin: 2.2rem 0 .5rem; }
            h3 { font-size: 1rem; margin: 1.4rem 0 .2rem; }
            h1, h3, td, li { overflow-wrap: break-word; white-space: pre-wrap; }
            ul { margin: .2rem 0 .5rem; padding-left: 1.2rem; }
            table { border-collapse: collapse; width: 100%; }
            th, td { border-bottom: 1px solid #8884; padding: .35rem .6rem; text-align: left; vertical-align: top; }
            th { font-size: .8rem; opacity: .75; }
            .counts :nth-child(n+4):is(td, th), :is(.tables, .causes) :nth-child(2):is(td, th),
            :is(.rules, .totals) :nth-child(n+3):is(td, th) { text-align: right; font-variant-numeric: tabular-nums; }
            .counts td:nth-child(n+4), .facts td:first-child { white-space: nowrap; }
            :is(.rows, .facts, .tables, .rules) td:not(:first-child), .counts td:nth-child(2), .counts td:nth-child(3) { overflow-wrap: anywhere; }
            .counts th:nth-child(2), .counts th:nth-child(3) { width: 24%; }
            .facts thead { display: none; }
            .facts td:first-child, .tables td:first-child { width: 22%; font-weight: 600; }
            .passed, .failed { font-size: 1.1rem; font-weight: 600; padding: .8rem 1rem; border-left: 4px solid; }
            .passed { border-color: #1a7f4b; background: #1a7f4b1a; }
            .failed { border-color: #c9352b; background: #c9352b1a; }
            .signature td { height: 3rem; }
            section, tr { break-inside: avoid; }
            h2, h3 { break-after: avoid; }
            @page { size: landscape; margin: 14mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt sans-serif; } }
            @media print {
              :root { color-scheme: light; print-color-adjust: exact; }
              body { font-size: 9pt; max-width: none; margin: 0; padding: 0; }
              h2 { margin-top: 1.3rem; }
              th, td { padding: .2rem .5rem; }
              th { font-size: 8pt; }
              .counts :is(td, th) { font-size: 7pt; padding: .2rem .25rem; }
            }
            </style>""";

    private final PrintWriter out;

    SignOffReport(PrintWriter out) {
        this.out = out;
    }

    void print(Run run) {
        List<Result> results = Wording.worstFirst(run);
        boolean passed = run.status() == Run.Status.COMPLETED
                && !results.isEmpty()
                && results.stream().allMatch(result -> result.is(Verdict.MATCH) && !result.stale());
        out.println(HEAD);
        out.println(element("title", "Loadproof sign-off: " + run.title()) + "\n</head>\n<body>");
        out.println(element("h1", "Sign-off report: " + run.title()));
        out.println(
                "<p class=\"" + (passed ? "passed" : "failed") + "\">" + Markup.html(TextReport.share(run)) + "</p>");
        printList(RunWording.caveats(run));
        printAccounting(run);
        out.println(element("h2", "This run"));
        printTable(
                "facts",
                List.of("Fact", "Value"),
                Stream.concat(
                        Stream.of(List.of(
                                "Run",
                                run.runId() + ", started " + Wording.time(run.startedAt()) + ", "
                                        + Names.fold(run.status().name()))),
                        RunWording.facts(run).entrySet().stream()
                                .map(fact -> List.of(fact.getKey(), fact.getValue()))));
        printPart(
                "Rules",
                "rules",
                List.of("Table", "Rule, with its reason", "Rows excused"),
                results.stream()
                        .flatMap(result -> result.rules().stream()
                                .filter(rule -> rule.excused() > 0)
                                .map(rule -> List.of(
                                        result.target(),
                                        rule.rule(),
                                        Wording.atLeast(result) + Terminal.number(rule.excused())))));
        printPart(
                "Control totals",
                "totals",
                List.of("Table", "Total", "Source", "Target", "Outcome"),
                results.stream()
                        .flatMap(result -> Wording.controlTotalsOf(result).stream()
                                .map(total -> List.of(
                                        result.target(),
                                        Wording.nameOf(total),
                                        requireNonNullElse(total.source(), "NULL"),
                                        requireNonNullElse(total.target(), "NULL"),
                                        total.equal() ? "agrees" : "DIFFERS"))));
        printPart(
                "Causes",
                "causes",
                List.of("Cause", "Tables", "Where"),
                CauseGroup.of(results).stream()
                        .map(group -> List.of(
                                group.title() + " (" + group.cause() + ")",
                                Terminal.number(group.tables()),
                                Wording.places(group, PLACES_SHOWN))));
        printCounts(results);
        out.println(element("h2", "What was compared, and what was found"));
        out.println(
                element("p", "A table that is not named here matched whole, with no filter, rule or column left out."));
        printList(HarmlessFindings.of(results).stream()
                .map(line -> "Schema warning: " + line)
                .toList());
        results.stream()
                .filter(result -> results.size() == 1 || !isPlainMatch(result))
                .forEach(this::printResult);
        out.println("<section>" + element("h2", "Sign-off"));
        printTable("signature", List.of("Name", "Role", "Date", "Signature"), Stream.of(List.of("", "", "", "")));
        out.println("</section>\n</body>\n</html>");
    }

    /** Excluded tables are all named, since no other part of the report has them. */
    private void printAccounting(Run run) {
        Set<String> excluded = Standing.tablesOf(run.with(List.of())).keySet();
        printPart(
                "Every table found",
                "tables",
                List.of("Standing", "Tables", "Which"),
                Standing.tablesOf(run).entrySet().stream()
                        .map(head -> List.of(
                                head.getKey(),
                                Terminal.number(head.getValue().size()),
                                Wording.some(
                                        head.getValue(),
                                        excluded.contains(head.getKey()) ? Integer.MAX_VALUE : PLACES_SHOWN))));
    }

    private static boolean isPlainMatch(Result result) {
        Result.Checked scope = result.scope();
        return result.is(Verdict.MATCH)
                && result.loadId() == null
                && scope.filter() == null
                && scope.coverage().equals(Scope.Part.WHOLE_TABLE.name())
                && Stream.of(
                                Wording.findings(result),
                                result.rules(),
                                scope.excludedColumns(),
                                scope.files(),
                                scope.options().keySet())
                        .allMatch(Collection::isEmpty);
    }

    private void printPart(String title, String style, List<String> headings, Stream<List<String>> rows) {
        List<List<String>> all = rows.toList();
        if (!all.isEmpty()) {
            out.println(element("h2", title));
            printTable(style, headings, all.stream());
        }
    }

    private void printList(List<String> lines) {
        if (!lines.isEmpty()) {
            out.println(lines.stream().map(line -> element("li", line)).collect(joining("\n", "<ul>\n", "\n</ul>")));
        }
    }

    private void printCounts(List<Result> results) {
        printPart(
                "Results",
                "counts",
                Stream.of(List.of("Verdict", "Source", "Target"), Count.headings(), List.of("Read at"))
                        .flatMap(List::stream)
                        .toList(),
                results.stream()
                        .map(result -> Stream.of(
                                        List.of(
                                                result.verdict() + (result.stale() ? " (stale)" : ""),
                                                requireNonNullElse(result.source(), ""),
                                                result.target()),
                                        Count.wordsOf(result),
                                        List.of(Wording.time(result.readAt())))
                                .flatMap(List::stream)
                                .toList()));
    }

    private void printResult(Result result) {
        out.println("<section>" + element("h3", result.verdict() + ": " + Wording.pair(result)));
        printList(Stream.of(Wording.checked(result), Wording.findings(result), result.patterns())
                .flatMap(List::stream)
                .toList());
        printRows(Wording.listed(result, false), shown -> Wording.rowsBeyond(shown, result));
        printRows(
                Wording.listed(result, true),
                shown -> Wording.more(requireNonNull(result.rows()).accepted() - shown));
        out.println("</section>");
    }

    private void printRows(List<Difference> rows, LongFunction<Optional<String>> more) {
        if (!rows.isEmpty()) {
            printTable(
                    "rows",
                    List.of("Change", "Key", "Source", "Target"),
                    rows.stream()
                            .limit(ROWS_SHOWN)
                            .map(row ->
                                    List.of(row.change(), cells(row.key()), cells(row.source()), cells(row.target()))));
            more.apply(Math.min(ROWS_SHOWN, rows.size())).ifPresent(line -> out.println(element("p", line)));
        }
    }

    private static String cells(@Nullable Map<String, @Nullable String> values) {
        return values == null
                ? ""
                : values.entrySet().stream()
                        .map(cell -> cell.getKey() + " = "
                                + (cell.getValue() == null ? "NULL" : "'" + cell.getValue() + "'"))
                        .collect(joining(", "));
    }

    private void printTable(String style, List<String> headings, Stream<List<String>> rows) {
        out.println("<table class=\"" + style + "\">\n<thead>" + row("th", headings) + "</thead>\n<tbody>");
        rows.forEachOrdered(cells -> out.println(row("td", cells)));
        out.println("</tbody>\n</table>");
    }

    private static String row(String tag, List<String> cells) {
        return cells.stream().map(cell -> element(tag, cell)).collect(joining("", "<tr>", "</tr>"));
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">" + Markup.html(text) + "</" + tag + ">";
    }
}

package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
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
            .counts :nth-child(n+4):is(td, th) { text-align: right; font-variant-numeric: tabular-nums; }
            .passed, .failed { font-size: 1.1rem; font-weight: 600; padding: .8rem 1rem; border-left: 4px solid; }
            .passed { border-color: #1a7f4b; background: #1a7f4b1a; }
            .failed { border-color: #c9352b; background: #c9352b1a; }
            .signature td { height: 3rem; }
            section, tr { break-inside: avoid; }
            </style>""";

    private final PrintWriter out;

    SignOffReport(PrintWriter out) {
        this.out = out;
    }

    void print(Run run) {
        List<Result> results = Wording.worstFirst(run);
        boolean passed = run.status() == Run.Status.COMPLETED
                && !results.isEmpty()
                && results.stream().allMatch(result -> result.is(Verdict.MATCH));
        out.println(HEAD);
        out.println(element("title", "Loadproof sign-off: " + run.title()) + "\n</head>\n<body>");
        out.println(element("h1", "Sign-off report: " + run.title()));
        out.println(
                "<p class=\"" + (passed ? "passed" : "failed") + "\">" + Markup.html(TextReport.share(run)) + "</p>");
        printTable(
                "run",
                List.of("Run", "Status", "Started", "Written by"),
                Stream.of(List.of(run.runId(), run.status().name(), Wording.time(run.startedAt()), Wording.version())));
        printCauses(CauseGroup.of(results));
        printCounts(results);
        out.println(element("h2", "What was compared, and what was found"));
        results.forEach(this::printResult);
        out.println(element("h2", "Sign-off"));
        printTable("signature", List.of("Name", "Role", "Date", "Signature"), Stream.of(List.of("", "", "", "")));
        out.println("</body>\n</html>");
    }

    private void printCauses(List<CauseGroup> groups) {
        if (!groups.isEmpty()) {
            out.println(element("h2", "Causes"));
            printTable(
                    "causes",
                    List.of("Cause", "Tables", "Where"),
                    groups.stream()
                            .map(group -> List.of(
                                    group.title() + " (" + group.cause() + ")",
                                    Terminal.number(group.tables()),
                                    Wording.places(group, PLACES_SHOWN))));
        }
    }

    private void printCounts(List<Result> results) {
        out.println(element("h2", "Results"));
        printTable(
                "counts",
                Stream.concat(Stream.of("Verdict", "Source", "Target"), Count.headings().stream())
                        .toList(),
                results.stream()
                        .map(result -> Stream.concat(
                                        Stream.of(
                                                result.verdict(),
                                                requireNonNullElse(result.source(), ""),
                                                result.target()),
                                        Count.wordsOf(result).stream())
                                .toList()));
    }

    private void printResult(Result result) {
        out.println("<section>" + element("h3", result.verdict() + ": " + Wording.pair(result)) + "\n<ul>");
        Stream.of(
                        List.of("Read at " + Wording.time(result.readAt())),
                        Wording.checked(result),
                        Wording.findings(result))
                .flatMap(List::stream)
                .forEach(line -> out.println(element("li", line)));
        out.println("</ul>");
        if (!result.differences().isEmpty()) {
            if (result.differences().size() > ROWS_SHOWN || result.differencesTruncated()) {
                out.println(element("p", "The first differing rows:"));
            }
            printTable(
                    "rows",
                    List.of("Change", "Key", "Source", "Target"),
                    result.differences().stream()
                            .limit(ROWS_SHOWN)
                            .map(row ->
                                    List.of(row.change(), cells(row.key()), cells(row.source()), cells(row.target()))));
        }
        out.println("</section>");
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

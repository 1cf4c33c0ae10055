package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** A run as a comment on a pull request. It lists no rows, since more people read those than may see the data. */
final class MarkdownReport {
    private static final int PLACES_SHOWN = 5;

    private final PrintWriter out;

    MarkdownReport(PrintWriter out) {
        this.out = out;
    }

    void print(Run run) {
        List<Result> results = Wording.worstFirst(run);
        out.println("## Loadproof: " + Markup.markdown(run.title()));
        out.println();
        out.println("**" + TextReport.share(run) + "**");
        printList(RunWording.caveats(run).stream());
        printList(Standing.tablesOf(run).entrySet().stream()
                .map(head -> RunWording.line(head.getKey(), head.getValue())));
        printCauses(CauseGroup.of(results));
        printCounts(results);
        printList(HarmlessFindings.of(results).stream().map(line -> "Schema warning: " + line));
        results.forEach(this::printFindings);
        out.println();
        out.println("### This run");
        printList(RunWording.facts(run).entrySet().stream().map(fact -> fact.getKey() + ": " + fact.getValue()));
        out.println();
        out.println(Wording.version() + ", run " + Markup.markdownName(run.runId()) + ", started "
                + Wording.time(run.startedAt()) + ".");
    }

    private void printCauses(List<CauseGroup> groups) {
        if (groups.isEmpty()) {
            return;
        }
        out.println();
        out.println("| Cause | Tables | Where |");
        out.println("|---|--:|---|");
        groups.forEach(group -> printRow(Stream.of(
                Markup.markdown(group.title()) + " (" + Markup.markdownName(group.cause()) + ")",
                Terminal.number(group.tables()),
                Markup.markdown(Wording.places(group, PLACES_SHOWN)))));
    }

    private void printCounts(List<Result> results) {
        out.println();
        printRow(Stream.concat(Stream.of("Verdict", "Source", "Target"), Count.headings().stream()));
        out.println("|---|---|---|" + "--:|".repeat(Count.values().length));
        for (Result result : results) {
            printRow(Stream.concat(
                    Stream.of(
                            (result.is(Verdict.MATCH)
                                            ? result.verdict()
                                            : "**" + Markup.markdown(result.verdict()) + "**")
                                    + (result.stale() ? " (stale)" : ""),
                            Markup.markdownName(requireNonNullElse(result.source(), "")),
                            Markup.markdownName(result.target())),
                    Count.wordsOf(result).stream()));
        }
    }

    private void printFindings(Result result) {
        List<String> findings = Wording.findings(result);
        if (findings.isEmpty() && Standing.of(result) == Standing.MATCHED) {
            return;
        }
        out.println();
        out.println("### " + Markup.markdown(Wording.pair(result)));
        printList(Stream.concat(findings.stream(), Wording.checked(result).stream()));
    }

    private void printList(Stream<String> lines) {
        List<String> items = lines.map(line -> "- " + Markup.markdown(line)).toList();
        if (!items.isEmpty()) {
            out.println();
            items.forEach(out::println);
        }
    }

    private void printRow(Stream<String> cells) {
        out.println(cells.collect(joining(" | ", "| ", " |")));
    }
}

package dev.loadproof.report.export;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A run as JUnit XML, a test case per pair. Whatever has no proof is an error: CI shows a skipped test as green. */
final class JunitReport {
    private final PrintWriter out;

    JunitReport(PrintWriter out) {
        this.out = out;
    }

    void print(Run run) {
        boolean isWhole = run.status() == Run.Status.COMPLETED;
        long tests = (long) run.listedResults().size() + (isWhole ? 0 : 1);
        long failures = run.summary().getOrDefault("mismatch", 0L);
        long errors = tests - failures - run.summary().getOrDefault("match", 0L);
        String totals = attribute("tests", tests)
                + attribute("failures", failures)
                + attribute("errors", errors)
                + attribute("skipped", 0);
        out.println("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        out.println("<testsuites name=\"loadproof\"" + totals + ">");
        out.println("  <testsuite" + attribute("name", run.title()) + totals
                + attribute("timestamp", Wording.time(run.startedAt()).replace("Z", "")) + ">");
        printProperties("    ", new TreeMap<>(Map.of("runId", run.runId(), "version", Wording.version())));
        run.listedResults().forEach(result -> printCase(run, result));
        if (!isWhole) {
            out.println("    <testcase" + attribute("classname", run.title()) + " name=\"the run completes\">");
            out.println("      <error" + attribute("type", run.status()) + attribute("message", TextReport.share(run))
                    + "/>");
            out.println("    </testcase>");
        }
        out.println("  </testsuite>");
        out.println("</testsuites>");
    }

    private void printCase(Run run, Result result) {
        out.println("    <testcase" + attribute("classname", requireNonNullElse(result.pair(), run.title()))
                + attribute("name", Wording.pair(result)) + ">");
        Result.Rows rows = result.rows();
        if (rows != null) {
            Map<String, Long> counts = new LinkedHashMap<>();
            Stream.of(Count.values()).forEach(count -> counts.put(count.key(), count.in(rows)));
            printProperties("      ", counts);
        }
        List<String> findings = Wording.findings(result);
        String text = Stream.concat(findings.stream(), Wording.checked(result).stream())
                .map(Markup::xml)
                .collect(joining("\n"));
        if (result.is(Verdict.MATCH)) {
            out.println("      <system-out>" + text + "</system-out>");
        } else {
            boolean differs = result.is(Verdict.MISMATCH);
            String element = differs ? "failure" : "error";
            String message = differs
                    ? TextReport.headline(result)
                    : findings.stream().findFirst().orElse(result.verdict());
            out.println("      <" + element + attribute("type", result.verdict()) + attribute("message", message) + ">"
                    + text + "</" + element + ">");
        }
        out.println("    </testcase>");
    }

    private void printProperties(String indent, Map<String, ?> properties) {
        out.println(indent + "<properties>");
        properties.forEach((name, value) ->
                out.println(indent + "  <property" + attribute("name", name) + attribute("value", value) + "/>"));
        out.println(indent + "</properties>");
    }

    private static String attribute(String name, Object value) {
        return " " + name + "=\"" + Markup.xml(value.toString()) + "\"";
    }
}

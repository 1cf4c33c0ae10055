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
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A run as JUnit XML, a test case per pair. Whatever has no proof is an error: CI shows a skipped test as green. */
final class JunitReport {
    private final XMLStreamWriter xml;
    private int depth;

    private JunitReport(XMLStreamWriter xml) {
        this.xml = xml;
    }

    static void print(Run run, PrintWriter out) {
        try {
            new JunitReport(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out)).write(run);
            out.println();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("The JUnit report cannot be written.", e);
        }
    }

    private void write(Run run) throws XMLStreamException {
        boolean isWhole = run.status() == Run.Status.COMPLETED;
        long tests = (long) run.listedResults().size() + (isWhole ? 0 : 1);
        long failures = run.summary().getOrDefault("mismatch", 0L);
        long errors = tests - failures - run.summary().getOrDefault("match", 0L);
        Object[] totals = {"tests", tests, "failures", failures, "errors", errors};
        xml.writeStartDocument("UTF-8", "1.0");
        open("testsuites", "name", "loadproof").attributes(totals);
        open("testsuite", "name", run.title()).attributes(totals);
        attributes("skipped", 0, "timestamp", Wording.time(run.startedAt()).replace("Z", ""));
        Map<String, String> properties =
                new LinkedHashMap<>(new TreeMap<>(Map.of("runId", run.runId(), "version", Wording.version())));
        properties.putAll(RunWording.facts(run));
        Standing.tablesOf(run.with(List.of()))
                .forEach((head, tables) -> properties.put(head, String.join(", ", tables)));
        Optional.of(String.join("; ", RunWording.caveats(run)))
                .filter(caveats -> !caveats.isEmpty())
                .ifPresent(caveats -> properties.put("Note", caveats));
        writeProperties(properties);
        for (Result result : run.listedResults()) {
            writeCase(run, result);
        }
        if (!isWhole) {
            open("testcase", "classname", run.title(), "name", "the run completes");
            open("error", "type", run.status(), "message", TextReport.share(run))
                    .closeWith("");
            close();
        }
        close();
        close();
        xml.flush();
    }

    private void writeCase(Run run, Result result) throws XMLStreamException {
        open("testcase", "classname", requireNonNullElse(result.pair(), run.title()), "name", Wording.pair(result));
        Stream<String> counts = Stream.ofNullable(result.rows())
                .map(rows -> Stream.of(Count.values())
                        .filter(count -> count.isKnownIn(rows))
                        .map(count -> count.key() + "=" + count.in(rows))
                        .collect(joining(" ", "Rows: ", rows.exact() ? "" : " exact=false")));
        List<String> findings = Stream.concat(
                        Wording.findings(result).stream(),
                        HarmlessFindings.of(List.of(result)).stream().map(line -> "Schema warning: " + line))
                .toList();
        if (result.is(Verdict.MATCH)) {
            open("system-out");
        } else if (result.is(Verdict.MISMATCH)) {
            open("failure", "type", result.verdict(), "message", TextReport.headline(result));
        } else {
            open("error", "type", result.verdict(), "message", findings.isEmpty() ? result.verdict() : findings.get(0));
        }
        closeWith(Stream.concat(counts, Stream.concat(findings.stream(), Wording.checked(result).stream()))
                .map(Markup::printable)
                .collect(joining("\n")));
        close();
    }

    private void writeProperties(Map<String, ?> properties) throws XMLStreamException {
        open("properties");
        for (Map.Entry<String, ?> property : properties.entrySet()) {
            open("property", "name", property.getKey(), "value", property.getValue())
                    .closeWith("");
        }
        close();
    }

    private JunitReport open(String element, Object... namesAndValues) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth++));
        xml.writeStartElement(element);
        attributes(namesAndValues);
        return this;
    }

    private void attributes(Object... namesAndValues) throws XMLStreamException {
        for (int i = 0; i < namesAndValues.length; i += 2) {
            xml.writeAttribute(namesAndValues[i].toString(), Markup.printable(namesAndValues[i + 1].toString()));
        }
    }

    private void close() throws XMLStreamException {
        closeWith("\n" + "  ".repeat(depth - 1));
    }

    private void closeWith(String text) throws XMLStreamException {
        depth--;
        xml.writeCharacters(text);
        xml.writeEndElement();
    }
}

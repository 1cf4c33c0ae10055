package dev.loadproof.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.load.lineage.EventReader;
import dev.loadproof.load.lineage.LineageEvent;
import dev.loadproof.load.lineage.OutputMatcher;
import dev.loadproof.load.lineage.RunNote;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.platform.http.Problems;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** OpenLineage's HTTP API, and what has become of the outputs that it was sent. */
@RestController
@RequestMapping("/api/v1/lineage")
record LineageController(LineageIntake intake) {
    private record Failure(int index, String reason, boolean retriable) {}

    /** @param tables none if it matched nothing; it then has a reason, and the line of YAML that would match it */
    private record Output(
            String namespace,
            String name,
            List<String> tables,
            @Nullable String reason,
            @Nullable String yaml,
            String job,
            String loadId,
            @Nullable String batchId,
            @Nullable String queryId,
            @Nullable String eventTime) {}

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    void takeOne(InputStream body, @RequestHeader HttpHeaders headers, Caller caller) throws IOException {
        intake.accept(notesOf(EventReader.one(unzipped(body, headers)), caller));
    }

    /** A faulty event is reported by its index, and the others are taken. */
    @PostMapping("/batch")
    Map<String, Object> takeBatch(InputStream body, @RequestHeader HttpHeaders headers, Caller caller)
            throws IOException {
        List<LineageEvent> events = EventReader.batch(unzipped(body, headers));
        List<RunNote> notes = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        for (int index = 0; index < events.size(); index++) {
            try {
                notes.addAll(notesOf(events.get(index), caller));
            } catch (LoadproofException e) {
                failures.add(new Failure(index, e.message(), false));
            }
        }
        intake.accept(notes);
        int failed = failures.size();
        return Map.of(
                "status",
                failed == 0 ? "success" : "partial_success",
                "summary",
                Map.of(
                        "received",
                        events.size(),
                        "successful",
                        events.size() - failed,
                        "failed",
                        failed,
                        "retriable",
                        0,
                        "non_retriable",
                        failed),
                "failed_events",
                failures);
    }

    private List<RunNote> notesOf(LineageEvent event, Caller caller) {
        List<RunNote> notes = event.notes();
        if (!caller.mayTouchAll()) {
            OutputMatcher matcher = intake.newMatcher();
            notes.stream()
                    .flatMap(note -> note.outputs().stream())
                    .flatMap(output -> matcher.tablesOf(output).stream())
                    .forEach(table -> caller.requireTable(table.toString()));
        }
        return notes;
    }

    private static byte[] unzipped(InputStream body, HttpHeaders headers) throws IOException {
        String encoding = Names.fold(String.join(",", headers.getOrEmpty(HttpHeaders.CONTENT_ENCODING)));
        if (!encoding.matches("gzip|identity|")) {
            throw Problems.refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "The body's Content-Encoding is not gzip. Use gzip, or none.");
        }
        try (InputStream json = encoding.equals("gzip") ? new GZIPInputStream(body) : body) {
            byte[] bytes = json.readNBytes(EventReader.LARGEST + 1);
            if (bytes.length > EventReader.LARGEST) {
                throw Problems.refusal(
                        HttpStatus.CONTENT_TOO_LARGE,
                        "The body is larger than 16 MB, counted unzipped. Send fewer events at once, or disable large facets such as spark.logicalPlan.");
            }
            return bytes;
        } catch (ZipException | EOFException e) {
            throw LoadproofException.invalid(
                    "The body is cut short, or is not the gzip that its Content-Encoding says.", e);
        }
    }

    /** Judged by the configuration as it is now, so a new pair shows before the next run. Those that matched nothing come first. */
    @GetMapping("/outputs")
    Map<String, Object> outputs(Caller caller) {
        caller.requireAllTables();
        OutputMatcher matcher = intake.newMatcher();
        List<Output> outputs = intake.runs().outputs().stream()
                .map(written -> describe(written.output(), written.run(), matcher))
                .sorted(Comparator.comparing((Output output) -> !output.tables.isEmpty())
                        .thenComparing(Output::namespace)
                        .thenComparing(Output::name))
                .toList();
        return Map.of("outputs", outputs, "unfinishedRuns", intake.runs().countUnfinished());
    }

    private static Output describe(RunNote.Output output, RunNote run, OutputMatcher matcher) {
        List<String> tables =
                matcher.tablesOf(output).stream().map(TableReference::toString).toList();
        OutputMatcher.Advice advice = tables.isEmpty() ? matcher.adviceFor(output) : null;
        return new Output(
                output.dataset().namespace(),
                output.dataset().name(),
                tables,
                advice == null ? null : advice.reason(),
                advice == null ? null : advice.yaml(),
                run.job(),
                run.loadId(),
                run.batchId(),
                run.queryId(),
                run.eventTime());
    }
}

package dev.loadproof.report;

import dev.loadproof.config.Config;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.RequestLimits;
import dev.loadproof.config.Setting;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Recorder;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.ResultQuery;
import dev.loadproof.report.store.Store;
import dev.loadproof.schemas.EventSink;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
class ReportController {
    private static final int LARGEST_PAGE = 1000;

    private final Config config;
    private final EventSink sink;
    private final Recorder recorder;
    private final Reports reports;

    ReportController(Config config, EventSink sink, Store store) {
        this.config = config;
        this.sink = sink;
        this.recorder = new Recorder(store);
        this.reports = new Reports(store);
    }

    @PostMapping("/runs")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> start(InputStream body) throws IOException {
        RunRequested request = RunRequests.read(Bodies.text(body), config, RequestLimits.of(config));
        sink.send(request);
        // The event would bring this too, but the caller may ask for the run sooner.
        recorder.record(List.of(request));
        return Map.of("runId", request.getRunId());
    }

    @GetMapping("/runs")
    Map<String, List<Run>> runs(@RequestParam(defaultValue = "100") int limit) {
        return Map.of("runs", reports.runs(pageSize(limit)));
    }

    @GetMapping("/runs/{id}")
    Run run(@PathVariable String id, @RequestParam(defaultValue = "true") boolean results) {
        return (results ? reports.runWithResults(id) : reports.run(id))
                .orElseThrow(() -> LoadproofException.notFound("There is no run " + id + ". /api/v1/runs lists them."));
    }

    @GetMapping("/results")
    Reports.Page results(@RequestParam Map<String, String> parameters) {
        Map<String, String> given = new HashMap<>(parameters);
        given.values().removeIf(String::isEmpty);
        Setting query = Setting.of("The query", "the query", given)
                .allowOnly("table", "loadId", "batchId", "verdict", "since", "cursor", "limit");
        return reports.results(new ResultQuery(
                query.textOrNull("table"),
                query.textOrNull("loadId"),
                query.textOrNull("batchId"),
                query.find("verdict")
                        .map(verdict -> verdict.choice(Verdict.class).name())
                        .orElse(null),
                query.find("since").map(ReportController::instantIn).orElse(null),
                query.textOrNull("cursor"),
                pageSize(query.find("limit")
                        .map(limit -> limit.integer(1, Integer.MAX_VALUE))
                        .orElse(LARGEST_PAGE))));
    }

    @GetMapping("/tables")
    Map<String, List<Result>> tables() {
        return Map.of("tables", reports.tables());
    }

    private static int pageSize(int limit) {
        return Math.max(1, Math.min(limit, LARGEST_PAGE));
    }

    private static Instant instantIn(Setting since) {
        // An unescaped + in a URL arrives as a space.
        String text = since.text().replace(' ', '+');
        try {
            return text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeParseException e) {
            throw since.mustBe("a date, or a time with its offset such as 2026-03-01T06:00:00Z");
        }
    }
}

package dev.loadproof.report.run;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.ResultQuery;
import dev.loadproof.schemas.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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
public record ReportController(Config config, Runs runs, RunAccess access, Reports reports, RunningLimit limit) {
    private static final int LARGEST_PAGE = 1000;

    @PostMapping("/runs")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> start(InputStream body, Caller caller) throws IOException {
        RunRequest request = RunRequests.read(Setting.ofRequest(Bodies.text(body)), config, RequestLimits.of(config));
        runs.check(request, caller);
        runs.start(request, caller);
        return Map.of("runId", request.runId());
    }
    /** One table is named in the query or in the body. */
    @PostMapping("/runs/{id}/{command:pause|resume|cancel|retry}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Run control(
            @PathVariable String id,
            @PathVariable String command,
            @RequestParam(required = false) @Nullable String table,
            InputStream body,
            Caller caller)
            throws IOException {
        String json = Bodies.text(body);
        Run run = run(id, false, caller);
        access.requireControl(caller, id);
        Runnable control = () -> runs.control(
                run,
                Runs.Command.valueOf(command.toUpperCase(Locale.ROOT)),
                table != null || json.isBlank()
                        ? table
                        : Setting.ofRequest(json).allowOnly("table").textOrNull("table"));
        if (command.equals("retry")) {
            limit.admit(id, control);
        } else {
            control.run();
        }
        return run(id, false, caller);
    }

    @GetMapping("/runs/{id}")
    Run run(@PathVariable String id, @RequestParam(defaultValue = "true") boolean results, Caller caller) {
        return access.visible(
                caller,
                (results ? reports.runWithResults(id) : reports.run(id))
                        .orElseThrow(() ->
                                LoadproofException.notFound("There is no run " + id + ". /api/v1/runs lists them.")));
    }

    @GetMapping("/results")
    Reports.Page results(@RequestParam Map<String, String> parameters, Caller caller) {
        Map<String, String> given = new HashMap<>(parameters);
        given.values().removeIf(String::isEmpty);
        Setting query = Setting.of("The query", "the query", given)
                .allowOnly("table", "loadId", "batchId", "verdict", "since", "cursor", "limit");
        Reports.Page page = reports.results(new ResultQuery(
                query.textOrNull("table"),
                query.textOrNull("loadId"),
                query.textOrNull("batchId"),
                query.find("verdict")
                        .map(verdict -> verdict.choice(Verdict.class).name())
                        .orElse(null),
                query.find("since").map(ReportController::instantIn).orElse(null),
                query.textOrNull("cursor"),
                pageSize(query.integerOr("limit", 1, Integer.MAX_VALUE, LARGEST_PAGE))));
        return new Reports.Page(access.visible(caller, page.results()), page.next());
    }

    public static int pageSize(int limit) {
        return Math.max(1, Math.min(limit, LARGEST_PAGE));
    }

    static Instant instantIn(Setting since) {
        if (since.text().matches("\\d+ ?[a-z]+")) {
            return Instant.now().minus(Collections.min(List.of(since.duration(), Duration.ofDays(36_500))));
        }
        // An unescaped + in a URL arrives as a space.
        String text = since.text().replace(' ', '+');
        try {
            return text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeParseException e) {
            throw since.mustBe(
                    "a date, or a time with its offset such as 2026-03-01T06:00:00Z, or how long ago, as in 12h");
        }
    }
}

package dev.loadproof.report.repair;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.model.Ids;
import dev.loadproof.model.run.LoadEvent;
import dev.loadproof.model.run.Origin;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.RepairEvents;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.platform.http.Problems;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.run.RunAccess;
import dev.loadproof.report.run.RunRequests;
import dev.loadproof.report.store.Controls;
import dev.loadproof.report.store.RepairScripts;
import dev.loadproof.report.store.Reports;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.io.JsonStringEncoder;

@RestController
@RequestMapping("/api/v1")
record RepairController(
        Config config, EventSink sink, RepairScripts scripts, Reports reports, Controls controls, RunAccess access) {

    /** The body is that of a run, or names a result whose comparison is to be repaired. */
    @PostMapping("/repairs")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> start(InputStream body, Caller caller) throws IOException {
        caller.require(TokenRole.ROWS);
        Setting asked = Setting.ofRequest(Bodies.text(body));
        Optional<Result> compared = asked.find("comparison-id")
                .map(id -> resultOf(
                        asked.allowOnly("comparison-id")
                                .required("comparison-id")
                                .text(),
                        caller));
        RunRequest request = compared.map(this::requestBehind)
                .orElseGet(() -> RunRequests.read(asked, config, RequestLimits.of(config)));
        Pair pair = config.pairFor(request.origin());
        if (compared.isEmpty() && !pair.requested().sql().isEmpty()) {
            caller.require(TokenRole.RUN);
        }
        RepairScripts.Repair repair = new RepairScripts.Repair(
                compared.map(Result::source).orElse(pair.source().toString()),
                compared.map(Result::target).orElse(pair.target().toString()),
                !RequestLimits.tablesReadBy(pair).isEmpty(),
                null,
                0,
                null);
        requireSight(caller, repair);
        scripts.expect(request, repair.source(), repair.target(), repair.readsAnyTable());
        sink.send(RepairEvents.of(request));
        return Map.of("repairId", request.runId());
    }

    private Result resultOf(String comparisonId, Caller caller) {
        return access.visible(
                caller,
                reports.withoutRows()
                        .result(comparisonId)
                        .orElseThrow(() -> LoadproofException.notFound(
                                "There is no result " + comparisonId + ". It may be past its retention.")));
    }

    /** What the run asked for, narrowed to this table. */
    private RunRequest requestBehind(Result result) {
        Origin origin =
                controls.originOf(result.runId()).map(PlanEvents::originIn).orElse(null);
        if (origin == null || (origin instanceof LoadEvent && result.pair() == null)) {
            throw LoadproofException.invalid(
                    "This result is the proof of a load, whose files need not be the whole table, or its request was not kept. Name a source and a target.");
        }
        Origin.Asked asked =
                origin instanceof Origin.Asked own ? own : new Origin.Asked(result.pair(), null, null, Map.of(), null);
        Map<String, @Nullable Object> options = new HashMap<>(asked.options());
        if (config.pairFor(asked).isSweep()) {
            options.remove("tables");
            options.put("table", List.of(result.target()));
        }
        return new RunRequest(Ids.random(), Instant.now(), asked.pair(), asked.source(), asked.target(), options);
    }

    private static void requireSight(Caller caller, RepairScripts.Repair repair) {
        caller.requireTables(repair.source(), repair.target());
        if (repair.readsAnyTable()) {
            caller.requireAllTables();
        }
    }

    /** The script is streamed from the store, part by part. */
    @GetMapping("/repairs/{id}")
    void repair(
            @PathVariable String id,
            @RequestParam(defaultValue = "true") boolean script,
            @RequestParam(required = false) @Nullable Integer part,
            @RequestParam(defaultValue = "json") String format,
            Caller caller,
            HttpServletResponse response)
            throws IOException {
        caller.require(TokenRole.ROWS);
        RepairScripts.Repair repair = scripts.find(id)
                .orElseThrow(() -> LoadproofException.notFound(
                        "There is no repair " + id + ". A script is kept for a day at most."));
        requireSight(caller, repair);
        Status status = repair.scriptId() == null
                ? Status.PENDING
                : repair.refusal() == null ? Status.COMPLETED : Status.FAILED;
        Stream<String> text = part == null
                ? IntStream.range(0, repair.parts()).mapToObj(each -> scripts.part(repair, each))
                : Stream.of(scripts.part(repair, part));
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        if (Setting.of("The query", "format", format).choice(Format.class) == Format.SQL) {
            if (status != Status.COMPLETED) {
                throw Problems.refusal(
                        HttpStatus.CONFLICT,
                        requireNonNullElse(repair.refusal(), "The script is still being written. Ask again later."));
            }
            response.setContentType("application/sql;charset=UTF-8");
            response.setHeader("Content-Disposition", "attachment; filename=\"repair-" + id + ".sql\"");
            text.forEach(response.getWriter()::write);
            return;
        }
        response.setContentType("application/json;charset=UTF-8");
        PrintWriter out = response.getWriter();
        String state = Documents.JSON.writeValueAsString(new State(id, status, repair.parts(), repair.refusal()));
        if (script && status == Status.COMPLETED) {
            out.append(state, 0, state.length() - 1).append(",\"script\":\"");
            text.forEach(each -> out.write(JsonStringEncoder.getInstance().quoteAsCharArray(each)));
            out.write("\"}");
        } else {
            out.write(state);
        }
    }

    private enum Format {
        JSON,
        SQL
    }

    private enum Status {
        PENDING,
        COMPLETED,
        FAILED
    }

    private record State(
            String repairId,
            Status status,
            int parts,
            @Nullable String error) {}
}

package dev.loadproof.report.web;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.run.ReportController;
import dev.loadproof.report.run.RunAccess;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.RunIndex;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Lists and searches runs, and tells how one is getting on. */
@RestController
@RequestMapping("/api/v1")
record RunListController(RunIndex index, Reports reports, RunAccess access) {
    /** A run without its results. A quick retry can leave all of that as it was, but not the last command. */
    record Progress(Run run, RunIndex.@Nullable Command lastCommand) {}

    private static final int MOST_WORDS = 10;

    /** For a token that sees only some runs. */
    private static final int RUNS_SIFTED_AT_ONCE = 5000;

    @GetMapping("/runs")
    Map<String, List<Run>> runs(
            @RequestParam(defaultValue = "") String q,
            @RequestParam(defaultValue = "") String kind,
            @RequestParam(defaultValue = "") String verdict,
            @RequestParam(required = false) @Nullable Instant until,
            @RequestParam(defaultValue = "") String before,
            @RequestParam(defaultValue = "100") int limit,
            Caller caller) {
        List<String> words =
                Stream.of(q.split("\\s+", -1)).filter(word -> !word.isEmpty()).toList();
        if (words.size() > MOST_WORDS) {
            throw LoadproofException.invalid("The search has more than " + MOST_WORDS + " words. Leave some out.");
        }
        RunIndex.Query query = new RunIndex.Query(
                words,
                kind.isEmpty() ? null : Setting.of("The query", "kind", kind).choice(RunIndex.Kind.class),
                verdict.isEmpty()
                        ? null
                        : Setting.of("The query", "verdict", verdict).choice(Verdict.class),
                until);
        int wanted = ReportController.pageSize(limit);
        int step = caller.mayTouchAll() ? wanted : RUNS_SIFTED_AT_ONCE;
        List<String> found = index.find(query, before.isEmpty() ? null : before, step);
        List<String> listed = new ArrayList<>(access.listable(caller, found));
        while (listed.size() < wanted && found.size() == step) {
            found = index.find(query, found.get(step - 1), step);
            listed.addAll(access.listable(caller, found));
        }
        return Map.of(
                "runs",
                listed.stream()
                        .limit(wanted)
                        .flatMap(id -> reports.run(id).stream())
                        .toList());
    }

    @GetMapping("/runs/{id}/progress")
    Progress progress(@PathVariable String id, Caller caller) {
        RunIndex.Command lastCommand = index.lastCommand(id).orElse(null);
        return new Progress(
                access.visible(caller, reports.run(id).orElseThrow(() -> ExportController.noRun(id))), lastCommand);
    }
}

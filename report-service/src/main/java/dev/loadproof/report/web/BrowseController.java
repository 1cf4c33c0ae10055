package dev.loadproof.report.web;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.model.outcome.Cause;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.History;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.run.RunAccess;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.ResultQuery;
import dev.loadproof.report.store.States;
import dev.loadproof.report.store.Trends;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What the pages show beyond lists of runs and results. */
@RestController
@RequestMapping("/api/v1")
record BrowseController(Config config, Reports reports, States states, Trends trends, RunAccess access) {
    /** A configured pair that the caller may run. */
    record PairChoice(String name, String source, String target) {}

    /** What the form for a new comparison offers. */
    record Choices(List<String> connections, List<PairChoice> pairs) {}

    /** Whose token it is, so that a page offers only what it may do. Its tables are null where there is no limit. */
    record Identity(String name, String role, @Nullable List<String> tables) {}

    private static final int LONGEST_HISTORY = 1000;

    @GetMapping("/runs/{id}/summary")
    Run runWithoutRows(@PathVariable String id, Caller caller) {
        return access.visible(
                caller, reports.withoutRows().runWithResults(id).orElseThrow(() -> ExportController.noRun(id)));
    }

    @GetMapping("/results/{id}")
    Result result(@PathVariable String id, Caller caller) {
        return reports.result(id)
                .map(result -> access.visible(caller, result))
                .orElseThrow(() -> LoadproofException.notFound("There is no result " + id
                        + ". It may be unfinished, or past its retention; /api/v1/results lists them."));
    }

    @GetMapping("/history")
    History history(@RequestParam String table, Caller caller) {
        Reports.Page page =
                reports.withoutRows().results(new ResultQuery(table, null, null, null, null, null, LONGEST_HISTORY));
        return states.history(table, access.visible(caller, page.results()), page.next() != null);
    }

    @GetMapping("/trend")
    Trends.Trend trend(@RequestParam(defaultValue = "24h") String span, Caller caller) {
        return trends.over(Setting.of("The query", "span", span).duration(), Instant.now(), caller);
    }

    @GetMapping("/me")
    Identity me(Caller caller) {
        List<TableReference> grants = caller.tables();
        return new Identity(
                caller.name(),
                Names.fold(caller.role().name()),
                grants == null
                        ? null
                        : grants.stream().map(TableReference::toString).toList());
    }

    @GetMapping("/causes")
    Map<String, String> causeTitles() {
        return Stream.concat(Stream.of(Cause.values()), Stream.of(MismatchKind.values()))
                .map(cause -> cause.name())
                .collect(Collectors.toMap(name -> name, CauseGroup::titleOf));
    }

    @GetMapping("/choices")
    Choices choices(Caller caller) {
        caller.require(TokenRole.RUN);
        List<TableReference> grants = caller.tables();
        return new Choices(
                config.connections().stream()
                        .map(Database::name)
                        .filter(name -> grants == null
                                || grants.stream()
                                        .anyMatch(grant -> grant.connection().equalsIgnoreCase(name)))
                        .toList(),
                config.pairs().stream()
                        .map(pair -> new PairChoice(
                                String.valueOf(pair.name()),
                                pair.source().toString(),
                                pair.target().toString()))
                        .filter(pair -> caller.mayTouch(pair.source, pair.target))
                        .toList());
    }
}

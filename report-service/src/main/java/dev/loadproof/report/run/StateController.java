package dev.loadproof.report.run;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.state.Sides;
import dev.loadproof.report.state.Status;
import dev.loadproof.report.state.TableState;
import dev.loadproof.report.store.States;
import dev.loadproof.report.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The routes about how the pairs of tables stand. */
@RestController
@RequestMapping("/api/v1")
public record StateController(States states, RunAccess access) {
    private static final Duration LONGEST_MUTE = Duration.ofDays(3650);

    @GetMapping("/tables")
    Map<String, List<TableState>> tables(@RequestParam(defaultValue = "") String table, Caller caller) {
        return Map.of(
                "tables",
                visibleTo(caller).stream()
                        .filter(entry -> table.isEmpty()
                                || !Sides.of(entry.result()).named(table).isEmpty())
                        .toList());
    }

    @GetMapping("/status")
    Status status(@RequestParam(defaultValue = "1d") String since, Caller caller) {
        return Status.of(visibleTo(caller), ReportController.instantIn(Setting.of("The query", "since", since)));
    }

    @PostMapping("/tables/mute")
    Map<String, List<TableState>> mute(InputStream body, Caller caller) throws IOException {
        Setting request = Setting.ofRequest(Bodies.text(body)).allowOnly("table", "for", "reason");
        Duration time = request.required("for").duration();
        if (time.isZero() || time.compareTo(LONGEST_MUTE) > 0) {
            throw request.required("for").mustBe("more than 0s, and at most " + LONGEST_MUTE.toDays() + "d");
        }
        String reason = request.required("reason").text().strip();
        if (reason.isEmpty()) {
            throw request.required("reason").mustBe("a few words on why, for whoever finds the table muted");
        }
        String table = request.required("table").text();
        states.mute(
                sidesOf(chosen(table, caller), sides -> sides.named(table).stream()),
                Instant.now().plus(time),
                reason);
        return Map.of("tables", chosen(table, caller));
    }

    @PostMapping("/tables/unmute")
    Map<String, List<TableState>> unmute(InputStream body, Caller caller) throws IOException {
        String table = tableIn(body);
        states.unmute(
                sidesOf(
                        chosen(table, caller),
                        sides -> Stream.concat(Stream.ofNullable(sides.source()), Stream.of(sides.target()))
                                .map(Names::fold)),
                Instant.now());
        return Map.of("tables", chosen(table, caller));
    }

    @PostMapping("/tables/forget")
    Map<String, List<TableState>> forget(InputStream body, Caller caller) throws IOException {
        List<TableState> chosen = chosen(tableIn(body), caller);
        states.forget(chosen, Instant.now());
        return Map.of("tables", chosen);
    }

    private static String tableIn(InputStream body) throws IOException {
        return Setting.ofRequest(Bodies.text(body))
                .allowOnly("table")
                .required("table")
                .text();
    }

    private static Set<String> sidesOf(List<TableState> tables, Function<Sides, Stream<String>> pick) {
        return tables.stream()
                .map(entry -> Sides.of(entry.result()))
                .flatMap(pick)
                .collect(Collectors.toSet());
    }

    private List<TableState> visibleTo(Caller caller) {
        return states.all(Instant.now()).stream()
                .filter(entry ->
                        caller.mayTouch(entry.result().source(), entry.result().target()))
                .map(entry -> entry.showing(access.visible(caller, entry.result())))
                .toList();
    }

    /** Every pair that has the table. A mute holds for all of them, so each must be the caller's. */
    private List<TableState> chosen(String table, Caller caller) {
        caller.require(TokenRole.RUN);
        List<TableState> named = states.all(Instant.now()).stream()
                .filter(entry -> !Sides.of(entry.result()).named(table).isEmpty())
                .toList();
        if (named.isEmpty()) {
            throw LoadproofException.notFound("No pair with the table " + table + " has a state."
                    + Names.of(visibleTo(caller).stream()
                                    .map(entry -> entry.result().target())
                                    .toList())
                            .suggestionFor(Store.indexable(table))
                    + " /api/v1/tables lists them.");
        }
        return named.stream()
                .map(entry -> entry.showing(access.visible(caller, entry.result())))
                .toList();
    }
}

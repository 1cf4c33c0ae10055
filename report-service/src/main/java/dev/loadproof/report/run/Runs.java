package dev.loadproof.report.run;

import static dev.loadproof.platform.http.Problems.refusal;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.configuration.Pair;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.model.run.PlanRequest;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.platform.control.RunControls;
import dev.loadproof.platform.events.EventSink;
import dev.loadproof.platform.events.PlanEvents;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Controls;
import dev.loadproof.report.store.Recorder;
import dev.loadproof.schemas.Verdict;
import dev.loadproof.schemas.events.internal.RunRequested;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Starts runs, and pauses, resumes, cancels and retries them. Each returns once Kafka has the command. */
public record Runs(Config config, EventSink sink, RunAccess access, Recorder recorder, Controls controls) {
    /** What can be asked of a run, or of one table in it. */
    enum Command {
        PAUSE,
        RESUME,
        CANCEL,
        RETRY
    }

    private static final int REPEATS_PER_EVENT = 250;

    /** Refuses a request that is not the caller's to make. */
    public void check(RunRequest request, Caller caller) {
        caller.require(TokenRole.RUN);
        Pair pair = config.pairFor(request.origin());
        caller.requireTables(pair.source().toString(), pair.target().toString());
        if (!RequestLimits.tablesReadBy(pair).isEmpty()) {
            caller.requireAllTables();
        }
    }

    public void start(RunRequest request, Caller caller) {
        RunRequested event = RequestEvents.of(request);
        sink.send(event);
        // The event would bring this too, but the caller may ask for the run sooner.
        recorder.record(List.of(event));
        access.noteStarter(caller, request.runId());
    }
    /** The table is null for the whole run. */
    void control(Run run, Command command, @Nullable String table) {
        String runId = run.runId();
        List<Controls.Planned> all = controls.plannedIn(runId);
        List<Controls.Planned> chosen = all.stream()
                .filter(planned -> table == null || isAbout(planned, table))
                .toList();
        int attempt = all.stream().mapToInt(Controls.Planned::attempt).max().orElse(1);
        if (table != null && chosen.isEmpty()) {
            throw LoadproofException.notFound(
                    "Run " + runId + " compares no table " + table + ". Name it as the run's results do.");
        }
        if (command == Command.RETRY) {
            retry(
                    runId,
                    chosen,
                    attempt + 1,
                    all.size() == 1 && Verdict.ERROR.name().equals(all.get(0).verdict()));
            return;
        }
        if (run.status().hasEnded()) {
            if (command == Command.CANCEL && run.status() == Run.Status.CANCELLED) {
                return;
            }
            throw refusal(HttpStatus.CONFLICT, "Run " + runId + " has ended. Retry it, or start another.");
        }
        Instant now = Instant.now();
        List<String> ids = table == null
                ? List.of(RunControls.WHOLE_RUN)
                : chosen.stream().map(Controls.Planned::comparisonId).toList();
        sink.send(ids.stream()
                .map(id -> RunControls.command(runId, id, RunControls.Action.valueOf(command.name()), attempt, now))
                .toList());
        ids.forEach(id -> controls.note(runId, id, command.name(), now));
    }

    private static boolean isAbout(Controls.Planned planned, String table) {
        String name = Names.fold(table);
        return planned.comparisonId().equals(table)
                || Stream.of(planned.sides().source(), planned.sides().target())
                        .filter(Objects::nonNull)
                        .map(Names::fold)
                        .anyMatch(side -> side.equals(name) || side.endsWith("." + name) || side.endsWith(":" + name));
    }

    private void retry(String runId, List<Controls.Planned> chosen, int attempt, boolean neverGotGoing) {
        List<Controls.Planned> repeated = chosen.stream()
                .filter(planned -> planned.verdict() != null
                        && (planned.stale() || !planned.verdict().equals(Verdict.MATCH.name())))
                .toList();
        if (repeated.isEmpty()) {
            return;
        }
        String origin = controls.originOf(runId)
                .orElseThrow(
                        () -> refusal(
                                HttpStatus.CONFLICT,
                                "Run " + runId
                                        + " cannot be retried: it is a load that failed, or its request was too large to keep. Send the request again."));
        Instant now = Instant.now();
        List<SpecificRecord> events = new ArrayList<>(
                List.of(RunControls.command(runId, RunControls.WHOLE_RUN, RunControls.Action.RESUME, attempt, now)));
        for (int from = 0; from < repeated.size(); from += REPEATS_PER_EVENT) {
            events.add(PlanEvents.of(new PlanRequest(
                    runId,
                    PlanEvents.originIn(origin),
                    attempt,
                    repeated.subList(from, Math.min(repeated.size(), from + REPEATS_PER_EVENT)).stream()
                            .collect(Collectors.toMap(Controls.Planned::comparisonId, Controls.Planned::sides)),
                    neverGotGoing)));
        }
        sink.send(events);
        controls.expect(
                runId, repeated.stream().map(Controls.Planned::comparisonId).toList(), attempt);
        controls.note(runId, RunControls.WHOLE_RUN, Command.RETRY.name(), now);
    }
}

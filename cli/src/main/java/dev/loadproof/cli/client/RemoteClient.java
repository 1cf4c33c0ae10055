package dev.loadproof.cli.client;

import static java.util.Objects.requireNonNull;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.load.LoadState;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.model.Ids;
import dev.loadproof.report.operations.DeadLetterList;
import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Prepared;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.store.Feed;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sends requests to running services and waits for their answers. */
public final class RemoteClient implements Client {

    /** An announced load, and the run that checks it. */
    public record Announced(String loadId, String runId) {}

    /** Long enough for a service to restart. */
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);

    private final Api reports;
    private final Api loads;
    private final @Nullable Duration timeout;
    private final Instant startedAt = Instant.now();

    public RemoteClient(Api reports, Api loads, @Nullable Duration timeout) {
        this.reports = reports;
        this.loads = loads;
        this.timeout = timeout;
    }

    @Override
    public Run compare(Map<String, Object> request, Progress progress) {
        return awaitRun(reports.post("/runs", Json.write(request)).path("runId").asString(), progress);
    }

    /** Waits for the proof against the files only: a twin may not be loaded until much later. */
    @Override
    public ProvedLoad load(Map<String, Object> request, Consumer<String> steps) {
        steps.accept("waiting for the services");
        Instant requestedAt = Instant.now();
        String loadId = loads.post("/loads", Json.write(request)).path("loadId").asString();
        LoadSummary load = poll(
                "load " + loadId,
                () -> Optional.of(Documents.JSON.treeToValue(
                                loads.get("/loads/" + Api.escaped(loadId)), LoadSummary.class))
                        .filter(status -> status.state() != LoadState.PENDING));
        if (request.containsKey("loadId") || request.containsKey("load-id")) {
            requireOwn(load, request);
        }
        String proofId = Ids.proofOfLoad(loadId, load.table());
        Result proof = poll(
                "the proof of load " + loadId,
                () -> Stream.of(Documents.JSON.treeToValue(
                                reports.get("/results?loadId=" + Api.escaped(loadId))
                                        .path("results"),
                                Result[].class))
                        .filter(result -> load.state() == LoadState.FAILED
                                || result.comparisonId().equals(proofId))
                        .findFirst());
        return new ProvedLoad(load, Run.of(proof.runId(), "load of " + load.table(), requestedAt, List.of(proof)));
    }

    /** Another load under this id may have been ahead in the queue. Now that it is done, a repeat is refused if it differs. */
    private void requireOwn(LoadSummary load, Map<String, Object> request) {
        if (load.state() == LoadState.COMPLETED) {
            loads.post("/loads", Json.write(request));
        }
    }

    @Override
    public List<String> plan(Map<String, Object> request) {
        return loads.post("/loads", Json.write(request))
                .path("statements")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    @Override
    public TableOperation.Answer operate(Map<String, Object> request) {
        return Documents.JSON.treeToValue(
                loads.post("/loads/operations", Json.write(request)), TableOperation.Answer.class);
    }

    @Override
    public List<TableSnapshots.State> snapshots(String table) {
        return List.of(Documents.JSON.treeToValue(
                loads.get("/loads/snapshots?table=" + Api.escaped(table)).path("snapshots"),
                TableSnapshots.State[].class));
    }

    /** Part by part, so that a script of any length passes through. */
    @Override
    public void repair(Map<String, Object> request, Consumer<String> script) {
        String repair = "/repairs/"
                + Api.escaped(reports.post("/repairs", Json.write(request))
                        .path("repairId")
                        .asString());
        JsonNode ended = poll(
                "the repair",
                () -> Optional.of(reports.get(repair + "?script=false"))
                        .filter(state -> !state.path("status").asString().equals("PENDING")));
        if (ended.hasNonNull("error")) {
            throw LoadproofException.invalid(ended.path("error").asString());
        }
        for (int part = 0; part < ended.path("parts").asInt(); part++) {
            String path = repair + "?part=" + part;
            script.accept(poll("the script", () -> Optional.of(reports.get(path)))
                    .path("script")
                    .asString());
        }
    }

    @Override
    public Prepared prepare(Map<String, Object> request) {
        return Documents.JSON.treeToValue(reports.post("/runs/prepare", Json.write(request)), Prepared.class);
    }

    public Run execute(String confirmation, Progress progress) {
        JsonNode started = reports.post("/runs/execute", Json.write(Map.of("confirmation", confirmation)));
        return awaitRun(started.path("runId").asString(), progress);
    }

    public Announced announce(String event) {
        return Documents.JSON.treeToValue(loads.post("/loads/completed", event), Announced.class);
    }

    /** Announces each of several tables, and each table that a pattern matches. */
    public Announcements announceAll(String request) {
        return Documents.JSON.treeToValue(loads.post("/loads/all", request), Announcements.class);
    }

    /** Announces those of several tables that a pair covers. */
    public Announcements announceCovered(String request) {
        return Documents.JSON.treeToValue(loads.post("/loads/covered", request), Announcements.class);
    }

    /** The results of all those loads, as one run. */
    public Run awaitAll(String id, String title, Announcements sent) {
        return Run.of(
                id,
                title,
                startedAt,
                sent.announced().stream()
                        .map(Announcements.Load::runId)
                        .distinct()
                        .flatMap(runId -> awaitRun(runId, Progress.NONE).listedResults().stream())
                        .toList());
    }

    public Run awaitRun(String runId, Progress progress) {
        return poll("run " + runId, () -> {
            Run run = Documents.JSON.treeToValue(
                    reports.get("/runs/" + Api.escaped(runId) + "?results=false"), Run.class);
            progress.update(run.finished(), run.planned());
            return run.status().hasEnded() ? Optional.of(run(runId)) : Optional.empty();
        });
    }

    public Run run(String runId) {
        return Documents.JSON.treeToValue(reports.get("/runs/" + Api.escaped(runId)), Run.class);
    }

    public Run control(String runId, String command, @Nullable String table) {
        return Documents.JSON.treeToValue(
                reports.post(
                        "/runs/" + Api.escaped(runId) + "/" + command,
                        table == null ? "{}" : Json.write(Map.of("table", table))),
                Run.class);
    }
    /** The results after a position in the feed, once there are any; with no position, the present one at once. */
    public Feed.Page verdictsAfter(@Nullable Long position) {
        return poll(
                "verdicts",
                () -> Optional.of(Documents.JSON.treeToValue(
                                reports.get("/verdicts" + (position == null ? "" : "?after=" + position)),
                                Feed.Page.class))
                        .filter(page -> position == null || page.position() != position));
    }

    public JsonNode status(String since) {
        return reports.get("/status?since=" + Api.escaped(since));
    }

    /** Mutes, unmutes or forgets a table. */
    public JsonNode changeState(String command, String request) {
        return reports.post("/tables/" + command, request);
    }

    public JsonNode lineageOutputs() {
        return loads.get("/lineage/outputs");
    }

    public DeadLetterList deadLetters(int limit) {
        return Documents.JSON.treeToValue(reports.get("/dead-letters?limit=" + limit), DeadLetterList.class);
    }
    /** Returns the ids of those that were sent again. */
    public List<String> replay(String request) {
        return reports.post("/dead-letters/replay", request)
                .path("replayed")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }

    public List<Run> runs(int limit) {
        return List.of(
                Documents.JSON.treeToValue(reports.get("/runs?limit=" + limit).path("runs"), Run[].class));
    }

    /** What is not found yet is still on its way through Kafka. */
    private <T> T poll(String what, Supplier<Optional<T>> attempt) {
        RetryPolicy<Optional<T>> untilAnswered = RetryPolicy.<Optional<T>>builder()
                .handleIf((answer, failure) -> failure == null && answer.isEmpty())
                .abortIf((answer, failure) -> timeout != null && hasPassed(startedAt, timeout))
                .withMaxRetries(-1)
                .withBackoff(Duration.ofMillis(20), Duration.ofMillis(250), 1.25)
                .build();
        AtomicReference<Instant> lastReached = new AtomicReference<>(Instant.now());
        return Failsafe.with(untilAnswered)
                .get(() -> ask(attempt, lastReached))
                .orElseThrow(() -> LoadproofException.unavailable(
                        "Gave up waiting for " + what
                                + ". The services go on with it; loadproof runs list shows how far they are.",
                        null));
    }

    private static <T> Optional<T> ask(Supplier<Optional<T>> attempt, AtomicReference<Instant> lastReached) {
        try {
            Optional<T> answer = attempt.get();
            lastReached.set(Instant.now());
            return answer;
        } catch (LoadproofException e) {
            if (e.category() == LoadproofException.Category.NOT_FOUND) {
                lastReached.set(Instant.now());
            } else if (e.category() != LoadproofException.Category.UNAVAILABLE
                    || hasPassed(requireNonNull(lastReached.get()), LONGEST_OUTAGE)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private static boolean hasPassed(Instant since, Duration time) {
        return Instant.now().isAfter(since.plus(time));
    }
}

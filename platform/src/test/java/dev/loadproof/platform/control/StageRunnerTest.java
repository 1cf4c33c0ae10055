package dev.loadproof.platform.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.FingerprintSettings;
import dev.loadproof.model.Pace;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.model.outcome.StageResult;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.work.Placement;
import dev.loadproof.platform.work.Received;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StageRunnerTest {
    private static final ComparisonRef ASKED =
            new ComparisonRef("asked", "run", null, "wh:a.t", "wh:b.t", null, null, 1);
    private static final ComparisonRef OF_A_LOAD =
            new ComparisonRef("loaded", "run", "twins", "wh:a.t", "wh:b.t", "load", null, 1);

    private final RunControls controls = new RunControls();
    private final List<List<SpecificRecord>> sent = new ArrayList<>();
    private final List<ComparisonRef> scanned = new ArrayList<>();
    private List<Received> received;
    private StageRunner runner = runnerThatRetriesFor(Duration.ofHours(1));

    private StageRunner runnerThatRetriesFor(Duration limit) {
        return new StageRunner(controls, new FingerprintSettings(25, 3, limit), events -> {
            if (!events.isEmpty()) {
                sent.add(List.copyOf(events));
            }
        });
    }

    private static StageResult unproven(ComparisonRef ref) {
        return Outcome.noProof(ref, Outcome.Why.UNPROVEN, "");
    }

    private static StageResult error(ComparisonRef ref) {
        return Outcome.noProof(ref, Outcome.Why.ERROR, "");
    }

    private static StageResult outage(ComparisonRef ref) {
        return Outcome.failed(
                ref, LoadproofException.unavailable("The warehouse is down.", null), Disclosure.EVERYTHING);
    }

    private static ComparisonRequested requestOf(ComparisonRef ref) {
        return RequestEvents.of(new ScanRequest(
                ref,
                ComparisonSpec.of(Reference.parse(ref.source()), Reference.parse(ref.target()), TableOptions.NONE),
                0));
    }

    private List<String> pass(Function<ComparisonRef, StageResult> scan, ComparisonRef... refs) {
        return pass(scan, Stream.of(refs).map(StageRunnerTest::requestOf).toList());
    }

    /** What was sent, with a stage that, like the real ones, answers CANCELLED if it was stopped meanwhile. */
    private List<String> pass(Function<ComparisonRef, StageResult> scan, List<ComparisonRequested> batch) {
        sent.clear();
        received = batch.stream().map(event -> new Received(event, "", 0)).toList();
        runner.pass(
                received,
                event -> RequestEvents.in((ComparisonRequested) event),
                ScanRequest::spec,
                (requests, stopped, sink) -> {
                    for (ScanRequest request : requests) {
                        scanned.add(request.ref());
                        StageResult result = scan.apply(request.ref());
                        sink.accept(List.of(
                                stopped.test(request.ref())
                                                && !(result instanceof Outcome.NoProof failed
                                                        && failed.why() == Outcome.Why.ERROR)
                                        ? Outcome.cancelled(request.ref())
                                        : result));
                    }
                });
        return sent.stream()
                .flatMap(List::stream)
                .map(StageRunnerTest::describe)
                .toList();
    }

    @Test
    void aRepeatThatCameWhileItsScanRanIsNotScannedAgainButALaterOneIs() {
        ComparisonRef ofLoad = new ComparisonRef("c", "r", "pair", "wh:a", "wh:b", "load", null, 1);
        List<Received> repeat = List.of(new Received(requestOf(ofLoad), "", 0));
        pass(StageRunnerTest::unproven, ofLoad);

        runner.pass(
                repeat,
                event -> RequestEvents.in((ComparisonRequested) event),
                ScanRequest::spec,
                (requests, stopped, sink) -> requests.forEach(request -> scanned.add(request.ref())));
        assertThat(scanned).hasSize(1);

        assertThat(pass(StageRunnerTest::unproven, ofLoad)).containsExactly("to the coordinator UNPROVEN c");
    }

    private static String describe(Object event) {
        if (event instanceof Signal signal) {
            return signal.getBody() instanceof Deferral deferral
                    ? "set aside "
                            + Refs.of((SpecificRecord) deferral.getWork()).comparisonId()
                    : "to the coordinator " + describe(signal.getBody());
        }
        return event instanceof ValidationFailed failed
                ? failed.getVerdict() + " " + failed.getComparisonId()
                : event.getClass().getSimpleName();
    }

    private void command(RunControls.Action action, ComparisonRef ref) {
        controls.note(RunControls.command(ref.runId(), ref.comparisonId(), action, 1, Instant.now()));
    }

    @Test
    void aRepeatedRequestRunsOnceAndALoadsOutcomeGoesToTheCoordinator() {
        assertThat(pass(StageRunnerTest::unproven, ASKED, OF_A_LOAD, ASKED))
                .containsExactly("UNPROVEN asked", "to the coordinator UNPROVEN loaded");
    }

    @Test
    void aSuspectedMismatchGoesToTheDiffEvenForALoad() {
        ComparisonSpec spec = RequestEvents.in(requestOf(OF_A_LOAD)).spec();
        assertThat(pass(
                        ref -> new SuspectedMismatch(ref, Instant.now(), Details.NONE, spec, true, 1L, 1L, null),
                        OF_A_LOAD))
                .containsExactly("TableMismatched");
    }

    @Test
    void cellValuesAreDeliveredBeforeTheirOutcomeIsSent() {
        CellValues values = CellValues.ofMetrics(
                List.of(), List.of(new CellValues.Partition("mon", CellValues.Status.DIFFERENT, 1, 1)));
        Details details = new Details(Scope.UNREAD, List.of(), List.of(), null, Map.of(), List.of(), List.of(), values);
        assertThat(pass(
                        ref -> new Outcome.NoProof(ref, Instant.now(), details, null, Outcome.Why.UNPROVEN, "", false),
                        ASKED))
                .containsExactly("DifferencesFound", "UNPROVEN asked");
        assertThat(sent).allMatch(call -> call.size() <= 1);
    }

    @Test
    void pausedWorkIsSetAsideAndCancelledWorkEndsWithoutAScan() {
        command(RunControls.Action.CANCEL, ASKED);
        command(RunControls.Action.PAUSE, OF_A_LOAD);
        assertThat(pass(StageRunnerTest::unproven, ASKED, OF_A_LOAD))
                .containsExactly("CANCELLED asked", "set aside loaded");
        assertThat(scanned).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PAUSE,set aside asked", "CANCEL,CANCELLED asked"})
    void aCommandReachesAScanThatIsUnderWay(RunControls.Action action, String expected) {
        assertThat(pass(
                        ref -> {
                            command(action, ref);
                            return unproven(ref);
                        },
                        ASKED))
                .containsExactly(expected);
    }

    @Test
    void onlyAnOutageIsTriedAgainAndOnlyUntilItsLimit() {
        assertThat(pass(StageRunnerTest::error, ASKED)).containsExactly("ERROR asked");
        assertThat(pass(StageRunnerTest::outage, ASKED)).isEmpty();
        assertThat(received.get(0).obstacle()).contains("The warehouse is down.");
        runner = runnerThatRetriesFor(Duration.ZERO);
        assertThat(pass(StageRunnerTest::outage, ASKED)).containsExactly("ERROR asked");
    }

    @Test
    void aShutdownLeavesWorkToTheNextInstanceThoughItFailedTheScan() {
        assertThat(pass(
                        ref -> {
                            runner.closeAt(Instant.EPOCH);
                            return error(ref);
                        },
                        ASKED))
                .containsExactly("set aside asked");
        assertThat(pass(StageRunnerTest::unproven, OF_A_LOAD)).containsExactly("set aside loaded");
        assertThat(scanned).containsExactly(ASKED);
    }

    @Test
    void aLockIsWaitedForLongerThanAnOutage() {
        runner = runnerThatRetriesFor(Duration.ZERO);
        assertThat(pass(ref -> Outcome.failed(ref, LoadproofException.locked("wh"), Disclosure.NO_VALUES), ASKED))
                .isEmpty();
        assertThat(received.get(0).obstacle()).isPresent();
    }

    @Test
    void connectionsLoadsAndRunsDoNotShareAQueue() {
        ComparisonSpec here = RequestEvents.in(requestOf(ASKED)).spec();
        ComparisonSpec there =
                ComparisonSpec.of(Reference.parse("far:a.t"), Reference.parse("wh:b.t"), TableOptions.NONE);
        assertThat(Stream.of(
                                runner.placement(ASKED, here, 1, spec -> new Pace(3, 25), false),
                                runner.placement(OF_A_LOAD, here, 1, spec -> new Pace(3, 25), false),
                                runner.placement(OF_A_LOAD, here, 50_000_000, spec -> new Pace(3, 25), false),
                                runner.placement(OF_A_LOAD, there, 1, spec -> new Pace(3, 25), false))
                        .map(Placement::queue))
                .doesNotHaveDuplicates();
    }
}

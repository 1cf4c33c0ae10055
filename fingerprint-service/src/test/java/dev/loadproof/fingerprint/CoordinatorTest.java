package dev.loadproof.fingerprint;

import static dev.loadproof.fingerprint.DrivenCoordinator.T0;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.configuration.Config;
import dev.loadproof.fingerprint.twin.CoordinatorEvents;
import dev.loadproof.fingerprint.twin.PendingLoad;
import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.Differences;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.Reading;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.model.outcome.Verdicts;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.platform.control.RunControls;
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.TableMatched;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Deferral;
import dev.loadproof.schemas.events.internal.Lane;
import dev.loadproof.schemas.events.internal.Scan;
import dev.loadproof.schemas.events.internal.Signal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.KeyValue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a pair's loads, signal by signal. A load such as a7 is side a's batch 7; a7again is its second run. */
class CoordinatorTest {

    private final DrivenCoordinator coordinator = new DrivenCoordinator();
    private String pair = "twins";
    private TableOptions options = TableOptions.NONE;

    @AfterEach
    void close() {
        coordinator.close();
    }

    private ComparisonRef ref(String load) {
        return new ComparisonRef(load, "run-" + load, pair, "wh:a.t", "wh:b.t", load, load.replaceAll("\\D", ""), 1);
    }

    private ScanRequest request(ComparisonRef ref) {
        return new ScanRequest(
                ref, ComparisonSpec.of(Reference.parse("wh:a.t"), Reference.parse("wh:b.t"), options), 0);
    }

    private Signal arrival(String load, String... partitions) {
        return CoordinatorEvents.signalOf(new PendingLoad(
                request(ref(load)),
                load.startsWith("a") ? Role.SOURCE : Role.TARGET,
                coordinator.now,
                load.matches(".*\\d.*") ? coordinator.now.plusSeconds(60) : null,
                Duration.ofSeconds(5),
                partitions.length == 0 ? null : Arrays.asList(partitions),
                new Pin("q-" + load, null, false),
                false));
    }

    private List<String> lands(String load, String... partitions) {
        return coordinator.signal(arrival(load, partitions));
    }

    private List<String> ends(SpecificRecord outcome) {
        return coordinator.signal(Signals.toPairOf(Refs.of(outcome), outcome, coordinator.now));
    }

    private List<String> matches(String load) {
        Reading none = new Reading(0, List.of());
        return ends(OutcomeWriter.eventsOf(Verdicts.decide(
                        ref(load), T0, none, none, Differences.none(List.of()), UsedKey.NONE, Details.NONE))
                .get(0));
    }

    private MismatchExplained mismatch(String load) {
        return (MismatchExplained) OutcomeWriter.eventsOf(Verdicts.absent(ref(load), T0, Role.SOURCE))
                .get(0);
    }

    private List<String> differs(String load) {
        return ends(mismatch(load));
    }

    private List<String> at(int second) {
        return coordinator.at(second);
    }

    private ComparisonSpec lastSpec() {
        return RequestEvents.in(coordinator.last(ComparisonRequested.class)).spec();
    }

    private void command(RunControls.Action action, String load) {
        coordinator.controls.note(
                RunControls.command("run-" + load, RunControls.WHOLE_RUN, action, 1, coordinator.now));
    }

    private void batchSevenIsDone() {
        lands("a7", "mon");
        lands("b7", "mon");
        matches("b7");
    }

    @Test
    void waitsForTheTwinAndComparesOnceDespiteRepeats() {
        assertThat(lands("a7")).containsExactly("WAITING a7");
        assertThat(lands("a7")).isEmpty();
        assertThat(lands("b7")).containsExactly("ComparisonRequested b7");
        assertThat(matches("b7")).containsExactly("TableMatched a7", "TableMatched b7");
        assertThat(matches("b7")).isEmpty();
        assertThat(lands("b7")).isEmpty();
        assertThat(at(99)).isEmpty();
        assertThat(coordinator.keys()).noneMatch(key -> key.matches(".*/(waiting|queued|served|removal)/.*"));
    }

    @Test
    void aTwinThatNeverLandsIsOneErrorThatNamesItButNotWhilePlanningLags() {
        lands("a7");
        coordinator.restart();
        assertThat(at(59)).isEmpty();

        coordinator.isPlanningBehind = true;
        assertThat(at(90)).isEmpty();
        coordinator.isPlanningBehind = false;
        assertThat(at(91)).containsExactly("ERROR a7");
        assertThat(coordinator.last(ValidationFailed.class).getReason()).startsWith("wh:b.t did not report batch 7");
        assertThat(at(200)).isEmpty();
    }

    @Test
    void aMismatchIsConfirmedOnlyAfterItSettlesAndKeepsItsRows() {
        lands("a7");
        lands("b7");
        MismatchExplained mismatch = mismatch("b7");
        mismatch.setDifferenceChunks(2);
        assertThat(ends(mismatch)).isEmpty();
        coordinator.restart();
        assertThat(at(4)).isEmpty();
        assertThat(at(5)).containsExactly("SERVED a7", "MismatchExplained a7", "MismatchExplained b7");
        assertThat(coordinator.last(MismatchExplained.class)).isEqualTo(mismatch);
    }

    @Test
    void aLaterLoadSupersedesAndInheritsThePartitions() {
        lands("a7", "mon");
        lands("b7", "mon", null);
        differs("b7");
        assertThat(lands("a8", "tue")).containsExactly("SUPERSEDED a7", "SUPERSEDED b7", "WAITING a8");
        lands("b8", "wed");
        assertThat(lastSpec().partitions()).containsExactlyInAnyOrder("mon", null, "tue", "wed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSideThatIsAheadRaisesNoAlarmUnlessTheDataIsPinned(boolean pinned) {
        lands("a7");
        lands("a8");
        lands("b7");
        assertThat(lastSpec().pins().source().queryId()).isEqualTo("q-a7");
        MismatchExplained mismatch = mismatch("b7");
        mismatch.getScope().setPinned(pinned);
        assertThat(ends(mismatch))
                .hasSize(2)
                .allMatch(outcome -> outcome.startsWith(pinned ? "MismatchExplained" : "SUPERSEDED"));
    }

    @Test
    void oneScanServesAllThatQueuedAndAWholeTableWins() {
        lands("bx", "mon");
        lands("by", "tue");
        lands("bz");
        assertThat(matches("bx")).containsExactly("TableMatched bx", "ComparisonRequested bz");
        assertThat(lastSpec().partitions()).isNull();
        assertThat(matches("bz")).containsExactly("TableMatched by", "TableMatched bz");
    }

    @Test
    void aRerunThatMatchesIsReportedAtOnceAndTheTwinsOwnIsThenJudged() {
        batchSevenIsDone();
        assertThat(lands("a7again")).containsExactly("ComparisonRequested a7again");
        assertThat(matches("a7again")).containsExactly("TableMatched a7again");
        lands("b7again");
        differs("b7again");
        assertThat(at(5)).containsExactly("MismatchExplained b7again");
    }

    @Test
    void aRerunThatDiffersWaitsForTheTwinsSecondRun() {
        batchSevenIsDone();
        lands("a7again", "mon");
        assertThat(differs("a7again")).containsExactly("WAITING a7again");
        coordinator.restart();
        assertThat(at(30)).isEmpty();

        lands("a8", "tue");
        lands("b8", "tue");
        assertThat(lastSpec().partitions())
                .as("another batch does not find the difference")
                .containsExactly("tue");
        matches("b8");

        assertThat(lands("b7again", "sun")).containsExactly("ComparisonRequested b7again");
        assertThat(lastSpec().partitions()).containsExactly("mon", "sun");
        assertThat(matches("b7again")).containsExactly("TableMatched a7again", "TableMatched b7again");
    }

    @Test
    void aRerunWhoseTwinLandsDuringItsScanSharesTheTwinsScan() {
        batchSevenIsDone();
        lands("a7again");
        at(1);
        lands("b7again");
        assertThat(differs("a7again")).containsExactly("ComparisonRequested b7again");
        assertThat(matches("b7again")).containsExactly("TableMatched a7again", "TableMatched b7again");
    }

    @Test
    void aRerunThatStillDiffersAtItsDeadlineIsAMismatch() {
        batchSevenIsDone();
        lands("a7again", "mon");
        differs("a7again");
        assertThat(at(60)).containsExactly("ComparisonRequested a7again");
        assertThat(lastSpec().partitions()).containsExactly("mon");
        differs("a7again");
        assertThat(at(65)).containsExactly("MismatchExplained a7again");
    }

    @Test
    void aLostScanIsAskedForAgainUnlessItIsPaused() {
        lands("bx", "mon");
        ComparisonRequested first = coordinator.last(ComparisonRequested.class);
        lands("by");
        assertThat(at(59)).isEmpty();
        command(RunControls.Action.PAUSE, "bx");
        assertThat(at(3600)).isEmpty();
        command(RunControls.Action.RESUME, "bx");
        coordinator.restart();
        assertThat(at(3601)).containsExactly("ComparisonRequested bx");
        assertThat(coordinator.last(ComparisonRequested.class)).isEqualTo(first);
        assertThat(at(3620)).isEmpty();
        assertThat(matches("bx")).containsExactly("TableMatched bx", "ComparisonRequested by");
    }

    @Test
    void aScanThatIsNeverAnsweredIsAnErrorAndTheNextLoadCoversItsPartitions() {
        options = TableOptions.of(Map.of("time-limit", "30s"));
        lands("bx", "mon");
        lands("by", "tue");
        assertThat(at(60)).containsExactly("ComparisonRequested bx");
        assertThat(at(180)).containsExactly("ComparisonRequested bx");
        assertThat(at(420)).containsExactly("ERROR bx", "ComparisonRequested by");
        assertThat(coordinator.last(ValidationFailed.class).getReadAt()).isEqualTo(T0.plusSeconds(420));
        assertThat(lastSpec().partitions()).containsExactlyInAnyOrder("mon", "tue");
    }

    @Test
    void aLostScanCanBeCancelledAndRetriedAndTheOthersKeepTheirs() {
        lands("a7");
        lands("b7");
        command(RunControls.Action.CANCEL, "b7");
        assertThat(at(1)).containsExactly("CANCELLED b7", "ComparisonRequested a7");
        assertThat(ends(OutcomeWriter.eventOf(Outcome.cancelled(ref("b7"))))).isEmpty();
        matches("a7");

        ComparisonRef retry = new ComparisonRef("b7", "run-b7", pair, "wh:a.t", "wh:b.t", "b7", "7", 2);
        assertThat(coordinator.signal(CoordinatorEvents.signalOf(new PendingLoad(
                        request(retry), null, coordinator.now, null, Duration.ZERO, null, null, false))))
                .containsExactly("ComparisonRequested b7");
        assertThat(at(2)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWaitFollowsItsTablesToARenamedPair(boolean twinIsFirst) {
        lands("a7", "mon");
        coordinator.config = DrivenCoordinator.pairs(
                Map.of("renamed", Map.of("source", "wh:a.*", "target", "wh:b.*", "wait-for-twin", "1m")));
        pair = "renamed";
        coordinator.now = T0.plusSeconds(twinIsFirst ? 1 : 0);
        coordinator.restart();
        if (twinIsFirst) {
            lands("b7", "tue");
            assertThat(at(60)).containsExactly("ComparisonRequested b7");
        } else {
            assertThat(at(1)).containsExactly("WAITING a7");
            assertThat(lands("b7", "tue")).containsExactly("ComparisonRequested b7");
        }
        assertThat(lastSpec().partitions()).containsExactlyInAnyOrder("mon", "tue");
        assertThat(matches("b7")).containsExactly("TableMatched a7", "TableMatched b7");
        assertThat(coordinator.sent)
                .filteredOn(TableMatched.class::isInstance)
                .allMatch(match -> Refs.of(match).pair().equals("renamed"));
        assertThat(at(200)).isEmpty();
    }

    static Stream<Map<String, ?>> pairsThatDoNotWait() {
        return Stream.of(
                Map.of(),
                Map.of("twins", Map.of("source", "wh:a.*", "target", "wh:b.*")),
                Map.of("twins", Map.of("source", "wh:a.*", "target", "wh:c.*", "wait-for-twin", "1m")),
                Map.of(
                        "twins",
                        Map.of(
                                "source",
                                "wh:a.*",
                                "target",
                                "wh:b.*",
                                "wait-for-twin",
                                "1m",
                                "exclude-tables",
                                List.of("t"))));
    }

    @ParameterizedTest
    @MethodSource("pairsThatDoNotWait")
    void aWaitThatNoPairWantsIsCancelledEvenPastItsDeadline(Map<String, ?> pairs) {
        lands("a7");
        coordinator.config = DrivenCoordinator.pairs(pairs);
        coordinator.restart();
        assertThat(at(100)).containsExactly("CANCELLED a7");
        assertThat(at(200)).isEmpty();
    }

    @Test
    void aHundredBatchesOfAThousandPartitionsWaitInEntriesOfTheirOwn() {
        for (int batch = 100; batch < 200; batch++) {
            int first = batch * 1000;
            assertThat(lands(
                            "a" + batch,
                            IntStream.range(first, first + 1000)
                                    .mapToObj(day -> "partition-" + day)
                                    .toArray(String[]::new)))
                    .containsExactly("WAITING a" + batch);
        }
        assertThat(coordinator.changelog).allMatch(change -> change.value == null || change.value.length < 20_000);
        assertThat(coordinator.changelog)
                .as("each is written once")
                .filteredOn(change -> change.key.contains("/waiting/"))
                .hasSize(100);
        assertThat(lands("b150", "partition-150000")).containsExactly("ComparisonRequested b150");
        assertThat(lastSpec().partitions()).hasSize(1000);
    }

    @Test
    void noEntryGrowsWithTheLoadsThatAPairHasSeen() {
        for (int batch = 100; batch < 220; batch++) {
            lands("a" + batch);
            lands("b" + batch);
            matches("b" + batch);
        }
        assertThat(coordinator.changelog).allMatch(change -> change.value == null || change.value.length < 500);
        coordinator.restart();
        assertThat(lands("a100")).as("a repeat is still known").isEmpty();
    }

    @Test
    void aSignalThatCannotBeReadOrAppliedCostsOnlyItself() {
        lands("a7");
        assertThat(coordinator.pipe("garbage".getBytes(UTF_8))).isEmpty();
        assertThat(coordinator.deadLetters).containsExactly("Not Avro.");
        Signal faulty = arrival("b6");
        ((Arrival) faulty.getBody()).getRequest().setTask("{");
        assertThat(coordinator.signal(faulty)).containsExactly("ERROR b6");
        ValidationFailed odd = OutcomeWriter.eventOf(Outcome.cancelled(ref("a7")));
        odd.setVerdict("ODD");
        assertThat(ends(odd)).isEmpty();
        assertThat(lands("b7")).containsExactly("ComparisonRequested b7");
    }

    @Test
    void aCrashBetweenAnyTwoWritesLosesNoLoad() {
        lands("bx");
        lands("a7");
        int before = coordinator.changelog.size();
        lands("b7");
        matches("bx");
        List<KeyValue<String, byte[]>> all = List.copyOf(coordinator.changelog);
        for (int kept = before; kept <= all.size(); kept++) {
            coordinator.changelog.clear();
            coordinator.changelog.addAll(all.subList(0, kept));
            coordinator.restart();
            lands("b7");
            matches("bx");
            assertThat(matches("b7")).as("with %d writes", kept).containsExactly("TableMatched a7", "TableMatched b7");
            assertThat(coordinator.keys()).noneMatch(key -> key.matches(".*/(waiting|queued|served|removal)/.*"));
        }
    }

    @Test
    void lateWritesOfAFormerOwnerLoseNoLoad() {
        lands("a7");
        List<KeyValue<String, byte[]>> late = List.copyOf(coordinator.changelog);
        lands("a8");
        coordinator.changelog.addAll(late);
        coordinator.restart();
        assertThat(at(60)).containsExactly("ERROR a7", "ERROR a8");
    }

    @Test
    void workThatIsSetAsideWaitsForItsTimeAndItsRun() {
        for (int table = 0; table < 5; table++) {
            ComparisonRef ref = new ComparisonRef(
                    "t" + table, table < 2 ? "run-paused" : "run-later", null, "wh:a.t", "wh:b.t", null, null, 1);
            coordinator.signal(Signals.deferring(RequestEvents.of(request(ref)), T0.plusSeconds(table < 2 ? 0 : 100)));
        }
        command(RunControls.Action.PAUSE, "paused");
        assertThat(at(99)).isEmpty();
        coordinator.restart();
        assertThat(at(100)).hasSize(3);
        command(RunControls.Action.RESUME, "paused");
        assertThat(at(101)).hasSize(2);
        assertThat(coordinator.keys()).containsExactly("carried-over");
    }

    @Test
    void aScheduleFollowsTheConfigurationAndKeepsItsTimeThroughARestart() {
        Config.Rules unscheduled = coordinator.config.rules().get();
        at(1);
        coordinator
                .config
                .rules()
                .set(DrivenCoordinator.pairs(Map.of(
                                "twins", Map.of("source", "wh:a.*", "target", "wh:b.*", "full-check-every", "100s")))
                        .rules()
                        .get());
        at(2);
        coordinator.restart();
        assertThat(at(101)).isEmpty();
        assertThat(at(102)).containsExactly("PlanRequested");
        assertThat(at(202)).containsExactly("PlanRequested");
        coordinator.config.rules().set(unscheduled);
        assertThat(at(302)).isEmpty();
    }

    @Test
    void theReleasedStatesCarryOverOnceAndWhatTheyReflectIsNotAppliedAgain() {
        Signal applied = arrival("by");
        Lane lane = Lane.newBuilder()
                .setWaiting(List.of((Arrival) arrival("a7", "mon").getBody()))
                .setQueued(List.of((Arrival) applied.getBody()))
                .setScan(Scan.newBuilder()
                        .setServed(List.of((Arrival) arrival("bx").getBody()))
                        .setDueAt(T0)
                        .build())
                .build();
        ComparisonRef swept = new ComparisonRef("swept", "sweep", null, "wh:a.t", "wh:b.t", null, null, 1);
        coordinator.released.add(
                new CoordinatorState(applied.getKey(), 0, 0L, T0.plusSeconds(1).toEpochMilli(), lane));
        coordinator.released.add(new CoordinatorState(
                "aside", 0, 0L, 0L, new Deferral(RequestEvents.of(request(swept)), T0.plusSeconds(10), null)));

        assertThat(coordinator.signal(applied)).as("offset 0 again").isEmpty();
        assertThat(matches("bx")).containsExactly("TableMatched bx", "ComparisonRequested by");
        assertThat(matches("by")).containsExactly("TableMatched by");
        assertThat(at(10)).containsExactly("ComparisonRequested swept");
        assertThat(at(60)).containsExactly("ERROR a7");
        coordinator.restart();
        assertThat(at(200)).isEmpty();
    }
}

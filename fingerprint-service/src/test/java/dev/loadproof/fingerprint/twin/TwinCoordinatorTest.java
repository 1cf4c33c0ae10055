package dev.loadproof.fingerprint.twin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.ComparisonSpec;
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
import dev.loadproof.platform.events.OutcomeWriter;
import dev.loadproof.platform.events.Refs;
import dev.loadproof.platform.events.RequestEvents;
import dev.loadproof.platform.events.SpecText;
import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.ValidationFailed;
import dev.loadproof.schemas.events.internal.Arrival;
import dev.loadproof.schemas.events.internal.ComparisonNoted;
import dev.loadproof.schemas.events.internal.ComparisonRequested;
import dev.loadproof.schemas.events.internal.CoordinatorState;
import dev.loadproof.schemas.events.internal.Signal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

/** The table of "right under concurrency", signal by signal. Each step goes through Avro, as it does after a restart. */
class TwinCoordinatorTest {
    private static final Instant T0 = Instant.parse("2026-03-01T06:00:00Z");
    private CoordinatorState state = new CoordinatorState("key", 0, 0L, 0L, null);
    private final List<SpecificRecord> sent = new ArrayList<>();

    private static ComparisonRef subject(String load) {
        return new ComparisonRef(load, "run-" + load, "twins", "wh:a.t", "wh:b.t", load, load.replaceAll("\\D", ""), 1);
    }

    private List<String> signal(int second, Object body) {
        List<SpecificRecord> outputs = TwinCoordinator.apply(state, new Signal("key", T0.plusSeconds(second), body));
        sent.addAll(outputs);
        try {
            state = CoordinatorState.fromByteBuffer(state.toByteBuffer());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return outputs.stream()
                .map(event -> event instanceof ComparisonNoted note
                        ? "WAITING " + note.getComparisonId()
                        : (event instanceof ValidationFailed failed
                                        ? failed.getVerdict()
                                        : event.getSchema().getName()) + " "
                                + Refs.of(event).comparisonId())
                .toList();
    }
    /** A load such as a7: side a, batch 7. */
    private List<String> lands(int second, String load, String... partitions) {
        ComparisonRequested request = RequestEvents.of(new ScanRequest(
                subject(load),
                ComparisonSpec.of(Reference.parse("wh:a.t"), Reference.parse("wh:b.t"), TableOptions.NONE),
                0));
        return signal(
                second,
                Arrival.newBuilder()
                        .setRequest(request)
                        .setSide(load.startsWith("a") ? "SOURCE" : "TARGET")
                        .setArrivedAt(T0.plusSeconds(second))
                        .setDeadline(load.matches(".*\\d.*") ? T0.plusSeconds(second + 60L) : null)
                        .setSettleMillis(5000)
                        .setQueryId("q-" + load)
                        .setPartitions(partitions.length == 0 ? null : Arrays.asList(partitions))
                        .build());
    }

    private List<String> matches(int second, String load) {
        Reading none = new Reading(0, List.of());
        return signal(
                second,
                OutcomeWriter.eventsOf(Verdicts.decide(
                                subject(load), T0, none, none, Differences.none(List.of()), UsedKey.NONE, Details.NONE))
                        .get(0));
    }

    private List<String> differs(int second, String load, boolean pinned) {
        MismatchExplained mismatch =
                (MismatchExplained) OutcomeWriter.eventsOf(Verdicts.absent(subject(load), T0, Role.SOURCE))
                        .get(0);
        mismatch.getScope().setPinned(pinned);
        return signal(second, mismatch);
    }

    private ComparisonSpec lastTask() {
        return sent.stream()
                .filter(ComparisonRequested.class::isInstance)
                .map(event -> SpecText.specIn(((ComparisonRequested) event).getTask()))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    @Test
    void waitsForTheTwinAndComparesOnceDespiteRepeats() {
        assertThat(lands(0, "a7")).containsExactly("WAITING a7");
        assertThat(lands(1, "a7")).isEmpty();
        assertThat(lands(9, "b7")).containsExactly("ComparisonRequested b7");
        assertThat(matches(10, "b7")).containsExactly("TableMatched a7", "TableMatched b7");
        assertThat(matches(11, "b7")).isEmpty();
        assertThat(lands(12, "b7")).isEmpty();
        assertThat(signal(99, null)).isEmpty();
        assertThat(lands(100, "b7again")).containsExactly("ComparisonRequested b7again");
    }

    @Test
    void aTwinThatNeverLandsIsOneErrorThatNamesIt() {
        lands(0, "a7");
        assertThat(signal(59, null)).isEmpty();
        assertThat(signal(60, null)).containsExactly("ERROR a7");
        assertThat(((ValidationFailed) sent.get(1)).getReason()).startsWith("wh:b.t did not report batch 7");
        assertThat(signal(61, null)).isEmpty();
    }

    @Test
    void aMismatchIsConfirmedOnlyAfterItSettles() {
        lands(0, "a7");
        lands(1, "b7");
        assertThat(differs(2, "b7", false)).isEmpty();
        assertThat(signal(6, null)).isEmpty();
        assertThat(signal(7, null)).containsExactly("MismatchExplained a7", "MismatchExplained b7");
    }

    @Test
    void aLaterLoadSupersedesAndInheritsThePartitions() {
        lands(0, "a7", "mon");
        lands(1, "b7", "mon", null);
        differs(2, "b7", false);
        assertThat(lands(3, "a8", "tue")).containsExactly("SUPERSEDED a7", "SUPERSEDED b7", "WAITING a8");
        lands(4, "b8", "wed");
        assertThat(lastTask().partitions()).containsExactlyInAnyOrder("mon", null, "tue", "wed");
    }

    @Test
    void aSideThatIsAheadRaisesNoAlarmUnlessTheDataIsPinned() {
        for (boolean pinned : List.of(false, true)) {
            state.setHeld(null);
            lands(0, "a7");
            lands(1, "a8");
            lands(2, "b7");
            assertThat(lastTask().pins().source().queryId()).isEqualTo("q-a7");
            assertThat(differs(3, "b7", pinned))
                    .hasSize(2)
                    .allMatch(outcome -> outcome.startsWith(pinned ? "MismatchExplained" : "SUPERSEDED"));
        }
    }

    @Test
    void oneScanServesAllThatQueuedAndAWholeTableWins() {
        lands(0, "bx", "mon");
        lands(1, "by", "tue");
        lands(2, "bz");
        assertThat(matches(3, "bx")).containsExactly("TableMatched bx", "ComparisonRequested bz");
        assertThat(lastTask().partitions()).isNull();
        assertThat(matches(4, "bz")).containsExactly("TableMatched by", "TableMatched bz");
    }

    @Test
    void cancellingOneLoadLeavesTheOthersTheirScan() {
        lands(0, "a7");
        lands(1, "b7");
        assertThat(signal(2, OutcomeWriter.eventOf(Outcome.cancelled(subject("b7")))))
                .containsExactly("CANCELLED b7", "ComparisonRequested a7");
    }
}

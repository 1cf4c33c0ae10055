package dev.loadproof.model.outcome;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.ComparisonRef;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class VerdictsTest {
    private static final ComparisonRef REF = new ComparisonRef("c", "r", null, "wh:a", "wh:b", null, null, 1);
    private static final List<String> NOTHING = List.of();

    private static Outcome decide(Reading source, Reading target, Differences found, Finding... findings) {
        Details details = new Details(
                Scope.UNREAD, List.of(findings), NOTHING, null, Map.of(), NOTHING, NOTHING, CellValues.NONE);
        return Verdicts.decide(REF, Instant.EPOCH, source, target, found, UsedKey.NONE, details);
    }

    /** Every combination of nine faults, of which any one must cost the match. */
    @Test
    void matchesOnlyWhenNothingIsAmiss() {
        for (int faults = 0; faults < 1 << 9; faults++) {
            int given = faults;
            IntPredicate has = fault -> (given >> fault & 1) == 1;
            Outcome outcome = decide(
                    new Reading(5, has.test(0) ? List.of("a policy hides rows") : NOTHING),
                    new Reading(has.test(1) ? 4 : 5, has.test(2) ? List.of("a file was left out") : NOTHING),
                    new Differences(
                            1,
                            has.test(3) ? 1 : 0,
                            has.test(4) ? 1 : 0,
                            0,
                            !has.test(5),
                            has.test(6) ? Set.of(MismatchKind.DUPLICATES) : Set.of(),
                            List.of(),
                            has.test(7) ? List.of("no rows were compared") : NOTHING,
                            0),
                    new Finding("v", has.test(8) ? Finding.Level.FAILURE : Finding.Level.WARNING, "differs"));

            assertThat(outcome.verdict())
                    .as("faults %s", Integer.toBinaryString(faults))
                    .isEqualTo(
                            faults == 0
                                    ? "MATCH"
                                    : has.test(3) || has.test(6) || has.test(8) ? "MISMATCH" : "UNPROVEN");
        }
    }

    @Test
    void saysEachThingThatWentUnreadOnce() {
        Reading masked = new Reading(2, List.of("a policy hides v"));

        Outcome.NoProof outcome =
                (Outcome.NoProof) decide(masked, masked, Differences.none(List.of("rows were sampled")));

        assertThat(outcome.reason())
                .isEqualTo("No difference was found, but rows were sampled. Also, a policy hides v.");
        assertThat(outcome.rows().exact()).isFalse();
    }

    @Test
    void countsWhatIsLeftAsUnchanged() {
        Outcome.Mismatch outcome = (Outcome.Mismatch) decide(
                new Reading(10, NOTHING),
                new Reading(11, NOTHING),
                new Differences(
                        1,
                        2,
                        4,
                        3,
                        true,
                        Set.of(MismatchKind.MISSING_ROWS, MismatchKind.EXTRA_ROWS),
                        List.of(),
                        NOTHING,
                        8));

        assertThat(outcome.rows()).isEqualTo(new Counts(10, 11, 4, 1, 2, 4, 3, true));
        assertThat(outcome.kinds())
                .containsExactly(MismatchKind.CHANGED_VALUES, MismatchKind.EXTRA_ROWS, MismatchKind.MISSING_ROWS);
        assertThat(outcome.listIsCut()).isTrue();
    }
}

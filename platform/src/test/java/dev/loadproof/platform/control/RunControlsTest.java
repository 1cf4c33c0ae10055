package dev.loadproof.platform.control;

import static dev.loadproof.platform.control.RunControls.WHOLE_RUN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.platform.control.RunControls.Action;
import dev.loadproof.schemas.events.internal.RunControlled;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RunControlsTest {
    private static RunControlled at(int second, Action action, String comparisonId) {
        return RunControls.command("run", comparisonId, action, 1, Instant.EPOCH.plusSeconds(second));
    }

    /** The states of the comparisons a and b, which must not depend on the order of delivery or on repeats. */
    private static String after(RunControlled... commands) {
        Set<String> states = new HashSet<>();
        Random random = new Random(1);
        for (int round = 0; round < 30; round++) {
            List<RunControlled> delivered = new ArrayList<>(List.of(commands));
            delivered.add(commands[random.nextInt(commands.length)]);
            Collections.shuffle(delivered, random);
            RunControls controls = new RunControls();
            delivered.forEach(controls::note);
            assertThat(stateOf(controls, "another run", "a", 1)).isEqualTo("running");
            states.add(stateOf(controls, "run", "a", 1) + " " + stateOf(controls, "run", "b", 1));
        }
        assertThat(states).hasSize(1);
        return states.iterator().next();
    }

    private static String stateOf(RunControls controls, String run, String comparison, int attempt) {
        return controls.isPaused(run, comparison, attempt)
                ? "paused"
                : controls.isCancelled(run, comparison, attempt) ? "cancelled" : "running";
    }

    @Test
    void theLatestPauseOrResumeCountsWhetherOfTheRunOrOfTheComparison() {
        assertThat(after(at(1, Action.PAUSE, "a"))).isEqualTo("paused running");
        assertThat(after(at(1, Action.PAUSE, WHOLE_RUN), at(2, Action.RESUME, "a")))
                .isEqualTo("running paused");
        assertThat(after(at(1, Action.PAUSE, "a"), at(2, Action.RESUME, WHOLE_RUN)))
                .isEqualTo("running running");
        assertThat(after(at(1, Action.PAUSE, "a"), at(2, Action.RESUME, "a"), at(3, Action.PAUSE, WHOLE_RUN)))
                .isEqualTo("paused paused");
    }

    @Test
    void aCancelEndsAPauseAndNoResumeUndoesIt() {
        assertThat(after(at(1, Action.CANCEL, "a"), at(2, Action.PAUSE, WHOLE_RUN)))
                .isEqualTo("cancelled paused");
        assertThat(after(at(1, Action.CANCEL, WHOLE_RUN), at(2, Action.RESUME, WHOLE_RUN)))
                .isEqualTo("cancelled cancelled");
    }

    @Test
    void aCancelSparesALaterAttempt() {
        RunControls controls = new RunControls();
        controls.note(at(1, Action.CANCEL, WHOLE_RUN));
        assertThat(stateOf(controls, "run", "a", 1)).isEqualTo("cancelled");
        assertThat(stateOf(controls, "run", "a", 2)).isEqualTo("running");
    }

    @Test
    void compactingTheTopicKeepsACancelButReplacesAPause() {
        assertThat(at(2, Action.RESUME, "a").getKey())
                .isEqualTo(at(1, Action.PAUSE, "a").getKey())
                .isNotEqualTo(at(1, Action.CANCEL, "a").getKey())
                .isNotEqualTo(at(1, Action.PAUSE, "b").getKey());
    }
}

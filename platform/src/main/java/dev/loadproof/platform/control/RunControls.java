package dev.loadproof.platform.control;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Ids;
import dev.loadproof.schemas.events.internal.RunControlled;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Which runs and comparisons are paused or cancelled. The order in which the commands arrive does not matter. */
public final class RunControls {
    /** What can be asked of a run or of one comparison in it. */
    public enum Action {
        PAUSE,
        RESUME,
        CANCEL
    }

    /** The comparison id that stands for all of a run. */
    public static final String WHOLE_RUN = "";

    private record Slot(String runId, String comparisonId, boolean isCancel) {}

    private final Map<Slot, RunControlled> latest = new ConcurrentHashMap<>();

    /** A cancel has a key of its own, so that no later resume undoes it. */
    public static RunControlled command(String runId, String comparisonId, Action action, int upToAttempt, Instant at) {
        String key = Ids.derivedFrom(runId, comparisonId, String.valueOf(action == Action.CANCEL));
        return new RunControlled(key, runId, comparisonId, action.name(), upToAttempt, at);
    }

    public void note(RunControlled command) {
        latest.merge(
                new Slot(command.getRunId(), command.getComparisonId(), is(command, Action.CANCEL)),
                command,
                RunControls::later);
    }

    public boolean isCancelled(String runId, String comparisonId, int attempt) {
        return commandsFor(runId, comparisonId, true).anyMatch(cancel -> cancel.getUpToAttempt() >= attempt);
    }

    public boolean isCancelled(ComparisonRef ref) {
        return isCancelled(ref.runId(), ref.comparisonId(), ref.attempt());
    }

    /** What is cancelled is not paused: it has to move on to get its verdict. */
    public boolean isPaused(String runId, String comparisonId, int attempt) {
        return commandsFor(runId, comparisonId, false)
                        .reduce(RunControls::later)
                        .filter(command -> is(command, Action.PAUSE))
                        .isPresent()
                && !isCancelled(runId, comparisonId, attempt);
    }

    public boolean isPaused(ComparisonRef ref) {
        return isPaused(ref.runId(), ref.comparisonId(), ref.attempt());
    }

    private Stream<RunControlled> commandsFor(String runId, String comparisonId, boolean isCancel) {
        return Stream.of(WHOLE_RUN, comparisonId)
                .flatMap(id -> Stream.ofNullable(latest.get(new Slot(runId, id, isCancel))));
    }

    private static RunControlled later(RunControlled one, RunControlled other) {
        return other.getGivenAt().isAfter(one.getGivenAt()) ? other : one;
    }

    private static boolean is(RunControlled command, Action action) {
        return command.getAction().equals(action.name());
    }
}

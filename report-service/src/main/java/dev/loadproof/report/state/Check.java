package dev.loadproof.report.state;

import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.Evidence;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One thing that has happened to a pair of tables, reduced to what bears on its state.
 *
 * @param differingPartitions set when every difference is known to lie in these
 */
public record Check(
        Kind kind,
        Ref ref,
        Sight sight,
        Extent found,
        @Nullable Set<String> differingPartitions) {
    /** By the time of reading. Of two at one instant the worse comes last, and so stands. */
    public static final Comparator<Check> ORDER = Comparator.comparing((Check check) -> check.ref.at)
            .thenComparing(Check::kind)
            .thenComparing(Check::id);

    private static final int MOST_PARTITIONS = 1000;

    /** What a check can do to a state. */
    public enum Kind {
        WAITING,
        CANCELLED,
        SUPERSEDED,
        /** A check under the names that planning gave, which can end an error under the names that were typed. */
        WITNESS,
        NO_DIFFERENCE,
        /** An error that may be a typing mistake, and so counts only for a pair that has a state. */
        DOUBTFUL_ERROR,
        ERROR,
        FAILED_LOAD,
        MISMATCH,
        /** The pair is forgotten, gone, or no longer configured. */
        DEPARTURE
    }

    /** Which result it is. */
    public record Ref(
            String comparisonId,
            int attempt,
            String runId,
            Sides sides,
            @Nullable String loadId,
            @Nullable String batchId,
            String verdict,
            Instant at) {
        public String attemptId() {
            return Result.attemptId(comparisonId, attempt);
        }
    }

    /** Empty for a result that is not tracked. The partitions of its evidence are needed. */
    public static Optional<Check> of(Result result) {
        // Some keys say nothing of the others, so their check can only make a state worse.
        boolean isOfSomeKeys = result.scope().options().containsKey(TableOptions.KEYS);
        if (!isTracked(result) || (isOfSomeKeys && !result.is(Verdict.MISMATCH))) {
            return Optional.empty();
        }
        List<Evidence.Partition> partitions = result.partitions();
        boolean isLocated = result.scope().options().containsKey(Scope.DIFFERENCES_LOCATED)
                && !partitions.isEmpty()
                && partitions.size() <= MOST_PARTITIONS;
        return Optional.of(new Check(
                kindOf(result),
                new Ref(
                        result.comparisonId(),
                        result.attempt(),
                        result.runId(),
                        Sides.of(result),
                        result.loadId(),
                        result.batchId(),
                        result.verdict(),
                        result.readAt()),
                Sight.of(result),
                result.is(Verdict.MISMATCH) ? Extent.of(result) : Extent.NONE,
                isLocated
                        ? Sight.partitions(result, partitions.stream().<@Nullable String>map(Evidence.Partition::value))
                        : null));
    }

    /** For a result in a store of the first release, whose states must stay as they were. */
    public static Optional<Check> ofReleased(Result result, boolean healedAll) {
        boolean sawAll = healedAll || (result.provesLoad() && result.is(Verdict.MATCH));
        return of(result)
                .map(check -> new Check(
                        check.kind, check.ref, sawAll ? Sight.ALL : Sight.ofReleased(result), check.found, null));
    }

    public static Check departure(String cause, Sides sides, Instant at) {
        return new Check(
                Kind.DEPARTURE, new Ref(cause, 0, "", sides, null, null, "", at), Sight.ALL, Extent.NONE, null);
    }

    /** Two states of one table are compared in order to see them differ. */
    public static boolean isTracked(Result result) {
        return !"false".equals(result.scope().options().get(TableOption.TRACK.key()))
                && Sides.of(result).tables().stream().allMatch(table -> table.at() == null);
    }

    private static Kind kindOf(Result result) {
        return switch (Verdict.valueOf(result.verdict())) {
            case MATCH, UNPROVEN -> Kind.NO_DIFFERENCE;
            case MISMATCH -> Kind.MISMATCH;
            case SUPERSEDED -> Kind.SUPERSEDED;
            case CANCELLED -> Kind.CANCELLED;
            case WAITING -> Kind.WAITING;
            case ERROR -> {
                boolean mayBeMistyped = (result.pair() == null && result.loadId() == null)
                        || result.scope().options().containsKey(Scope.TABLE_NOT_FOUND);
                yield mayBeMistyped
                        ? Kind.DOUBTFUL_ERROR
                        : result.provesLoad() && !result.scope().files().isEmpty() ? Kind.FAILED_LOAD : Kind.ERROR;
            }
        };
    }

    /** Unique among the checks of a pair. */
    public String id() {
        return ref.attemptId() + " " + (kind == Kind.WAITING || kind == Kind.WITNESS ? kind : ref.verdict);
    }

    /** Whether both sides were there to be read. */
    public boolean reachedTables() {
        return (kind == Kind.NO_DIFFERENCE || kind == Kind.MISMATCH) && !findsTableAbsent();
    }

    boolean findsTableAbsent() {
        return found.traits().contains(MismatchKind.MISSING_TABLE.name())
                || found.traits().contains(MismatchKind.EXTRA_TABLE.name());
    }

    public Check as(Kind other) {
        return new Check(other, ref, sight, found, differingPartitions);
    }
}

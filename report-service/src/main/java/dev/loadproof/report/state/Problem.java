package dev.loadproof.report.state;

import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a check found wrong, until later checks have covered it.
 *
 * @param unread those of its partitions or files that no check has read since; null if it takes all of the table
 * @param unrepaired the same, of just the partitions that differed, if those are known
 * @param extent its rows leave out as many as later checks may have counted again
 */
public record Problem(
        Kind kind,
        Check.Ref ref,
        Set<String> requested,
        Set<String> leniency,
        @Nullable String levels,
        @Nullable Set<String> unread,
        @Nullable Set<String> unrepaired,
        Extent extent) {

    /** What it takes to end it. */
    public enum Kind {
        /** Rows that differ: those rows are read again. */
        ROWS,
        /** A schema or a metric that differs: a check at the same levels. */
        SHAPE,
        /** A table on one side only: any check of the whole of it. */
        ABSENCE,
        /** Its files are loaded. */
        FAILED_LOAD,
        /** Any verdict. */
        OUTAGE
    }

    static Problem foundBy(Check check) {
        Kind kind = switch (check.kind()) {
            case MISMATCH ->
                check.findsTableAbsent() ? Kind.ABSENCE : check.found().rows() > 0 ? Kind.ROWS : Kind.SHAPE;
            case FAILED_LOAD -> Kind.FAILED_LOAD;
            default -> Kind.OUTAGE;
        };
        Sight sight = check.sight();
        return new Problem(
                kind,
                check.ref(),
                sight.requested(),
                sight.leniency(),
                sight.levels(),
                sight.parts(),
                check.differingPartitions(),
                check.found());
    }

    boolean differs() {
        return kind != Kind.FAILED_LOAD && kind != Kind.OUTAGE;
    }

    /** What is left of it after a later check. */
    Optional<Problem> after(Check later) {
        Sight sight = later.sight();
        if (later.kind() == Check.Kind.WITNESS) {
            boolean isAboutThis =
                    !differs() && ref.sides().mayResolveTo(later.ref().sides());
            return !isAboutThis
                    ? Optional.of(this)
                    : kind == Kind.OUTAGE
                            ? Optional.empty()
                            : sight.readRows() && later.ref().loadId() != null
                                    ? afterReading(later)
                                    : Optional.of(this);
        }
        if (kind == Kind.OUTAGE) {
            return requested.containsAll(sight.requested()) ? Optional.empty() : Optional.of(this);
        }
        if (kind == Kind.FAILED_LOAD && later.kind() == Check.Kind.FAILED_LOAD) {
            // The later failure holds the files that the two share open.
            return afterReading(later);
        }
        boolean hasVerdict = later.kind() == Check.Kind.NO_DIFFERENCE || later.kind() == Check.Kind.MISMATCH;
        boolean looksAsDeep = sight.readRows()
                || kind == Kind.ABSENCE
                || kind == Kind.FAILED_LOAD
                || (kind == Kind.SHAPE && !later.findsTableAbsent() && Objects.equals(levels, sight.levels()));
        boolean isAsStrict = kind == Kind.ABSENCE
                ? requested.containsAll(sight.requested())
                : leniency.containsAll(sight.leniency());
        // A mismatch that stopped short stands for an earlier one, since it takes a check of all of it to heal.
        boolean takesItsPlace = later.kind() == Check.Kind.MISMATCH
                && sight.parts() == null
                && later.differingPartitions() == null
                && later.found().rows() > 0;
        Optional<Problem> left =
                hasVerdict && isAsStrict && (looksAsDeep || takesItsPlace) ? afterReading(later) : Optional.of(this);
        return left.map(problem -> mayShareRowsWith(sight)
                ? problem.with(
                        problem.unread,
                        problem.unrepaired,
                        extent.less(later.found().rows()))
                : problem);
    }

    private Optional<Problem> afterReading(Check later) {
        Set<String> read = later.sight().parts();
        boolean isSameLoad = ref.sides().pair() == null
                && ref.loadId() != null
                && ref.loadId().equals(later.ref().loadId());
        if (read == null || (isSameLoad && later.kind() != Check.Kind.FAILED_LOAD)) {
            return Optional.empty();
        }
        Problem left = with(without(unread, read), without(unrepaired, read), extent);
        return isUsedUp(unread, left.unread) || isUsedUp(unrepaired, left.unrepaired)
                ? Optional.empty()
                : Optional.of(left);
    }

    private static boolean isUsedUp(@Nullable Set<String> before, @Nullable Set<String> after) {
        return before != null && after != null && !before.isEmpty() && after.isEmpty();
    }

    private static @Nullable Set<String> without(@Nullable Set<String> parts, Set<String> read) {
        return parts == null
                ? null
                : parts.stream().filter(part -> !read.contains(part)).collect(Collectors.toSet());
    }

    private boolean mayShareRowsWith(Sight sight) {
        Set<String> parts = unrepaired != null ? unrepaired : unread;
        return parts == null || sight.parts() == null || !Collections.disjoint(parts, sight.parts());
    }

    /** One problem for two, which only a check of everything ends. */
    Problem mergedWith(Problem other) {
        Problem named = differs() || !other.differs() ? this : other;
        return new Problem(
                named.differs() ? Kind.ROWS : Kind.FAILED_LOAD,
                named.ref,
                Set.of(),
                Set.of(),
                null,
                null,
                null,
                extent.plus(other.extent));
    }

    private Problem with(@Nullable Set<String> newUnread, @Nullable Set<String> newUnrepaired, Extent newExtent) {
        return new Problem(kind, ref, requested, leniency, levels, newUnread, newUnrepaired, newExtent);
    }
}

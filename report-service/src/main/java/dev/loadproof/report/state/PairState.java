package dev.loadproof.report.state;

import dev.loadproof.schemas.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a pair of tables stands. It follows from the pair's checks alone, in {@link Check#ORDER}.
 *
 * @param open oldest first
 * @param last the latest check with a verdict on the data
 * @param overtaken when the scans were read that later loads have overtaken since then
 * @param turned the check at which it came to have its present verdict
 */
public record PairState(
        List<Problem> open,
        @Nullable Last last,
        List<Instant> overtaken,
        Check.@Nullable Ref waiting,
        @Nullable Episode episode,
        Check.@Nullable Ref turned,
        @Nullable Instant healedAt) {
    public static final PairState NONE = new PairState(List.of(), null, List.of(), null, null, null, null);

    /** So many scans in a row that later loads overtook mean that the table cannot be checked. */
    private static final int MOST_OVERTAKEN = 3;

    private static final int MOST_OPEN = 200;

    /** A check, and the options by which its request narrowed it. */
    public record Last(Check.Ref ref, Set<String> requested) {}

    /**
     * An unbroken time in which the pair differs.
     *
     * @param known what a worsening is measured against
     */
    public record Episode(
            Check.Ref began, Extent known, @Nullable Instant worsenedAt) {}

    /** For a check that comes after all those so far. */
    public PairState after(Check check) {
        Check.Ref ref = check.ref();
        Check.Ref stillWaiting = waiting != null && waiting.comparisonId().equals(ref.comparisonId()) ? null : waiting;
        return switch (check.kind()) {
            case DEPARTURE -> NONE;
            case WAITING -> moved(ref, open, last, overtaken, ref);
            case CANCELLED -> moved(ref, open, last, overtaken, stillWaiting);
            case WITNESS -> moved(ref, leftBy(check, false), last, overtaken, waiting);
            case SUPERSEDED -> {
                List<Instant> scans = Stream.concat(Stream.of(ref.at()), overtaken.stream())
                        .distinct()
                        .limit(MOST_OVERTAKEN)
                        .toList();
                yield moved(ref, scans.size() < MOST_OVERTAKEN ? open : leftBy(check, true), last, scans, stillWaiting);
            }
            case NO_DIFFERENCE, MISMATCH -> {
                boolean wouldFlatter =
                        last != null && last.ref.verdict().equals(Verdict.UNPROVEN.name()) && isNarrowerThanLast(check);
                yield moved(
                        ref,
                        leftBy(check, check.kind() == Check.Kind.MISMATCH),
                        wouldFlatter ? last : new Last(ref, check.sight().requested()),
                        List.of(),
                        stillWaiting);
            }
            case ERROR, FAILED_LOAD, DOUBTFUL_ERROR -> {
                // Such an error is the request's own, and whoever made the request has seen it.
                boolean isNotThePairs =
                        isNarrowerThanLast(check) || (check.kind() == Check.Kind.DOUBTFUL_ERROR && shown().isEmpty());
                yield isNotThePairs ? this : moved(ref, leftBy(check, true), last, List.of(), stillWaiting);
            }
        };
    }

    private boolean isNarrowerThanLast(Check check) {
        return !(last == null ? Set.<String>of() : last.requested)
                .containsAll(check.sight().requested());
    }

    private List<Problem> leftBy(Check check, boolean isProblem) {
        List<Problem> left = new ArrayList<>();
        open.forEach(problem -> problem.after(check).ifPresent(left::add));
        if (isProblem) {
            left.add(Problem.foundBy(check));
        }
        if (left.size() > MOST_OPEN) {
            Problem oldest = left.remove(0);
            left.set(0, oldest.mergedWith(left.get(0)));
        }
        return left;
    }

    /** Works out the times that follow from a change. */
    private PairState moved(
            Check.Ref by,
            List<Problem> nowOpen,
            @Nullable Last nowLast,
            List<Instant> nowOvertaken,
            Check.@Nullable Ref nowWaiting) {
        PairState now = new PairState(nowOpen, nowLast, nowOvertaken, nowWaiting, null, null, null);
        Extent extent = now.extent();
        Episode nowEpisode = nowOpen.stream().noneMatch(Problem::differs)
                ? null
                : episode == null
                        ? new Episode(by, extent, null)
                        : extent.isWorseThan(episode.known)
                                ? new Episode(episode.began, extent.following(episode.known), by.at())
                                : episode;
        boolean hasTurned = !now.shown().map(Check.Ref::verdict).equals(shown().map(Check.Ref::verdict));
        return new PairState(
                nowOpen,
                nowLast,
                nowOvertaken,
                nowWaiting,
                nowEpisode,
                hasTurned ? by : turned,
                !nowOpen.isEmpty() ? null : open.isEmpty() ? healedAt : by.at());
    }

    /** The result that tells the state; empty if the pair has none. */
    public Optional<Check.Ref> shown() {
        return open.isEmpty()
                ? Optional.ofNullable(last == null ? waiting : last.ref)
                : Optional.of(open.get(open.size() - 1).ref());
    }

    public Health health() {
        return open.isEmpty() ? Health.SOUND : open.get(open.size() - 1).differs() ? Health.DIFFERS : Health.UNCHECKED;
    }

    /** The check since which it has stood so. An outage does not break the time in which a pair differs. */
    public Optional<Check.Ref> began() {
        return Optional.ofNullable(health() == Health.DIFFERS && episode != null ? episode.began : turned);
    }

    public Extent extent() {
        return open.stream().map(Problem::extent).reduce(Extent.NONE, Extent::plus);
    }

    /** Whether a check under other names could end something that is open. */
    public boolean awaitsWitness() {
        return !open.stream().allMatch(Problem::differs);
    }
}

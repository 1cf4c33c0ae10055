package dev.loadproof.model.outcome;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Role;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The one place where a comparison is judged, whichever stage has read the rows. */
public final class Verdicts {
    private Verdicts() {}

    /** A match needs both readers to have seen everything, and each of their rows to be accounted for as equal or excused. */
    public static Outcome decide(
            ComparisonRef ref,
            Instant readAt,
            Reading source,
            Reading target,
            Differences found,
            UsedKey key,
            Details checked) {
        long inFlight = found.motion().inFlight();
        Details details = inFlight == 0
                ? checked
                : checked.within(checked.scope().noting(Map.of(Scope.IN_FLIGHT, Long.toString(inFlight))));
        Set<MismatchKind> kinds = EnumSet.noneOf(MismatchKind.class);
        kinds.addAll(found.kinds());
        if (found.changed() > 0) {
            kinds.add(MismatchKind.CHANGED_VALUES);
        }
        if (details.findings().stream().anyMatch(Finding::fails)) {
            kinds.add(MismatchKind.SCHEMA);
        }
        if (!kinds.isEmpty()) {
            return new Outcome.Mismatch(
                    ref,
                    readAt,
                    withWarnings(details, source, target),
                    counts(
                            source,
                            target,
                            found,
                            found.exact() && found.uncompared().isEmpty()),
                    key,
                    List.copyOf(kinds),
                    found.columns(),
                    found.listed() < found.rows() || !found.exact());
        }
        boolean isAccountedFor = found.exact()
                && found.rows() == 0
                && source.rows() - target.rows() == found.motion().lead();
        List<String> gaps = Stream.of(found.uncompared(), source.unseen(), target.unseen())
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (isAccountedFor && gaps.isEmpty()) {
            Counts counts = counts(source, target, found, true);
            return inFlight == 0
                    ? new Outcome.Match(ref, readAt, details, counts, key)
                    : new Outcome.NoProof(
                            ref,
                            readAt,
                            details,
                            counts,
                            Outcome.Why.UNPROVEN,
                            "No row is lost or stuck, but " + inFlight + (inFlight == 1 ? " key" : " keys")
                                    + " differed in every read while changing on both sides. Compare again when they are at rest.",
                            false);
        }
        String reason = "No difference was found, but "
                + (gaps.isEmpty() ? "not every row is accounted for" : String.join(". Also, ", gaps)) + ".";
        return new Outcome.NoProof(
                ref, readAt, details, counts(source, target, found, false), Outcome.Why.UNPROVEN, reason, false);
    }

    /** For a table that a sweep found on the other side only. */
    public static Outcome.Mismatch absent(ComparisonRef ref, Instant readAt, Role side) {
        MismatchKind kind = side == Role.TARGET ? MismatchKind.MISSING_TABLE : MismatchKind.EXTRA_TABLE;
        return new Outcome.Mismatch(ref, readAt, Details.NONE, null, UsedKey.NONE, List.of(kind), List.of(), false);
    }

    /** What was hidden may be the very cause of a mismatch. */
    private static Details withWarnings(Details details, Reading source, Reading target) {
        Stream<String> unseen = Stream.concat(source.unseen().stream(), target.unseen().stream())
                .distinct()
                .map(clause -> "Not everything was read: " + clause + ".");
        return details.with(Stream.concat(details.warnings().stream(), unseen).toList(), details.values());
    }

    private static Counts counts(Reading source, Reading target, Differences found, boolean exact) {
        long paired = Math.min(source.rows() - found.removed(), target.rows() - found.added());
        long unchanged = exact
                ? Math.max(
                        0,
                        paired
                                - found.changed()
                                - found.accepted()
                                - found.motion().inFlight())
                : 0;
        return new Counts(
                source.rows(),
                target.rows(),
                unchanged,
                found.accepted(),
                found.changed(),
                found.added(),
                found.removed(),
                exact && found.motion().lead() == 0);
    }
}

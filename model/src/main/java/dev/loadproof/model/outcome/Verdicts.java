package dev.loadproof.model.outcome;

import dev.loadproof.model.ComparisonRef;
import dev.loadproof.model.Role;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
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
            Details details) {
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
        boolean isAccountedFor = found.exact() && found.rows() == 0 && source.rows() == target.rows();
        List<String> gaps = Stream.of(found.uncompared(), source.unseen(), target.unseen())
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (isAccountedFor && gaps.isEmpty()) {
            return new Outcome.Match(ref, readAt, details, counts(source, target, found, true), key);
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
        return new Details(
                details.scope(),
                details.findings(),
                Stream.concat(details.warnings().stream(), unseen).toList(),
                details.strategy(),
                details.rules(),
                details.queryIds(),
                details.statements(),
                details.values());
    }

    private static Counts counts(Reading source, Reading target, Differences found, boolean exact) {
        long unchanged = exact ? source.rows() - found.removed() - found.changed() - found.accepted() : 0;
        return new Counts(
                source.rows(),
                target.rows(),
                unchanged,
                found.accepted(),
                found.changed(),
                found.added(),
                found.removed(),
                exact);
    }
}

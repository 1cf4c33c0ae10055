package dev.loadproof.comparison.diff;

import dev.loadproof.comparison.rules.RuleEvaluator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Unmatched rows without a partner by key that are one row once they are normalized. They cancel one for one, as accepted. */
final class NormalizedGroup {
    private final List<@Nullable String> normalized;
    private @Nullable UnmatchedRow source;
    private @Nullable UnmatchedRow target;
    private long inSource;
    private long inTarget;
    private long unchanged;

    NormalizedGroup(UnmatchedRow first, int comparedColumns) {
        normalized = first.values().subList(0, comparedColumns);
        add(first);
    }

    boolean takes(UnmatchedRow row) {
        return normalized.equals(row.values().subList(0, normalized.size()));
    }

    void add(UnmatchedRow row) {
        inSource += row.inSource();
        inTarget += row.inTarget();
        unchanged += Math.min(row.inSource(), row.inTarget());
        if (row.inSource() > row.inTarget()) {
            source = row;
        } else {
            target = row;
        }
    }
    /** How many rows cancel; the rules that were needed are credited with them. */
    long accept(RuleEvaluator evaluator, DifferenceList list) {
        long accepted = Math.min(inSource, inTarget) - unchanged;
        if (source != null && target != null) {
            evaluator.unexcused(source.values(), target.values(), accepted);
            list.addAccepted(source, target, accepted);
        }
        return accepted;
    }

    Optional<UnmatchedRow> rest() {
        return inSource == inTarget
                ? Optional.empty()
                : Optional.ofNullable(inSource > inTarget ? source : target)
                        .map(row -> new UnmatchedRow(
                                row.values(),
                                inSource,
                                inTarget,
                                Math.max(inSource, row.keyInSource()),
                                Math.max(inTarget, row.keyInTarget())));
    }
}

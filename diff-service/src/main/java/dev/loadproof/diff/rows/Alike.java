package dev.loadproof.diff.rows;

import dev.loadproof.comparison.rules.Excuses;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Leftovers without a partner by key that are one row once they are normalized. They cancel one for one, as accepted. */
final class Alike {
    private final List<@Nullable String> normalized;
    private @Nullable Leftover source;
    private @Nullable Leftover target;
    private long inSource;
    private long inTarget;
    private long unchanged;

    Alike(Leftover first, int comparedColumns) {
        normalized = first.values().subList(0, comparedColumns);
        add(first);
    }

    boolean takes(Leftover row) {
        return normalized.equals(row.values().subList(0, normalized.size()));
    }

    void add(Leftover row) {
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
    long accept(Excuses excuses) {
        long accepted = Math.min(inSource, inTarget) - unchanged;
        if (source != null && target != null) {
            excuses.unexcused(source.values(), target.values(), accepted);
        }
        return accepted;
    }

    Optional<Leftover> rest() {
        return inSource == inTarget
                ? Optional.empty()
                : Optional.ofNullable(inSource > inTarget ? source : target)
                        .map(row -> new Leftover(
                                row.values(),
                                inSource,
                                inTarget,
                                Math.max(inSource, row.keyInSource()),
                                Math.max(inTarget, row.keyInTarget())));
    }
}

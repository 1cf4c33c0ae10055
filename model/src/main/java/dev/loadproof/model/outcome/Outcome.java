package dev.loadproof.model.outcome;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonRef;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a comparison ended. Only {@link Verdicts} makes a match or a mismatch. */
public sealed interface Outcome extends StageResult {
    /** The name by which events and results know it. */
    String verdict();

    /** Null where no rows were counted. */
    @Nullable
    Counts rows();

    @Override
    Outcome about(ComparisonRef other);

    /** Every compared column of every row in scope was read on both sides, and is equal. */
    record Match(ComparisonRef ref, Instant readAt, Details details, Counts rows, UsedKey key) implements Outcome {
        @Override
        public String verdict() {
            return "MATCH";
        }

        @Override
        public Match about(ComparisonRef other) {
            return new Match(other, readAt, details, rows, key);
        }
    }

    /** The sides differ, in at least one of the kinds. */
    record Mismatch(
            ComparisonRef ref,
            Instant readAt,
            Details details,
            @Nullable Counts rows,
            UsedKey key,
            List<MismatchKind> kinds,
            List<ChangedColumn> columns,
            boolean listIsCut)
            implements Outcome {
        @Override
        public String verdict() {
            return "MISMATCH";
        }

        @Override
        public Mismatch about(ComparisonRef other) {
            return new Mismatch(other, readAt, details, rows, key, kinds, columns, listIsCut);
        }

        public Mismatch within(Scope scope) {
            return new Mismatch(ref, readAt, details.within(scope), rows, key, kinds, columns, listIsCut);
        }
    }

    /**
     * Nothing is proved either way.
     *
     * @param reason holds no cell value
     * @param isOutage whether trying again later can help
     */
    record NoProof(
            ComparisonRef ref,
            Instant readAt,
            Details details,
            @Nullable Counts rows,
            Why why,
            String reason,
            boolean isOutage)
            implements Outcome {
        @Override
        public String verdict() {
            return why.name();
        }

        @Override
        public NoProof about(ComparisonRef other) {
            return new NoProof(other, readAt, details, rows, why, reason, isOutage);
        }

        /** With what it was to have checked. */
        public NoProof within(Scope scope) {
            return new NoProof(ref, readAt, details.within(scope), rows, why, reason, isOutage);
        }
    }

    /** The verdicts that prove nothing. WAITING is replaced by a later outcome. */
    enum Why {
        UNPROVEN,
        ERROR,
        SUPERSEDED,
        CANCELLED,
        WAITING
    }

    /** For a comparison that read nothing. */
    static NoProof noProof(ComparisonRef ref, Why why, String reason) {
        return new NoProof(ref, Instant.now(), Details.NONE, null, why, reason, false);
    }

    static NoProof cancelled(ComparisonRef ref) {
        return noProof(ref, Why.CANCELLED, "The comparison was cancelled.");
    }

    static NoProof failed(ComparisonRef ref, LoadproofException failure, Disclosure disclosure) {
        return new NoProof(
                ref, Instant.now(), Details.NONE, null, Why.ERROR, disclosure.reasonOf(failure), failure.isOutage());
    }
}

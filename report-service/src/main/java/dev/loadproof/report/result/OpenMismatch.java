package dev.loadproof.report.result;

import dev.loadproof.schemas.Verdict;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of a table that a mismatch was found in. Only later comparisons of all of that part put it to rest. */
public final class OpenMismatch {
    private static final String PARTITIONS = "PARTITIONS";
    private final Result.Checked found;
    private final Set<@Nullable String> partitionsLeft;

    public OpenMismatch(Result mismatch) {
        this.found = mismatch.scope();
        this.partitionsLeft = new HashSet<>(found.partitions());
    }
    /** Whether a result has looked at everything that any earlier one of the same tables could have. A load's proof speaks of its own files. */
    public static boolean coversAll(Result result) {
        Result.Checked scope = result.scope();
        return (result.is(Verdict.MATCH) || result.is(Verdict.MISMATCH))
                && (result.provesLoad()
                        || (scope.coverage().equals("WHOLE_TABLE")
                                && scope.filter() == null
                                && (result.pair() != null
                                        || (scope.excludedColumns().isEmpty()
                                                && !scope.options().containsKey("select")))));
    }
    /** Takes the later results in turn. */
    public boolean isSettledBy(Result later) {
        Result.Checked scope = later.scope();
        if (coversAll(later)) {
            return true;
        }
        boolean seesAsMuch = (scope.filter() == null || scope.filter().equals(found.filter()))
                && (later.pair() != null
                        || (found.excludedColumns().containsAll(scope.excludedColumns())
                                && Objects.equals(
                                        scope.options().get("select"),
                                        found.options().get("select"))));
        if (!seesAsMuch || !(later.is(Verdict.MATCH) || later.is(Verdict.MISMATCH))) {
            return false;
        }
        if (scope.coverage().equals(PARTITIONS) && found.coverage().equals(PARTITIONS)) {
            scope.partitions().stream().filter(name -> !"***".equals(name)).forEach(partitionsLeft::remove);
            return partitionsLeft.isEmpty();
        }
        return scope.coverage().equals("WHOLE_TABLE");
    }
}

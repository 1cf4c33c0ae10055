package dev.loadproof.report.result;

import dev.loadproof.model.option.OptionTrait;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.schemas.Verdict;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The part of a table that a mismatch was found in. Only later comparisons of all of that part put it to rest. */
public final class OpenMismatch {
    private static final String PARTITIONS = Scope.Part.PARTITIONS.name();
    private static final String WHOLE_TABLE = Scope.Part.WHOLE_TABLE.name();
    private final Result.Checked found;
    private final Set<String> leniency;
    private final Set<@Nullable String> partitionsLeft;

    public OpenMismatch(Result mismatch) {
        this.found = mismatch.scope();
        this.leniency = leniencyOf(mismatch);
        this.partitionsLeft = new HashSet<>(found.partitions());
    }
    /** Whether a result has looked at everything that any earlier one of the same tables could have. A load's proof speaks of its own files. */
    public static boolean coversAll(Result result) {
        Result.Checked scope = result.scope();
        return (result.is(Verdict.MATCH) || result.is(Verdict.MISMATCH))
                && (result.provesLoad()
                        || (scope.coverage().equals(WHOLE_TABLE)
                                && scope.filter() == null
                                && leniencyOf(result).isEmpty()));
    }
    /** What a check let pass that loadproof.yml does not. For tables outside any pair, nothing there says what may pass. */
    private static Set<String> leniencyOf(Result result) {
        Map<String, String> options = result.scope().options();
        List<String> requested =
                List.of(options.getOrDefault(TableOptions.REQUESTED, "").split(", ", -1));
        Set<String> leniency = TableOption.all().stream()
                .filter(option -> option.has(OptionTrait.NARROWS_PROOF))
                .map(TableOption::key)
                .filter(key -> requested.contains(key) || (result.pair() == null && options.containsKey(key)))
                .map(key -> key + ": " + options.get(key))
                .collect(Collectors.toCollection(HashSet::new));
        if (result.pair() == null || !leniency.isEmpty()) {
            result.scope().excludedColumns().forEach(column -> leniency.add("without " + column));
            result.rules().forEach(rule -> leniency.add(rule.rule()));
        }
        return leniency;
    }

    /** Takes the later results in turn. */
    public boolean isSettledBy(Result later) {
        Result.Checked scope = later.scope();
        if (coversAll(later)) {
            return true;
        }
        boolean seesAsMuch = (scope.filter() == null || scope.filter().equals(found.filter()))
                && leniency.containsAll(leniencyOf(later));
        if (!seesAsMuch || !(later.is(Verdict.MATCH) || later.is(Verdict.MISMATCH))) {
            return false;
        }
        if (scope.coverage().equals(PARTITIONS) && found.coverage().equals(PARTITIONS)) {
            scope.partitions().stream()
                    .filter(name -> !Disclosure.MASK.equals(name))
                    .forEach(partitionsLeft::remove);
            return partitionsLeft.isEmpty();
        }
        return scope.coverage().equals(WHOLE_TABLE);
    }
}

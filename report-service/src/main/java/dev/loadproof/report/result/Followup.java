package dev.loadproof.report.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loadproof.config.Names;
import dev.loadproof.model.run.Provenance;
import dev.loadproof.schemas.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run stands to the failures that it was asked to check again. Tables go by their targets.
 *
 * @param fresh the tables that fail and did not, and those that fail in a further way
 * @param notChecked the earlier failures of which this run says nothing
 */
public record Followup(
        List<String> fixed,
        List<String> stillFailing,
        @JsonProperty("new") List<Failure> fresh,
        List<String> notChecked) {
    /** What a table has gained: kinds of mismatch, columns, or a verdict that proves nothing. */
    public record Failure(String table, List<String> what) {}

    /** After the results of an earlier run. A table that was on one side only is fixed by dropping it, which only a run that looked for it can tell. */
    public static Followup of(List<Result> earlier, Run run, boolean lookedForAll) {
        Map<String, Result> failed = new LinkedHashMap<>();
        earlier.stream()
                .filter(result -> !result.is(Verdict.MATCH))
                .forEach(result -> failed.put(result.target(), result));
        Followup followup = of(failed.keySet(), run, target -> traitsOf(requireNonNull(failed.get(target))));
        Set<String> excluded = run.provenance().excludedTables().stream()
                .map(Provenance.ExcludedTable::table)
                .collect(Collectors.toSet());
        Map<Boolean, List<String>> gone = followup.notChecked.stream().collect(Collectors.partitioningBy(target -> {
            Result result = requireNonNull(failed.get(target));
            return lookedForAll
                    && result.kinds().stream().anyMatch(kind -> kind.endsWith("_TABLE"))
                    && !excluded.contains(target)
                    && !excluded.contains(result.source());
        }));
        return new Followup(
                Stream.concat(followup.fixed.stream(), requireNonNull(gone.get(true)).stream())
                        .toList(),
                followup.stillFailing,
                followup.fresh,
                requireNonNull(gone.get(false)));
    }

    /** After failures of which the function gives what is known, or null if that is nothing. */
    public static Followup of(Collection<String> failed, Run run, Function<String, @Nullable Set<String>> known) {
        Map<String, String> earlierNames =
                Names.pairUp(run.listedResults().stream().map(Result::target).toList(), failed);
        List<String> fixed = new ArrayList<>();
        List<String> still = new ArrayList<>();
        List<Failure> fresh = new ArrayList<>();
        for (Result result : run.listedResults()) {
            String earlier = earlierNames.get(result.target());
            if (earlier != null) {
                (result.is(Verdict.MATCH) ? fixed : still).add(result.target());
            }
            Set<String> before = earlier == null ? Set.of() : known.apply(earlier);
            List<String> gained = traitsOf(result).stream()
                    .filter(trait -> before != null && !before.contains(trait))
                    .toList();
            if (!gained.isEmpty()) {
                fresh.add(new Failure(result.target(), gained));
            }
        }
        Set<String> checked = Set.copyOf(earlierNames.values());
        return new Followup(
                fixed,
                still,
                fresh,
                failed.stream().filter(target -> !checked.contains(target)).toList());
    }

    private static Set<String> traitsOf(Result result) {
        Set<String> traits = new LinkedHashSet<>(
                result.is(Verdict.MATCH) || result.is(Verdict.MISMATCH) ? result.kinds() : List.of(result.verdict()));
        result.columns().forEach(column -> traits.add("column " + column.name()));
        return traits;
    }
}

package dev.loadproof.report.state;

import dev.loadproof.config.Names;
import dev.loadproof.model.Ids;
import dev.loadproof.model.option.OptionTrait;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.outcome.Scope;
import dev.loadproof.report.result.Result;
import dev.loadproof.schemas.Verdict;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a check looked at, and so what it can heal.
 *
 * @param requested the options by which its request narrowed the proof
 * @param leniency what those options let pass
 * @param parts the partitions or the loaded files that it read; null for all of the table
 * @param levels that option, if it was set
 */
public record Sight(
        Set<String> requested,
        Set<String> leniency,
        @Nullable Set<String> parts,
        boolean readRows,
        @Nullable String levels) {
    static final Sight ALL = new Sight(Set.of(), Set.of(), null, true, null);

    static Sight of(Result result) {
        String listed = result.scope().options().get(TableOptions.REQUESTED);
        return of(result, listed == null ? Set.of() : Set.of(listed.split(", ", -1)));
    }

    private static Sight of(Result result, Set<String> requested) {
        Result.Checked scope = result.scope();
        String levels = scope.options().get(TableOption.LEVELS.key());
        boolean readRows = result.is(Verdict.MATCH)
                || (result.is(Verdict.MISMATCH)
                        && result.rows() != null
                        && result.rows().exact()
                        && (levels == null || Names.fold(levels).contains("rows"))
                        && !scope.coverage().equals(Scope.Part.SAMPLE.name()));
        return new Sight(
                requested,
                requested.stream().flatMap(option -> leniencyOf(option, result)).collect(Collectors.toSet()),
                partsOf(result),
                readRows,
                levels);
    }

    /** The first release did not record which options came with a request. Outside a pair all did, and a filter may have. */
    static Sight ofReleased(Result result) {
        Set<String> narrowing = result.pair() != null
                ? Set.of(TableOption.WHERE.key())
                : TableOption.all().stream()
                        .filter(option -> option.has(OptionTrait.NARROWS_PROOF)
                                && (!option.has(OptionTrait.RECORDED)
                                        || result.scope().options().containsKey(option.key())))
                        .map(TableOption::key)
                        .collect(Collectors.toSet());
        Sight sight = of(result, narrowing);
        return new Sight(Set.of(), sight.leniency, sight.parts, sight.readRows, sight.levels);
    }

    private static Stream<String> leniencyOf(String option, Result result) {
        Result.Checked scope = result.scope();
        return switch (option) {
            case "exclude", "include" -> scope.excludedColumns().stream().map(column -> "without " + column);
            case "where", "source-where", "target-where" ->
                Stream.ofNullable(scope.filter()).map(filter -> "where " + filter);
            case "accept", "normalize" -> result.rules().stream().map(Result.Rule::rule);
            // One whose value is not on record is like no other check's.
            default -> Stream.of(option + ": " + scope.options().getOrDefault(option, result.comparisonId()));
        };
    }

    private static @Nullable Set<String> partsOf(Result result) {
        Result.Checked scope = result.scope();
        if (result.provesLoad()) {
            // A file with no rows is not the one of that name whose rows are missing.
            boolean isEmpty = result.rows() != null && result.rows().source() == 0;
            return scope.options().containsKey(Scope.FULL_REFRESH)
                    ? null
                    : isEmpty ? Set.of() : Set.copyOf(scope.files());
        }
        return scope.coverage().equals(Scope.Part.PARTITIONS.name())
                ? partitions(result, scope.partitions().stream())
                : null;
    }

    /** Two masked values are not known to be the same, and a value means nothing under another partition-by. Hashed, as they are cells. */
    static Set<String> partitions(Result result, Stream<@Nullable String> values) {
        String by = result.scope().options().get(TableOption.PARTITION_BY.key());
        return values.map(value -> value == null
                        ? by + " IS NULL"
                        : by + "=" + (value.equals(Disclosure.MASK) ? value + result.comparisonId() : value))
                .map(Ids::derivedFrom)
                .collect(Collectors.toSet());
    }
}

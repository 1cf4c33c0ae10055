package dev.loadproof.model.outcome;

import dev.loadproof.model.option.TableOption;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What any result may say beside its verdict.
 *
 * @param strategy null where no rows were hashed
 * @param rules each rule that applied, with the rows in which it excused a difference
 */
public record Details(
        Scope scope,
        List<Finding> findings,
        List<String> warnings,
        TableOption.@Nullable Strategy strategy,
        Map<String, Long> rules,
        List<String> queryIds,
        List<String> statements,
        CellValues values) {
    public static final Details NONE =
            new Details(Scope.UNREAD, List.of(), List.of(), null, Map.of(), List.of(), List.of(), CellValues.NONE);

    public Details with(List<String> otherWarnings, CellValues otherValues) {
        return new Details(scope, findings, otherWarnings, strategy, rules, queryIds, statements, otherValues);
    }

    public Details within(Scope other) {
        return new Details(other, findings, warnings, strategy, rules, queryIds, statements, values);
    }
}

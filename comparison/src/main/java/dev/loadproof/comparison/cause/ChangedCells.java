package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one changed column: the pattern of its changes, the part of the table that has them, and the rules that are safe to offer. */
record ChangedCells(ColumnPair column, ColumnDiagnoser diagnoser, ChangedPart part) {
    /** What the other two methods need to have counted in the source. */
    List<RowCondition> conditions() {
        return diagnoser.pattern().stream()
                .flatMap(pattern -> Stream.concat(immuneTo(pattern).stream(), part.conditions().stream()))
                .toList();
    }

    /** The values that no shift or factor changes. */
    private List<RowCondition> immuneTo(ChangePattern pattern) {
        if (pattern.isIdempotent() || column.normalize() != null) {
            return List.of();
        }
        boolean hasZero =
                pattern instanceof Scaling && column.source().type().kind().isNumberOrBoolean();
        return Stream.concat(
                        Stream.of(new RowCondition.IsNull(column)),
                        RowCondition.ofValue(column, Role.SOURCE, "0", false).filter(zero -> hasZero).stream())
                .toList();
    }

    private long exposedTo(ChangePattern pattern, Census source) {
        return source.rows()
                - immuneTo(pattern).stream().mapToLong(source::count).sum();
    }

    /** Says so if the cause holds for a part of the table. */
    Optional<String> sentence(Census source, long removed) {
        return diagnoser
                .pattern()
                .filter(pattern -> exposedTo(pattern, source) > diagnoser.changes() + removed)
                .flatMap(pattern -> part.words(source)
                        .map(rows -> "column " + column.name() + ": " + pattern.detail() + " only in " + rows));
    }

    /** An accept rule can only excuse. A normalize rule also rewrites the rows that match, so it must be shown to leave them equal. */
    List<SuggestedRule> harmlessRules(PreparedComparison comparison, @Nullable Census source, Trials trials) {
        List<SuggestedRule> rules = diagnoser.rules(comparison.disclosure().shows(column.name()));
        if (rules.stream().noneMatch(SuggestedRule::normalizes)) {
            return rules;
        }
        // It would take the place of the column's own rule.
        if (column.normalize() != null || source == null) {
            return List.of();
        }
        ChangePattern pattern = diagnoser.pattern().orElseThrow();
        long exposed = exposedTo(pattern, source);
        boolean touchesNoOther =
                exposed <= diagnoser.changes() - diagnoser.unexplained() || diagnoser.changes() == trials.paired();
        if (!touchesNoOther && pattern.isIdempotent()) {
            rules = rules.stream().map(SuggestedRule::onBothSides).toList();
        } else if (exposed > diagnoser.changes() + trials.before().removed()) {
            return List.of();
        }
        // Engines and languages agree on what their functions do to ASCII, and little else.
        boolean isCertain = diagnoser.sawOnlyAscii()
                && comparison.hashing().strategy() == TableOption.Strategy.NATIVE
                && column.source().type().kind() == column.target().type().kind()
                && (pattern.isIdempotent() || (touchesNoOther && pattern instanceof TimeShift));
        return isCertain
                        || trials.leave(
                                diagnoser.unexplained(), column.name(), SuggestedRule.asOptions(rules, column.name()))
                ? rules
                : List.of();
    }
}

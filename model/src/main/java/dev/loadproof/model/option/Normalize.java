package dev.loadproof.model.option;

import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.Setting;

/** SQL that a column's values go through before they are compared, with {} for the value. */
public record Normalize(ColumnSelector columns, PerSide sql, RuleTerms terms) {

    public static Normalize read(Setting rule) {
        ColumnSelector columns = ColumnSelector.required(rule, "source", "target", "sql", "reason", "until");
        return new Normalize(columns, PerSide.inMembersOf(rule), RuleTerms.read(rule));
    }

    @Override
    public String toString() {
        return "normalize " + columns + ": " + requireNonNullElse(sql.source(), SqlText.PLACEHOLDER) + " against "
                + requireNonNullElse(sql.target(), SqlText.PLACEHOLDER) + terms;
    }
}

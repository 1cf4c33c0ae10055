package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A difference that does not count. */
public sealed interface Accept {
    ColumnSelector columns();

    RuleTerms terms();

    /** One value in the source against another in the target, in that direction only. */
    record Values(
            ColumnSelector columns,
            @Nullable String source,
            @Nullable String target,
            RuleTerms terms) implements Accept {
        @Override
        public String toString() {
            return "accept " + columns + ": " + quoted(source) + " -> " + quoted(target) + terms;
        }

        private static String quoted(@Nullable String value) {
            return value == null ? "NULL" : "'" + value + "'";
        }
    }

    /** Numbers that are at most so far apart, or times that are at most so many seconds apart. */
    record Within(ColumnSelector columns, BigDecimal distance, RuleTerms terms) implements Accept {
        @Override
        public String toString() {
            return "accept " + columns + ": within " + distance.toPlainString() + terms;
        }
    }

    /** Numbers that are apart by at most this share of the source's value. */
    record WithinRelative(ColumnSelector columns, BigDecimal share, RuleTerms terms) implements Accept {
        @Override
        public String toString() {
            return "accept " + columns + ": within-relative " + share.toPlainString() + terms;
        }
    }

    static Accept read(Setting rule) {
        ColumnSelector columns =
                ColumnSelector.required(rule, "source", "target", "within", "within-relative", "reason", "until");
        RuleTerms terms = RuleTerms.read(rule);
        Set<String> given = new HashSet<>(rule.members().keySet());
        ColumnSelector.KEYS.forEach(given::remove);
        RuleTerms.KEYS.forEach(given::remove);
        if (given.equals(Set.of("source", "target"))) {
            return new Values(columns, rule.textOrNull("source"), rule.textOrNull("target"), terms);
        }
        if (given.equals(Set.of("within"))) {
            Setting within = rule.required("within");
            return new Within(
                    columns,
                    within.text().matches(".*[smhd]")
                            ? BigDecimal.valueOf(within.duration().toMillis(), 3)
                                    .stripTrailingZeros()
                            : amountIn(within),
                    terms);
        }
        if (given.equals(Set.of("within-relative"))) {
            return new WithinRelative(columns, amountIn(rule.required("within-relative")), terms);
        }
        throw rule.error(
                "an accept rule needs either \"source\" and \"target\", or \"within\", or \"within-relative\".");
    }

    static BigDecimal amountIn(Setting amount) {
        if (!amount.text().matches("(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d{1,3})?")) {
            throw amount.mustBe("a number that is not negative, such as 0.001");
        }
        return new BigDecimal(amount.text());
    }
}

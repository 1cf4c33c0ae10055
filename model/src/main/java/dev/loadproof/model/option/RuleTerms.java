package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a rule is there, and for how long.
 *
 * @param until its last day, in UTC
 */
public record RuleTerms(@Nullable String reason, @Nullable LocalDate until) {
    static final List<String> KEYS = List.of("reason", "until");

    static RuleTerms read(Setting rule) {
        return new RuleTerms(
                rule.textOrNull("reason"),
                rule.find("until").map(RuleTerms::dayIn).orElse(null));
    }

    private static LocalDate dayIn(Setting until) {
        try {
            return LocalDate.parse(until.text().strip());
        } catch (DateTimeParseException e) {
            throw until.mustBe("a date, such as 2027-03-31");
        }
    }

    boolean hasExpired() {
        return until != null && LocalDate.now(ZoneOffset.UTC).isAfter(until);
    }

    /** Empty while the rule holds. It names no value, since the column may be masked. */
    Stream<String> expiryOf(String kind, ColumnSelector columns) {
        return hasExpired()
                ? Stream.of("The " + kind + " rule for " + columns + new RuleTerms(reason, null) + " expired after "
                        + until + ", and excuses nothing. Remove it, or give it a later \"until\".")
                : Stream.empty();
    }

    /** To follow a rule's own words. */
    @Override
    public String toString() {
        String terms = Stream.of(until == null ? null : "until " + until, reason)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("; "));
        return terms.isEmpty() ? "" : " (" + terms + ")";
    }
}

package dev.loadproof.model.option;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Setting;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that a rule is for. All that it states must hold. */
public record ColumnSelector(
        @Nullable String column,
        @Nullable String pattern,
        @Nullable String type) {
    static final List<String> KEYS = List.of("column", "column-pattern", "type");

    /** Also checks that the rule has no keys but these and the given ones. */
    static ColumnSelector read(Setting rule, String... otherKeys) {
        rule.allowOnly(Stream.concat(KEYS.stream(), Stream.of(otherKeys)).toList());
        rule.find("column-pattern").ifPresent(pattern -> {
            try {
                Pattern.compile(pattern.text());
            } catch (PatternSyntaxException e) {
                throw pattern.mustBe("a regular expression, such as _note$ (" + e.getDescription() + ")");
            }
        });
        return new ColumnSelector(
                rule.textOrNull("column"), rule.textOrNull("column-pattern"), rule.textOrNull("type"));
    }

    static ColumnSelector required(Setting rule, String... otherKeys) {
        ColumnSelector selector = read(rule, otherKeys);
        if (selector.isEmpty()) {
            throw rule.error("the rule needs \"column\", \"column-pattern\" or \"type\".");
        }
        return selector;
    }

    public boolean isEmpty() {
        return column == null && pattern == null && type == null;
    }

    /** Whether the pattern, if there is one, occurs in the name. Case does not count. */
    public boolean allowsName(String name) {
        return pattern == null
                || Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
                        .matcher(name)
                        .find();
    }

    @Override
    public String toString() {
        return Stream.of(column, pattern == null ? null : "/" + pattern + "/", type == null ? null : "type " + type)
                .filter(Objects::nonNull)
                .collect(joining(" "));
    }
}

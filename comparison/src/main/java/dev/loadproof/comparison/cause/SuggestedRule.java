package dev.loadproof.comparison.cause;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Json;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule for loadproof.yml.
 *
 * @param option accept or normalize
 * @param terms the members of the rule's mapping after the column, in order
 */
record SuggestedRule(String option, Map<String, @Nullable String> terms) {

    private static final Pattern PLAIN = Pattern.compile("(?i)(?!(?:null|true|false|yes|no|on|off)$)[a-z_]\\w*");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

    static SuggestedRule accept(@Nullable String source, @Nullable String target) {
        return new SuggestedRule("accept", sides(source, target));
    }

    static SuggestedRule within(BigDecimal distance) {
        return new SuggestedRule("accept", Collections.singletonMap("within", Numbers.plain(distance)));
    }

    static SuggestedRule withinRelative(String share) {
        return new SuggestedRule("accept", Collections.singletonMap("within-relative", share));
    }

    static SuggestedRule normalize(String source, String target) {
        return new SuggestedRule("normalize", sides(source, target));
    }

    boolean normalizes() {
        return option.equals(TableOption.NORMALIZE.key());
    }

    /** With the source's SQL for the target too, if that has none. */
    SuggestedRule onBothSides() {
        return normalizes() && SqlText.PLACEHOLDER.equals(terms.get("target"))
                ? new SuggestedRule(option, sides(terms.get("source"), terms.get("source")))
                : this;
    }

    /** As loadproof.yml would give them. */
    static Map<String, Object> asOptions(List<SuggestedRule> rules, String column) {
        return Map.copyOf(rules.stream()
                .collect(Collectors.groupingBy(
                        SuggestedRule::option,
                        Collectors.mapping(
                                rule -> {
                                    Map<String, @Nullable String> mapping = new HashMap<>(rule.terms);
                                    mapping.put("column", column);
                                    return mapping;
                                },
                                Collectors.toList()))));
    }

    String yaml(String column) {
        return terms.entrySet().stream()
                .map(term -> ", " + term.getKey() + ": "
                        + (term.getKey().startsWith("within") ? term.getValue() : quoted(term.getValue())))
                .collect(joining("", "{column: " + yamlName(column), "}"));
    }

    static String yamlName(String column) {
        return PLAIN.matcher(column).matches() ? column : quoted(column);
    }

    private static Map<String, @Nullable String> sides(@Nullable String source, @Nullable String target) {
        Map<String, @Nullable String> sides = new LinkedHashMap<>();
        sides.put("source", source);
        sides.put("target", target);
        return sides;
    }

    private static String quoted(@Nullable String text) {
        if (text == null) {
            return "null";
        }
        return UNPRINTABLE
                .matcher(Json.write(text))
                .replaceAll(found ->
                        String.format(Locale.ROOT, "\\\\U%08X", found.group().codePointAt(0)));
    }
}

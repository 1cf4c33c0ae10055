package dev.loadproof.comparison.cause;

import dev.loadproof.config.Json;
import dev.loadproof.warehouse.types.Numbers;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A rule for loadproof.yml.
 *
 * @param option accept or normalize
 * @param terms what follows the column in the rule's YAML mapping
 */
record SuggestedRule(String option, String terms) {

    private static final Pattern PLAIN = Pattern.compile("(?i)(?!(?:null|true|false|yes|no|on|off)$)[a-z_]\\w*");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

    static SuggestedRule accept(@Nullable String source, @Nullable String target) {
        return new SuggestedRule("accept", sides(source, target));
    }

    static SuggestedRule within(BigDecimal distance) {
        return new SuggestedRule("accept", "within: " + Numbers.plain(distance));
    }

    static SuggestedRule withinRelative(String share) {
        return new SuggestedRule("accept", "within-relative: " + share);
    }

    static SuggestedRule normalize(String source, String target) {
        return new SuggestedRule("normalize", sides(source, target));
    }

    String yaml(String column) {
        return "{column: " + (PLAIN.matcher(column).matches() ? column : quoted(column)) + ", " + terms + "}";
    }

    private static String sides(@Nullable String source, @Nullable String target) {
        return "source: " + quoted(source) + ", target: " + quoted(target);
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

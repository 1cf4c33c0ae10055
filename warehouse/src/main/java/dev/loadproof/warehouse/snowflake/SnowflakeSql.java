package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names and text in Snowflake's SQL. */
final class SnowflakeSql {
    private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")+)\"|([A-Za-z_][A-Za-z0-9_$]*)");

    private SnowflakeSql() {}

    /** A backslash escapes in a string, and an unknown escape silently loses it. */
    static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\x00") + "'";
    }

    /** For a SHOW command. It ignores case, and its wildcards only add candidates. */
    static String like(String name) {
        return "LIKE " + literal(name.replace('\\', '_'));
    }

    static String name(String... parts) {
        return name(List.of(parts));
    }

    static String name(List<String> parts) {
        return parts.stream()
                .map(part -> '"' + part.replace("\"", "\"\"") + '"')
                .collect(joining("."));
    }

    static String literals(Collection<String> texts) {
        return texts.stream().map(SnowflakeSql::literal).collect(joining(", "));
    }

    /** The parts of a name as Snowflake reads it: in upper case, unless they are quoted. */
    static List<String> partsOf(String name, String what) {
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(name);
        for (int at = 0; at <= name.length(); at = part.end() + 1) {
            if (!part.region(at, name.length()).lookingAt()
                    || (part.end() < name.length() && name.charAt(part.end()) != '.')
                    || parts.size() == 3) {
                throw LoadproofException.invalid(
                        "\"" + name + "\" cannot name " + what
                                + ". Write [DATABASE.][SCHEMA.]NAME, with double quotes around a part that is not a plain word.");
            }
            parts.add(
                    part.group(1) != null
                            ? part.group(1).replace("\"\"", "\"")
                            : part.group(2).toUpperCase(Locale.ROOT));
        }
        return parts;
    }

    /** A token that is different after each change to the rows of a table, or of a view's tables. It is no time to rely on. */
    static String lastChangeOf(String tableSql) {
        return "SYSTEM$LAST_CHANGE_COMMIT_TIME(" + literal(tableSql) + ")";
    }
}

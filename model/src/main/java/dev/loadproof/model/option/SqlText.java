package dev.loadproof.model.option;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads just enough of a user's SQL, in any dialect, to tell its code from its strings, quoted names and comments. */
public final class SqlText {
    /** Stands for the column in a rule or a metric, and for the table in a select. */
    public static final String PLACEHOLDER = "{}";

    private static final String OTHER_TOKENS = """
    | "(?:[^"]++|"")*+" | `[^`]*+`
    | --[^\\n]*+ | /\\*.*?\\*/
    | (\\$[\\p{L}_]*+\\$).*?\\1
    | \\{(?:table)?} | [\\p{L}\\p{N}_][\\p{L}\\p{N}_$]*+ | \\S""";
    private static final String ESCAPED_STRING = "'(?:[^'\\\\]++|''|\\\\.)*+'";
    private static final int FLAGS = Pattern.COMMENTS | Pattern.DOTALL;
    private static final Pattern STANDARD =
            Pattern.compile("[eE]" + ESCAPED_STRING + "| '(?:[^']++|'')*+'" + OTHER_TOKENS, FLAGS);
    /** Snowflake and MySQL let a backslash escape a quote in any string. */
    private static final Pattern WITH_ESCAPES = Pattern.compile(ESCAPED_STRING + OTHER_TOKENS, FLAGS);

    private SqlText() {}

    public static boolean hasPlaceholder(String sql) {
        return tokensOf(sql).stream().anyMatch(SqlText::isPlaceholder);
    }

    public static String filledIn(String sql, String value) {
        return patternFor(sql)
                .matcher(sql)
                .replaceAll(token -> Matcher.quoteReplacement(isPlaceholder(token.group()) ? value : token.group()));
    }

    /** With other text for some of its names, be they quoted or not. A function and a typed literal keep theirs. */
    public static String withNames(String sql, Function<String, Optional<String>> replacement) {
        return patternFor(sql).matcher(sql).replaceAll(token -> {
            String word = token.group();
            boolean isName = !sql.substring(token.end()).matches("(?s)\\s*['(].*");
            return Matcher.quoteReplacement(
                    isName
                            ? replacement
                                    .apply(word.matches("(?s)\".+") ? unquoted(word) : word)
                                    .orElse(word)
                            : word);
        });
    }

    /** Without comments, and with the quotes taken off names. */
    public static List<String> tokensOf(String sql) {
        return patternFor(sql)
                .matcher(sql)
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
                .map(token -> token.matches("(?s)[\"`].+") ? unquoted(token) : token)
                .toList();
    }

    private static String unquoted(String name) {
        String bare = name.substring(1, name.length() - 1).replace("\"\"", "\"");
        return isPlaceholder(bare) ? name : bare;
    }

    private static boolean isPlaceholder(String token) {
        return token.equals(PLACEHOLDER) || token.equals("{table}");
    }

    /** A lone quote or backslash is no SQL anywhere, so it shows that the strings were meant the other way. */
    private static Pattern patternFor(String sql) {
        return STANDARD.matcher(sql).results().anyMatch(token -> token.group().matches("['\\\\]"))
                ? WITH_ESCAPES
                : STANDARD;
    }
}

package dev.loadproof.configuration;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits SQL from a request into tokens. It takes only spellings that every engine splits alike, so that nothing can
 * be a string here and code there: no comments, no dollar quotes, no backslash before a quote.
 */
final class SqlTokens {

    private static final Pattern TOKEN = Pattern.compile("""
            \\s*+( '(?:[^'\\\\\\x00]++|''|\\\\[^'\\x00])*+'
                 | "(?:[^"\\\\\\x00]++|"")++"
                 | `[\\p{L}\\p{N}_]++`
                 | (?![nN]?[qQ]')[\\p{L}_][\\p{L}\\p{N}_]*+     # q'...' is Oracle's own quoting
                 | \\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?
                 | \\{}
                 | (?<![\\p{L}\\p{N}_])\\$\\d++                     # a staged file's column on Snowflake
                 | (?!--|/\\*|\\*/|//|:=)(?:::|[-+*/%=<>!~^&|:.,()\\[\\]]) )\\s*+""", Pattern.COMMENTS);

    private static final Pattern UNCLOSED = Pattern.compile("'(?:[^'\\\\]++|'')*+|\"(?:[^\"]++|\"\")*+");
    private static final Pattern CURLY_QUOTE = Pattern.compile("[\\p{Pi}\\p{Pf}]");

    private final String option;
    private final List<String> tokens = new ArrayList<>();
    private int position = -1;

    SqlTokens(String option, String sql) {
        this.option = option;
        Matcher matcher = TOKEN.matcher(sql).useTransparentBounds(true);
        for (int at = 0; at < sql.length(); at = matcher.end()) {
            if (!matcher.region(at, sql.length()).lookingAt()) {
                throw unreadable(sql, at);
            }
            tokens.add(matcher.group(1));
        }
    }

    private LoadproofException unreadable(String sql, int at) {
        String rest = sql.substring(at).stripLeading();
        String place = "character " + (sql.length() - rest.length() + 1);
        if (UNCLOSED.matcher(rest).matches()) {
            return mistake("has a quote at " + place
                    + " that is never closed. Close it; a quote within a text is written twice");
        }
        return CURLY_QUOTE.matcher(rest).lookingAt()
                ? mistake("has a curly quote at " + place + ". Put a text in straight quotes, as in 'paid'")
                : refusal("the text from " + place + " on");
    }

    boolean advance() {
        return ++position < tokens.size();
    }

    /** The token so many places from the current one, as written; empty beyond either end. */
    String written(int offset) {
        int index = position + offset;
        return index < 0 || index >= tokens.size() ? "" : tokens.get(index);
    }

    /** The same in lower case. */
    String at(int offset) {
        return Names.fold(written(offset));
    }

    boolean isName(int offset) {
        String token = written(offset);
        return !token.isEmpty() && ("\"`_{$".indexOf(token.charAt(0)) >= 0 || Character.isLetter(token.codePointAt(0)));
    }

    /** For SQL that no engine would take, as opposed to SQL that a request may not hold. */
    LoadproofException mistake(String what) {
        return LoadproofException.invalid("\"" + option + "\" " + what + ".");
    }

    LoadproofException refusal(String what) {
        return LoadproofException.invalid(
                "\"" + option
                        + "\" in a request may only read, with columns, literals, operators and common functions; "
                        + what
                        + " is not allowed. Quote a column that is named like a keyword, or put the SQL on a pair in loadproof.yml.");
    }
}

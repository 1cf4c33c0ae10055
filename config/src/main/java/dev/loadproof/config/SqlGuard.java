package dev.loadproof.config;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The allow-list for SQL that arrives in a request. A read-only transaction is not enough: it can still read the
 * server's files. What passes is one expression over columns, literals and well-known functions, in a syntax that every
 * engine splits into the same tokens.
 */
public final class SqlGuard {
    private static final Pattern TOKEN = Pattern.compile("""
            \\s*+( '(?:[^'\\\\]|'')*+' | "(?:[^"\\\\]|"")++" | [\\p{L}_][\\p{L}\\p{N}_]*+ | \\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?
                 | (?!--|/\\*|//)(?:::|<>|<=|>=|!=|\\|\\||[-+*/%=<>(),]) )\\s*+""", Pattern.COMMENTS);
    private static final Set<String> STARTS_A_QUERY = words("""
            select from table values pivot unpivot pivot_wider pivot_longer describe desc show summarize union except
            intersect into insert update delete merge call""");
    private static final Set<String> TAKES_FROM = words("extract substring trim");
    private static final Set<String> BEFORE_PARENTHESIS = words("""
            and or not in between like ilike when then else case is from as
            cast try_cast decimal numeric number varchar char timestamp time date
            coalesce nullif ifnull nvl greatest least abs ceil ceiling floor round trunc mod sign power sqrt
            lower upper trim ltrim rtrim length char_length substr substring left right replace concat position strpos
            starts_with contains split_part md5 regexp_replace regexp_matches regexp_like
            extract date_part date_trunc datediff date_diff dateadd year month day hour minute second now to_date to_char
            to_timestamp strftime""");

    private SqlGuard() {}

    /** Throws unless the text is such an expression. */
    public static void checkExpression(String option, String sql) {
        Deque<String> openCalls = new ArrayDeque<>();
        String previous = "(";
        Matcher matcher = TOKEN.matcher(sql);
        for (int at = 0; at < sql.length(); at = matcher.end()) {
            if (!matcher.region(at, sql.length()).lookingAt()) {
                throw refusal(option, "the text from character " + (at + 1) + " on");
            }
            String token = Names.fold(matcher.group(1));
            if (token.equals("(")) {
                if (isName(previous) && !BEFORE_PARENTHESIS.contains(previous)) {
                    throw refusal(option, "the function " + previous);
                }
                openCalls.push(previous);
            } else if (token.equals(")") && openCalls.poll() == null) {
                throw refusal(option, "a parenthesis that closes nothing");
            } else if (STARTS_A_QUERY.contains(token) && !isHarmlessFrom(token, previous, openCalls)) {
                throw refusal(option, token.toUpperCase(Locale.ROOT));
            }
            previous = token;
        }
        if (!openCalls.isEmpty()) {
            throw refusal(option, "a parenthesis that is never closed");
        }
    }

    private static boolean isHarmlessFrom(String token, String previous, Deque<String> openCalls) {
        boolean inCall = !openCalls.isEmpty() && TAKES_FROM.contains(openCalls.element()) && !previous.equals("(");
        return token.equals("from") && (previous.equals("distinct") || inCall);
    }

    private static boolean isName(String token) {
        int first = token.codePointAt(0);
        return first == '"' || first == '_' || first == '\'' || Character.isLetter(first);
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }

    private static LoadproofException refusal(String option, String what) {
        return LoadproofException.invalid(
                "\"" + option + "\" in a request may hold only columns, literals, operators and common functions; "
                        + what
                        + " is not allowed. Quote a column that is named like a keyword, or put the SQL on a pair in loadproof.yml.");
    }
}

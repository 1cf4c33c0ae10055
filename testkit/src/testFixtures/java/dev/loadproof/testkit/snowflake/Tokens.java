package dev.loadproof.testkit.snowflake;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Snowflake statement as a tree of tokens, read by Snowflake's rules for strings and names. */
final class Tokens {
    enum Sort {
        WORD,
        NAME,
        STRING,
        OTHER,
        GROUP
    }

    /** A name and a string are without their quotes; a group is what parentheses hold. */
    record Token(Sort sort, String written, List<Token> inside) {
        String text() {
            return sort == Sort.WORD ? written.toUpperCase(Locale.ROOT) : written;
        }

        boolean is(String symbol) {
            return (sort == Sort.WORD || sort == Sort.OTHER) && text().equals(symbol);
        }
    }

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\s+|--[^\\n]*|'((?:[^'\\\\]++|''|\\\\.)*+)'"
                    + "|\"((?:[^\"]++|\"\")*+)\"|([A-Za-z_$][\\w$]*)|(\\d+\\.?\\d*(?:[eE][-+]?\\d+)?|::|=>|<>|<=|>=|!=|\\|\\||.)");
    private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\x(\\p{XDigit}{2})|\\\\(.)");

    private Tokens() {}

    static List<Token> of(String sql) {
        return read(TOKEN.matcher(sql));
    }

    private static List<Token> read(Matcher next) {
        List<Token> tokens = new ArrayList<>();
        while (next.find() && !")".equals(next.group(4))) {
            if (next.group(1) != null) {
                tokens.add(token(Sort.STRING, unescaped(next.group(1))));
            } else if (next.group(2) != null) {
                tokens.add(token(Sort.NAME, next.group(2).replace("\"\"", "\"")));
            } else if (next.group(3) != null) {
                tokens.add(token(Sort.WORD, next.group(3)));
            } else if ("(".equals(next.group(4))) {
                tokens.add(new Token(Sort.GROUP, "", read(next)));
            } else if (next.group(4) != null) {
                tokens.add(token(Sort.OTHER, next.group(4)));
            }
        }
        return tokens;
    }

    static Token token(Sort sort, String text) {
        return new Token(sort, text, List.of());
    }

    static String text(List<Token> tokens) {
        return tokens.stream()
                .map(token -> switch (token.sort()) {
                    case GROUP -> "(" + text(token.inside()) + ")";
                    case STRING -> literal(token.text());
                    case NAME -> '"' + token.text().replace("\"", "\"\"") + '"';
                    default -> token.text();
                })
                .collect(joining(" "));
    }

    private static String unescaped(String text) {
        Map<String, String> known = Map.of("n", "\n", "t", "\t", "r", "\r", "0", "\0");
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? Character.toString(Integer.parseInt(escape.group(1), 16))
                                : escape.group(2) == null
                                        ? "'"
                                        : known.getOrDefault(escape.group(2), escape.group(2))));
    }

    static List<List<Token>> split(List<Token> tokens) {
        List<List<Token>> items = new ArrayList<>();
        int from = 0;
        for (int i = 0; i <= tokens.size() && !tokens.isEmpty(); i++) {
            if (i == tokens.size() || tokens.get(i).is(",")) {
                items.add(tokens.subList(from, i));
                from = i + 1;
            }
        }
        return items;
    }

    /** DuckDB ignores case in names, so a mark before each small letter keeps "a" and "A" apart. */
    static String encode(String name) {
        return '"' + name.replaceAll("[a-z^]", "^$0").replace("\"", "\"\"") + '"';
    }

    static String encode(List<String> parts) {
        return parts.stream().map(Tokens::encode).collect(joining("."));
    }

    static String decode(String name) {
        return name.replaceAll("\\^(.)", "$1");
    }

    static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.contains("\0") ? "(" + quoted.replace("\0", "' || chr(0) || '") + ")" : quoted;
    }
}

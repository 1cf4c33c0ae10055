package dev.loadproof.testkit.snowflake;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a statement from its start. */
final class Cursor {
    private final List<Tokens.Token> tokens;
    private int at;

    Cursor(List<Tokens.Token> tokens) {
        this.tokens = tokens;
    }

    /** Moves past the words if they come next. */
    boolean take(String words) {
        String[] expected = words.split(" ", -1);
        for (int i = 0; i < expected.length; i++) {
            if (at + i >= tokens.size() || !tokens.get(at + i).is(expected[i])) {
                return false;
            }
        }
        at += expected.length;
        return true;
    }

    boolean hasNext() {
        return at < tokens.size();
    }

    boolean isAt(Tokens.Sort sort) {
        return hasNext() && tokens.get(at).sort() == sort;
    }

    Tokens.Token next() {
        if (!hasNext()) {
            throw new Reply.Failure(1003, "42000", "SQL compilation error: syntax error, unexpected '<EOF>'.");
        }
        return tokens.get(at++);
    }

    List<String> name() {
        List<String> parts = new ArrayList<>();
        do {
            parts.add(next().text());
        } while (take("."));
        return parts;
    }

    List<Tokens.Token> ahead() {
        return tokens.subList(at, tokens.size());
    }

    List<Tokens.Token> rest() {
        List<Tokens.Token> rest = ahead();
        at = tokens.size();
        return rest;
    }

    /** The rest, as in A = 1, B => 'x' C = (...). A dotted name is given as a group. */
    Map<String, Tokens.Token> options() {
        Map<String, Tokens.Token> options = new LinkedHashMap<>();
        while (hasNext()) {
            String key = next().text();
            if (!take("=") && !take("=>")) {
                throw new Reply.Failure(1003, "42000", "SQL compilation error: syntax error after " + key);
            }
            int from = at;
            name();
            options.put(
                    key,
                    at == from + 1
                            ? tokens.get(from)
                            : new Tokens.Token(Tokens.Sort.GROUP, "", tokens.subList(from, at)));
            take(",");
        }
        return options;
    }
}

package dev.loadproof.model.reference;

import java.util.regex.Pattern;

/** A pattern for names, in which {@code *} is any text and {@code ?} any one character. Case does not count. */
public final class Wildcard {
    private final String text;
    private final Pattern pattern;

    public Wildcard(String text) {
        this.text = text;
        StringBuilder regex = new StringBuilder();
        text.replaceAll("\\*+", "*")
                .codePoints()
                .forEach(character -> regex.append(
                        switch (character) {
                            case '*' -> ".*";
                            case '?' -> ".";
                            default -> Pattern.quote(Character.toString(character));
                        }));
        pattern = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    }

    public boolean matches(String name) {
        return pattern.matcher(name).matches();
    }

    @Override
    public String toString() {
        return text;
    }
}

package dev.loadproof.model.reference;

/** A pattern for names, in which {@code *} is any text and {@code ?} any one character. Case does not count. */
public final class Wildcard {
    private final String text;
    private final int[] pattern;

    public Wildcard(String text) {
        this.text = text;
        pattern = folded(text);
    }

    private static int[] folded(String text) {
        return text.codePoints()
                .map(character -> Character.toLowerCase(Character.toUpperCase(character)))
                .toArray();
    }

    /** Only the latest star is ever tried again. A regular expression would try them all, which can take years. */
    public boolean matches(String name) {
        int[] characters = folded(name);
        int next = 0;
        int afterStar = -1;
        int starEnd = 0;
        for (int at = 0; at < characters.length || next < pattern.length; ) {
            if (next < pattern.length && pattern[next] == '*') {
                afterStar = ++next;
                starEnd = at;
            } else if (next < pattern.length
                    && at < characters.length
                    && (pattern[next] == '?' || pattern[next] == characters[at])) {
                next++;
                at++;
            } else if (afterStar >= 0 && at < characters.length) {
                next = afterStar;
                at = ++starEnd;
            } else {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return text;
    }
}

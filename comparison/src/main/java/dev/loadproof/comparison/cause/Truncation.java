package dev.loadproof.comparison.cause;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.model.outcome.Cause;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Text that ends early. A length of 0 stands for any length. */
record Truncation(int length, boolean inBytes) implements ChangePattern {

    private static final Truncation ANYWHERE = new Truncation(0, false);
    private static final int MOST_SPACES = 4;

    static void find(String source, String target, Consumer<ChangePattern> found) {
        if (target.isEmpty() || !source.startsWith(target)) {
            return;
        }
        found.accept(ANYWHERE);
        int characters = target.codePointCount(0, target.length());
        found.accept(new Truncation(characters, false));
        // A cut that fell after a space may have lost that space too.
        for (int spaces = 1; spaces <= MOST_SPACES && source.startsWith(" ", target.length() + spaces - 1); spaces++) {
            found.accept(new Truncation(characters + spaces, false));
        }
        // A limit in bytes drops the whole character that it falls into.
        int bytes = target.getBytes(UTF_8).length;
        int next = Character.toString(source.codePointAt(target.length())).getBytes(UTF_8).length;
        IntStream.range(bytes, bytes + next).forEach(limit -> found.accept(new Truncation(limit, true)));
    }

    @Override
    public Cause cause() {
        return Cause.TRUNCATED;
    }

    @Override
    public String detail() {
        return length == 0
                ? "cut short, at no one length"
                : "cut at " + Words.counted(length, inBytes ? "byte" : "character");
    }

    @Override
    public int rank() {
        return length == 0 ? Integer.MAX_VALUE : 2 * length + (inBytes ? 1 : 0);
    }

    @Override
    public List<SuggestedRule> rules(ColumnPair column) {
        return length == 0 || inBytes
                ? List.of()
                : List.of(SuggestedRule.normalize(
                        "left(" + TextChange.asText(column.source()) + ", " + length + ")", "{}"));
    }
}

package dev.loadproof.comparison.repair;

import java.util.function.Consumer;
import java.util.List;
import org.jspecify.annotations.Nullable;
/** Gathers rows of literals into VALUES lists that each fit in a statement. */
final class ValuesList {
    private static final int MOST_ROWS = 1000;

    private final TargetTable target;
    private final Consumer<String> full;
    private final StringBuilder rows = new StringBuilder();
    private int count;

    ValuesList(TargetTable target, Consumer<String> full) {
        this.target = target;
        this.full = full;
    }

    String literal(@Nullable String text) {
        return text == null ? "NULL" : target.sql.literal(text);
    }

    /** The comment is empty, or a line of its own. */
    void add(String comment, List<String> literals) {
        rows.append(count++ == 0 ? "" : ",\n").append(comment).append("  (").append(String.join(", ", literals)).append(')');
        if (count == MOST_ROWS || rows.length() > target.warehouse().dialect().longestStatement()) {
            flush();
        }
    }

    void flush() {
        if (count > 0) {
            String values = "(VALUES\n" + rows + ")";
            rows.setLength(0);
            count = 0;
            full.accept(values);
        }
    }
}

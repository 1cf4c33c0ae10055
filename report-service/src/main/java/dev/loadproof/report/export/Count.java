package dev.loadproof.report.export;

import dev.loadproof.config.Names;
import dev.loadproof.report.result.Result;
import java.util.List;
import java.util.stream.Stream;

/** The row counts that every export shows, in one order. */
enum Count {
    SOURCE_ROWS,
    TARGET_ROWS,
    UNCHANGED,
    ACCEPTED,
    CHANGED,
    ADDED,
    REMOVED;

    long in(Result.Rows rows) {
        return switch (this) {
            case SOURCE_ROWS -> rows.source();
            case TARGET_ROWS -> rows.target();
            case UNCHANGED -> rows.unchanged();
            case ACCEPTED -> rows.accepted();
            case CHANGED -> rows.changed();
            case ADDED -> rows.added();
            case REMOVED -> rows.removed();
        };
    }

    static List<String> keys() {
        return Stream.of(values()).map(Count::key).toList();
    }

    static List<String> headings() {
        return keys().stream()
                .map(key ->
                        Character.toUpperCase(key.charAt(0)) + key.substring(1).replace('_', ' '))
                .toList();
    }

    /** Whether the count was taken. How many rows are unchanged is known only once all have been compared. */
    boolean isKnownIn(Result.Rows rows) {
        return rows.exact() || this != UNCHANGED || (rows.inFlight() != null && rows.unchanged() > 0);
    }

    /** Every count of a result in plain digits, or empty where it was not taken. */
    static List<String> digitsOf(Result result) {
        Result.Rows rows = result.rows();
        return Stream.of(values())
                .map(count -> rows != null && count.isKnownIn(rows) ? Long.toString(count.in(rows)) : "")
                .toList();
    }

    /** Every count of a result for people to read. */
    static List<String> wordsOf(Result result) {
        Result.Rows rows = result.rows();
        return Stream.of(values())
                .map(count -> rows == null
                        ? ""
                        : !count.isKnownIn(rows)
                                ? "not all read"
                                : (count == SOURCE_ROWS || count == TARGET_ROWS ? "" : Wording.atLeast(result))
                                        + Terminal.number(count.in(rows)))
                .toList();
    }

    String key() {
        return Names.fold(name());
    }
}

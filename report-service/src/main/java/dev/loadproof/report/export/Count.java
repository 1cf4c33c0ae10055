package dev.loadproof.report.export;

import dev.loadproof.config.Names;
import dev.loadproof.report.result.Result;
import java.util.List;
import java.util.function.LongFunction;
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

    /** Every count of a result as text, which is empty where no rows were counted. */
    static List<String> of(Result result, LongFunction<String> spelling) {
        Result.Rows rows = result.rows();
        return Stream.of(values())
                .map(count -> rows == null ? "" : spelling.apply(count.in(rows)))
                .toList();
    }

    String key() {
        return Names.fold(name());
    }
}

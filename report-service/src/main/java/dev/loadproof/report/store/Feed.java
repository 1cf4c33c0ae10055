package dev.loadproof.report.store;

import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the results in the order in which they became whole. The instances of the service take turns at it, so each
 * result is handed to the listener once, and a reader that remembers a position misses none.
 */
public record Feed(Store store) {
    /** A result at its place in the feed. */
    public record Entry(long position, Result result) {}

    /** Some results, oldest first, and the position to go on from. */
    public record Page(List<Result> results, long position) {}

    private record Unplaced(String comparisonId, String verdict, int attempt, String document) {}

    private static final int BATCH = 500;

    /** Makes other instances wait until this transaction ends, and returns the last position. */
    public static long takeTurn(Sql sql) {
        sql.update("UPDATE feed SET last_position = last_position");
        return lastPosition(sql);
    }

    /** A position for something that is not a result, during a turn. */
    public static long nextPosition(Sql sql) {
        sql.update("UPDATE feed SET last_position = last_position + 1");
        return lastPosition(sql);
    }

    private static long lastPosition(Sql sql) {
        return sql.number("SELECT last_position FROM feed");
    }

    /** Takes in a batch of what has arrived, and returns it. The listener's changes commit with it, or nothing does. */
    public List<Entry> advance(BiConsumer<Sql, List<Entry>> listener) {
        List<Entry> entries = new ArrayList<>();
        if (store.read(sql -> unplaced(sql, 1)).isEmpty()) {
            return entries;
        }
        store.write(sql -> {
            long position = takeTurn(sql);
            for (Unplaced next : unplaced(sql, BATCH)) {
                // Not if a newer outcome has just replaced it: that one needs a turn of its own.
                int placed = sql.update(
                        "UPDATE outcome SET feed_position = ? WHERE comparison_id = ? AND verdict = ? AND attempt = ?",
                        position + 1,
                        next.comparisonId,
                        next.verdict,
                        next.attempt);
                if (placed > 0) {
                    entries.add(new Entry(++position, Documents.JSON.readValue(next.document, Result.class)));
                }
            }
            sql.update("UPDATE feed SET last_position = ?", position);
            listener.accept(sql, entries);
        });
        return entries;
    }

    private static List<Unplaced> unplaced(Sql sql, int limit) {
        return sql.list(Unplaced.class, """
                SELECT comparison_id, verdict, attempt, document FROM whole_outcome
                WHERE feed_position IS NULL ORDER BY read_at, comparison_id LIMIT ?""", limit);
    }

    /** What came after the position, without differing rows. With no position, only the present one. */
    public Page after(@Nullable Long position, int limit) {
        return store.read(sql -> {
            long last = lastPosition(sql);
            List<Entry> entries = sql.list(
                    (row, number) ->
                            new Entry(row.getLong(1), Documents.JSON.readValue(row.getString(2), Result.class)),
                    """
                    SELECT feed_position, document FROM outcome
                    WHERE feed_position > ? AND feed_position <= ? ORDER BY feed_position LIMIT ?""",
                    position == null ? last : position,
                    last,
                    limit);
            return new Page(
                    entries.stream().map(Entry::result).toList(),
                    entries.size() < limit ? last : entries.get(limit - 1).position);
        });
    }
}

package dev.loadproof.report.store;

import dev.loadproof.report.result.Documents;
import dev.loadproof.report.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Numbers the results in the order in which they became whole. The instances of the service take turns at it, so each
 * result is handed to the listener once, and a reader that remembers a position misses none.
 */
public final class Feed {
    /** A result at its place in the feed. */
    public record Entry(long position, String subjectId, Result result) {}

    /** Some results, oldest first, and the position to go on from. */
    public record Page(List<Result> results, long position) {}

    private record Arrival(String comparisonId, String subjectId, String verdict, int attempt, Result result) {}

    private static final int BATCH = 500;

    private final Store store;

    public Feed(Store store) {
        this.store = store;
    }

    /** Makes other instances wait until this transaction ends, and returns the last position. */
    public static long takeTurn(JdbcClient sql) {
        sql.sql("UPDATE feed SET last_position = last_position").update();
        return lastPosition(sql);
    }

    /** A position for something that is not a result, during a turn. */
    public static long nextPosition(JdbcClient sql) {
        sql.sql("UPDATE feed SET last_position = last_position + 1").update();
        return lastPosition(sql);
    }

    private static long lastPosition(JdbcClient sql) {
        return sql.sql("SELECT last_position FROM feed").query(Long.class).single();
    }

    /** Takes in a batch of what has arrived, and returns it. The listener's changes commit with it, or nothing does. */
    public List<Entry> advance(BiConsumer<JdbcClient, List<Entry>> listener) {
        List<Entry> entries = new ArrayList<>();
        if (store.read(sql -> arrivals(sql, 1)).isEmpty()) {
            return entries;
        }
        store.write(sql -> {
            long position = takeTurn(sql);
            for (Arrival arrival : arrivals(sql, BATCH)) {
                // Not if a newer outcome has just replaced it: that one needs a turn of its own.
                int placed = sql.sql(
                                "UPDATE outcome SET feed_position = ? WHERE comparison_id = ? AND verdict = ? AND attempt = ?")
                        .params(position + 1, arrival.comparisonId, arrival.verdict, arrival.attempt)
                        .update();
                if (placed > 0) {
                    entries.add(new Entry(++position, arrival.subjectId, arrival.result));
                }
            }
            sql.sql("UPDATE feed SET last_position = ?").param(position).update();
            listener.accept(sql, entries);
        });
        return entries;
    }

    private static List<Arrival> arrivals(JdbcClient sql, int limit) {
        return sql.sql("""
                SELECT comparison_id, subject_id, verdict, attempt, document FROM whole_outcome
                WHERE feed_position IS NULL ORDER BY read_at, comparison_id LIMIT ?""")
                .param(limit)
                .query((row, number) -> new Arrival(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getInt(4),
                        Documents.JSON.readValue(row.getString(5), Result.class)))
                .list();
    }

    /** What came after the position, without differing rows. With no position, only the present one. */
    public Page after(@Nullable Long position, int limit) {
        return store.read(sql -> {
            long last = lastPosition(sql);
            List<Entry> entries = sql.sql("""
                    SELECT feed_position, subject_id, document FROM outcome
                    WHERE feed_position > ? AND feed_position <= ? ORDER BY feed_position LIMIT ?""")
                    .params(position == null ? last : position, last, limit)
                    .query((row, number) -> new Entry(
                            row.getLong(1), row.getString(2), Documents.JSON.readValue(row.getString(3), Result.class)))
                    .list();
            return new Page(
                    entries.stream().map(Entry::result).toList(),
                    entries.size() < limit ? last : entries.get(limit - 1).position);
        });
    }
}

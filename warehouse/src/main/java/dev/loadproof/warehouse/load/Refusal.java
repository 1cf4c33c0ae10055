package dev.loadproof.warehouse.load;

import dev.loadproof.warehouse.Session;

/**
 * A staged row that its table will not take.
 *
 * @param words follow "the row", and quote no value
 */
public record Refusal(int file, long row, String words) {
    /** More than this is a wrong file, not a few bad rows. */
    public static final int MOST = 50_000;

    /** The mapper for a query that begins with {@link Source#FILE} and {@link Source#ROW}. */
    public static Session.RowMapper<Refusal> because(String words) {
        return row -> new Refusal(row.getInt(1), row.getLong(2), words);
    }
}

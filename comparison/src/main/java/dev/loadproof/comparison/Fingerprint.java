package dev.loadproof.comparison;

import java.sql.ResultSet;
import java.sql.SQLException;

/** The number of rows and the sum of their hashes. A sum, because under XOR equal rows cancel in pairs. */
public record Fingerprint(long rows, String hashSum) {
    public static final Fingerprint EMPTY = new Fingerprint(0, "0");
    /** Two select-list items, which {@link #read} takes back. */
    public static String sql(PreparedComparison comparison, Side side) {
        return "count(*), " + comparison.hashing().total(side, comparison.hashed());
    }

    public static Fingerprint read(ResultSet row, int firstColumn) throws SQLException {
        return new Fingerprint(row.getLong(firstColumn), row.getString(firstColumn + 1));
    }
}

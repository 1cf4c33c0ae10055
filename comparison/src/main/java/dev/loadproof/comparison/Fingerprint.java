package dev.loadproof.comparison;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The number of rows and the sum of their hashes. A sum, because under XOR equal rows cancel in pairs. */
public record Fingerprint(long rows, BigInteger hashSum) {

    /** Two select-list items, which {@link #read} takes back. */
    public static String sql(Side side, List<ColumnPair> columns) {
        return "count(*), CAST(coalesce(sum(" + side.hash(columns) + "), 0) AS VARCHAR)";
    }

    public static Fingerprint read(ResultSet row, int firstColumn) throws SQLException {
        return new Fingerprint(row.getLong(firstColumn), new BigInteger(row.getString(firstColumn + 1)));
    }
}

package dev.loadproof.warehouse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** Fetches a few rows of a streamed result first, and then as many as fit a budget of bytes if they are like the widest so far. */
final class FetchSize {
    static final int FIRST = 8;
    private static final long MOST_CHARACTERS = 8 << 20;

    /** Wide rows may follow narrow ones without warning, so a small heap never holds many. */
    private static final long MOST_FOR_THE_HEAP =
            Math.max(FIRST, Runtime.getRuntime().maxMemory() >> 22);

    private final long most;
    private long widest = 1;
    private int size = FIRST;
    private int left = FIRST;

    FetchSize(int most) {
        this.most = Math.min(most, MOST_FOR_THE_HEAP);
    }

    void noteRow(long characters) {
        widest = Math.max(widest, characters);
    }

    void afterRow(ResultSet rows) throws SQLException {
        if (--left == 0) {
            size = (int) Math.max(1, Math.min(Math.min(most, 8L * size), MOST_CHARACTERS / widest));
            left = size;
            try {
                rows.setFetchSize(size);
            } catch (SQLFeatureNotSupportedException fixed) {
                // The driver keeps its first size.
            }
        }
    }
}

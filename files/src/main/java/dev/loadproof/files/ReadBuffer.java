package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.io.InputStream;

/** The part of a file that is in memory: at least the row being read, and never much more than the longest allowed. */
final class ReadBuffer implements AutoCloseable {
    private final FileText text;
    private final InputStream input;
    byte[] bytes = new byte[1 << 17];
    /** Where the current row starts. */
    int position;

    int limit;
    boolean reachesEnd;
    /** The line at the position. */
    long line = 1;

    ReadBuffer(FileText text) {
        this.text = text;
        try {
            input = text.open();
        } catch (IOException e) {
            throw text.unreadable(e);
        }
    }

    /** For a part of the file that has been taken out of it. */
    ReadBuffer(FileText text, InputStream part) {
        this.text = text;
        input = part;
    }

    String place() {
        return text.name() + " line " + line;
    }

    /** Whether a byte stands at the position, after reading on if need be. */
    boolean hasMore() {
        if (position == limit && !reachesEnd) {
            extend();
        }
        return position < limit;
    }

    /** Reads on, and moves the current row to the front. */
    void extend() {
        int kept = limit - position;
        if (kept > Limits.ROW_BYTES) {
            throw LoadproofException.invalid(
                    place() + " starts a row that is longer than the limit of " + (Limits.ROW_BYTES >> 20)
                            + " MB, or opens a quote that is never closed. Correct or shorten the row.");
        }
        byte[] into = kept > bytes.length / 2 ? new byte[Math.min(4 * kept, Limits.ROW_BYTES + 2)] : bytes;
        System.arraycopy(bytes, position, into, 0, kept);
        bytes = into;
        position = 0;
        try {
            limit = kept + input.readNBytes(bytes, kept, bytes.length - kept);
        } catch (IOException e) {
            throw text.unreadable(e);
        }
        reachesEnd = limit < bytes.length;
    }

    @Override
    public void close() {
        try {
            input.close();
        } catch (IOException e) {
            throw text.unreadable(e);
        }
    }
}

package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Checks the rows that go beyond ASCII, and so learns whether their file is UTF-8 at all. */
final class Utf8Check {
    static final String PROBLEM = "is not valid UTF-8 (--encoding names another encoding)";
    /** A row in Windows-1252 can be valid UTF-8 by chance, so one valid row among this many invalid ones is allowed. */
    private static final int INVALID_ROWS_PER_VALID = 20;

    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private CharBuffer decoded = CharBuffer.allocate(0);
    private long valid;
    private long invalid;

    boolean passes(Row row) {
        int length = row.to - row.from;
        decoded = decoded.capacity() < length ? CharBuffer.allocate(length) : decoded.clear();
        if (decoder.reset()
                .decode(ByteBuffer.wrap(row.bytes, row.from, length), decoded, true)
                .isError()) {
            invalid++;
            return false;
        }
        valid += decoded.position() < length ? 1 : 0;
        return true;
    }

    /** A file with good rows as well as bad is damaged, or two files joined: another encoding would garble the good. */
    boolean suggestsOlderEncoding() {
        return invalid > valid * INVALID_ROWS_PER_VALID;
    }
}

package dev.loadproof.comparison;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes rows of canonical text in this process. For one thread. */
public final class RowHasher {
    /** Neither byte can be part of a character's encoding below, so no two rows are encoded alike. */
    private static final byte END = (byte) 0xfe;

    private static final byte NULL = (byte) 0xff;
    private final MessageDigest md5;
    private final int[] positions;
    private byte[] bytes = new byte[1024];
    /** Hashes the values of the chosen columns, in rows that have all of them. */
    public RowHasher(List<ColumnPair> all, List<ColumnPair> chosen) {
        positions = chosen.stream().mapToInt(all::indexOf).toArray();
        try {
            md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
    /** Not through UTF-8, which would turn half a surrogate pair into a question mark. */
    public long hash(@Nullable String[] row) {
        int at = 0;
        for (int position : positions) {
            String value = row[position];
            int length = value == null ? 0 : value.length();
            if (at + 3 * length >= bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * (at + 3 * length + 1));
            }
            for (int i = 0; value != null && i < length; i++) {
                char next = value.charAt(i);
                if (next >= 0x80) {
                    bytes[at++] = (byte) (0x80 | next >> 14);
                    bytes[at++] = (byte) (next >> 7 & 0x7f);
                }
                bytes[at++] = (byte) (next & 0x7f);
            }
            bytes[at++] = value == null ? NULL : END;
        }
        md5.update(bytes, 0, at);
        return ByteBuffer.wrap(md5.digest()).getLong();
    }

    public int bucket(@Nullable String[] row, int buckets) {
        return buckets == 1 ? 0 : Math.floorMod(hash(row), buckets);
    }
}

package dev.loadproof.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * PostgreSQL's 64-bit hash functions on a little-endian server, which are a variant of Bob Jenkins's lookup3. They
 * never change, since hash partitions on disk depend on them. Not thread-safe.
 */
public final class Lookup3 {
    private static final int START = 0x9e3779b9 + 3923095;
    private static final int BLOCK = 12;

    private int a;
    private int b;
    private int c;

    /** hashint4extended */
    public long ofInt(int value, long seed) {
        begin(Integer.BYTES, seed);
        a += value;
        return end();
    }

    /** hashfloat8extended */
    public long ofDouble(double value, long seed) {
        if (value == 0) {
            return seed;
        }
        long bits = Double.doubleToLongBits(value);
        begin(Double.BYTES, seed);
        a += (int) bits;
        b += (int) (bits >>> 32);
        return end();
    }

    /** hashtextextended */
    public long ofText(String value, long seed) {
        byte[] bytes = value.getBytes(UTF_8);
        begin(bytes.length, seed);
        for (int at = 0; ; at += BLOCK) {
            a += wordAt(bytes, at);
            b += wordAt(bytes, at + 4);
            if (at + BLOCK > bytes.length) {
                c += wordAt(bytes, at + 8) << 8;
                return end();
            }
            c += wordAt(bytes, at + 8);
            stir();
        }
    }

    /** With zeros past the end. */
    private static int wordAt(byte[] bytes, int at) {
        if (at + 4 <= bytes.length) {
            return (bytes[at] & 0xff)
                    | (bytes[at + 1] & 0xff) << 8
                    | (bytes[at + 2] & 0xff) << 16
                    | bytes[at + 3] << 24;
        }
        int word = 0;
        for (int i = bytes.length - 1; i >= at; i--) {
            word = word << 8 | (bytes[i] & 0xff);
        }
        return word;
    }

    private void begin(int length, long seed) {
        c = START + length;
        a = c + (int) (seed >>> 32);
        b = c + (int) seed;
        if (seed != 0) {
            stir();
        }
    }

    private void stir() {
        stirBy(4, 6, 8);
        stirBy(16, 19, 4);
    }

    private void stirBy(int first, int second, int third) {
        a = (a - c) ^ Integer.rotateLeft(c, first);
        c += b;
        b = (b - a) ^ Integer.rotateLeft(a, second);
        a += c;
        c = (c - b) ^ Integer.rotateLeft(b, third);
        b += a;
    }

    private long end() {
        c = folded(c, b, 14);
        a = folded(a, c, 11);
        b = folded(b, a, 25);
        c = folded(c, b, 16);
        a = folded(a, c, 4);
        b = folded(b, a, 14);
        c = folded(c, b, 24);
        return (long) b << 32 | Integer.toUnsignedLong(c);
    }

    private static int folded(int into, int other, int bits) {
        return (into ^ other) - Integer.rotateLeft(other, bits);
    }
}

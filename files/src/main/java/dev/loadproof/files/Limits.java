package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;

/** The sizes beyond which a file is refused, before it can exhaust memory. */
final class Limits {
    static final int ROW_BYTES = 16 << 20;
    static final int COLUMNS = 2000;
    static final int NESTING = 100;

    private Limits() {}

    static LoadproofException tooManyColumns(String place) {
        return LoadproofException.invalid(
                place + " has more columns than the limit of " + COLUMNS + ". Split it into narrower files.");
    }
}

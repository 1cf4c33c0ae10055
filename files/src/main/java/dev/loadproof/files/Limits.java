package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;

/** The sizes beyond which a file is refused, before it can exhaust memory. */
final class Limits {
    static final int ROW_BYTES = 16 << 20;
    static final int COLUMNS = 2000;
    static final int NESTING = 100;

    private Limits() {}

    static LoadproofException rowTooLong(String place) {
        return LoadproofException.invalid(place + " starts a row that is longer than the limit of " + (ROW_BYTES >> 20)
                + " MB, or opens a quote that is never closed. Correct or shorten the row.");
    }

    static LoadproofException tooManyColumns(String place) {
        return LoadproofException.invalid(
                place + " has more columns than the limit of " + COLUMNS + ". Split it into narrower files.");
    }

    static LoadproofException nestedTooDeeply(String place) {
        return LoadproofException.invalid(
                place + " has nesting deeper than the limit of " + NESTING + " levels. Flatten the value.");
    }
}

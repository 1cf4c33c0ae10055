package dev.loadproof.files;

import dev.loadproof.files.Row.Form;

/** Splits one record in which a backslash escapes. Its fields are decoded into an array of their own. */
final class EscapedRecord {
    /** How a file keeps separators, quotes and line breaks within a field. */
    enum Style {
        /** RFC 4180, which {@link CsvTokenizer} reads itself. */
        DOUBLED_QUOTES,
        /** MySQL with ENCLOSED BY: escapes anywhere, and quotes around some fields. */
        QUOTES_AND_ESCAPES,
        /** PostgreSQL's and MySQL's text: a quote is a character like any other, and an empty field is empty text. */
        ONLY_ESCAPES,
        /** Spark: a backslash escapes only a quote or a backslash, and only within quotes. */
        ESCAPES_IN_QUOTES
    }

    private static final String LETTERS = "bfnrtv0Z";
    private static final String MEANINGS = "\b\f\n\r\t\u000b\0\u001a";

    private final Style style;
    private final byte separator;
    private byte[] decoded = new byte[0];
    private int filled;
    private byte[] bytes = new byte[0];
    private int at;
    private int limit;

    /** MySQL leaves a carriage return unescaped, so it is data unless the first line ended in one. */
    private boolean endsInBareLineFeeds;

    int lineBreaks;

    EscapedRecord(Style style, byte separator) {
        this.style = style;
        this.separator = separator;
    }

    /** Returns where the record ends, or -1 if it may go on beyond the window. */
    int split(ReadBuffer buffer, Row row) {
        bytes = buffer.bytes;
        at = buffer.position;
        limit = buffer.limit;
        decoded = decoded.length < 2 * bytes.length ? new byte[2 * bytes.length] : decoded;
        filled = 0;
        lineBreaks = 0;
        while (true) {
            int start = filled;
            boolean isQuoted = style != Style.ONLY_ESCAPES && at < limit && bytes[at] == '"';
            if (isQuoted && !readQuoted(row) && buffer.reachesEnd) {
                throw CsvTokenizer.unclosedQuote(buffer, false);
            }
            Form form = readRest(row, isQuoted);
            if (at + 1 >= limit && !buffer.reachesEnd) {
                return -1;
            } else if (row.size <= Limits.COLUMNS) {
                row.add(start, filled, form);
            }
            if (at == limit || bytes[at] != separator) {
                endsInBareLineFeeds |= at < limit && bytes[at] == '\n';
                return at;
            }
            at++;
        }
    }

    /** False if the quote is not closed. */
    private boolean readQuoted(Row row) {
        for (at++; at < limit; ) {
            byte next = bytes[at];
            byte following = at + 1 < limit ? bytes[at + 1] : 0;
            if (following == '"' && (next == '"' || next == '\\')) {
                decoded[filled++] = '"';
                decoded[filled++] = '"';
                at += 2;
            } else if (next == '"') {
                at++;
                return true;
            } else {
                copy(row, style != Style.ESCAPES_IN_QUOTES || following == '\\');
            }
        }
        return false;
    }

    /** Up to the separator or the line's end. */
    private Form readRest(Row row, boolean isQuoted) {
        int start = at;
        boolean escapes = style != Style.ESCAPES_IN_QUOTES;
        if (escapes && !isQuoted && at + 1 < limit && bytes[at] == '\\' && bytes[at + 1] == 'N' && endsField(at + 2)) {
            at += 2;
            return Form.NULL;
        }
        while (!endsField(at)) {
            copy(row, escapes);
        }
        if (isQuoted && at > start) {
            row.problem = "has text after a closing quote";
        }
        return isQuoted ? Form.QUOTED : at > start ? Form.BARE : style == Style.ONLY_ESCAPES ? Form.QUOTED : Form.NULL;
    }

    private boolean endsField(int place) {
        return place >= limit
                || bytes[place] == separator
                || bytes[place] == '\n'
                || (bytes[place] == '\r' && !endsInBareLineFeeds && place + 1 < limit && bytes[place + 1] == '\n');
    }

    private void copy(Row row, boolean escapes) {
        byte next = bytes[at++];
        if (next == '\\' && escapes) {
            next = at < limit ? bytes[at++] : (byte) '?';
            int letter = LETTERS.indexOf(next);
            if (letter >= 0) {
                decoded[filled++] = (byte) MEANINGS.charAt(letter);
                return;
            } else if (next == '?' || (next > 0 && Character.isLetterOrDigit(next))) {
                row.problem = "has a backslash that escapes nothing (Spark's files need --escape spark)";
            }
        }
        lineBreaks += next == '\n' ? 1 : 0;
        decoded[filled++] = next;
    }

    /** Points the row at its decoded fields, with its own text behind them. */
    void moveInto(Row row) {
        int length = row.to - row.from;
        System.arraycopy(row.bytes, row.from, decoded, filled, length);
        row.bytes = decoded;
        row.from = filled;
        row.to = filled + length;
    }
}

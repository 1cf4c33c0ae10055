package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.Row.Form;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Splits CSV into records, as RFC 4180 has it, with any line ends. It works on bytes and allocates nothing, because every
 * load waits for it.
 */
final class CsvTokenizer implements AutoCloseable {
    private static final String ESCAPE_HINT = " (or pass --escape backslash, if a backslash escapes it)";

    private final ReadBuffer buffer;
    private final byte separator;
    private final boolean spaced;
    private final @Nullable EscapedRecord escaped;
    private final Row row = new Row();
    private final Set<String> lineEnds = new HashSet<>();
    private int lastLineEnd;
    private int highBits;
    private boolean irregular;

    /** With {@code spaced}, a space after a separator is part of the separator. */
    CsvTokenizer(ReadBuffer buffer, char separator, boolean spaced, EscapedRecord.Style style) {
        this.buffer = buffer;
        this.separator = (byte) separator;
        this.spaced = spaced;
        escaped = style == EscapedRecord.Style.DOUBLED_QUOTES ? null : new EscapedRecord(style, this.separator);
    }

    /** Passes over lines, whatever quotes they hold. */
    void skipLines(long count) {
        for (int previous = 0; count > 0 && buffer.hasMore(); buffer.position++) {
            byte next = buffer.bytes[buffer.position];
            if (next == '\r' || (next == '\n' && previous != '\r')) {
                buffer.line++;
            } else if (next != '\n' && buffer.line > count) {
                return;
            }
            previous = next;
        }
    }

    /** Null at the end. The row is overwritten by the next call. */
    @Nullable
    Row next() {
        if (!buffer.hasMore()) {
            return null;
        }
        while (escaped == null ? !split() : !splitEscaped(escaped)) {
            buffer.extend();
        }
        return row;
    }

    boolean isAscii() {
        return highBits >= 0;
    }

    /** The one line end of a file in which each line is a record and quotes stand only around fields. */
    Optional<String> regularLineEnd() {
        return irregular || lineEnds.size() > 1 || lineEnds.contains("\r")
                ? Optional.empty()
                : Optional.of(lineEnds.contains("\r\n") ? "\r\n" : "\n");
    }

    private boolean splitEscaped(EscapedRecord record) {
        row.size = 0;
        row.problem = null;
        int end = record.split(buffer, row);
        if (end >= 0) {
            highBits = -1;
            irregular = true;
            finish(end, record.lineBreaks);
            record.moveInto(row);
        }
        return end >= 0;
    }

    static LoadproofException unclosedQuote(ReadBuffer buffer, boolean mayBeEscaped) {
        return LoadproofException.invalid(
                buffer.place() + " opens a quote that is never closed; the file may be cut short. Correct the line"
                        + (mayBeEscaped ? ESCAPE_HINT : "") + ".");
    }

    private boolean hasEscapedQuote(int start, int end) {
        return new String(buffer.bytes, start, end - start, UTF_8).contains("\\\"");
    }

    /** False if the record may go on beyond the window. */
    private boolean split() {
        byte[] bytes = buffer.bytes;
        int limit = buffer.limit;
        int at = buffer.position;
        int breaks = 0;
        int bits = 0;
        row.size = 0;
        row.problem = null;
        while (true) {
            int start = at;
            int closingQuote = -1;
            if (at < limit && bytes[at] == '"') {
                for (at++; at < limit && closingQuote < 0; at++) {
                    byte next = bytes[at];
                    bits |= next;
                    if (next == '"') {
                        if (at + 1 < limit && bytes[at + 1] == '"') {
                            at++;
                        } else {
                            closingQuote = at;
                        }
                    } else if (next == '\r' || (next == '\n' && bytes[at - 1] != '\r')) {
                        breaks++;
                    }
                }
                if (closingQuote < 0 && buffer.reachesEnd) {
                    throw unclosedQuote(buffer, hasEscapedQuote(start, limit));
                }
            }
            for (; at < limit; at++) {
                byte next = bytes[at];
                if (next == separator) {
                    break;
                } else if (next <= '"') {
                    if (next == '\n' || next == '\r') {
                        break;
                    }
                    bits |= next;
                    irregular |= next == '"' || next == 0;
                }
            }
            if (at + 1 >= limit && !buffer.reachesEnd) {
                return false;
            }
            addField(start, closingQuote, at);
            if (at == limit || bytes[at] != separator) {
                highBits = bits;
                finish(at, breaks);
                return true;
            }
            at += spaced && at + 1 < limit && bytes[at + 1] == ' ' ? 2 : 1;
        }
    }

    private void addField(int start, int closingQuote, int end) {
        if (row.size > Limits.COLUMNS) {
            return;
        }
        if (closingQuote < 0) {
            row.add(start, end, start == end ? Form.NULL : Form.BARE);
            return;
        }
        row.add(start + 1, closingQuote, Form.QUOTED);
        for (int i = closingQuote + 1; i < end; i++) {
            irregular = true;
            if (buffer.bytes[i] != ' ') {
                row.problem = "has text after a closing quote; a quote within a quoted field must be doubled"
                        + (hasEscapedQuote(start, end) ? ESCAPE_HINT : "");
                return;
            }
        }
    }

    private void finish(int end, int breaks) {
        byte[] bytes = buffer.bytes;
        row.bytes = bytes;
        row.from = buffer.position;
        row.to = end;
        row.line = buffer.line;
        int length = end == buffer.limit
                ? 0
                : bytes[end] == '\r' && end + 1 < buffer.limit && bytes[end + 1] == '\n' ? 2 : 1;
        if (length > 0 && lastLineEnd != length * bytes[end]) {
            lastLineEnd = length * bytes[end];
            lineEnds.add(new String(bytes, end, length, UTF_8));
        }
        irregular |= breaks > 0;
        buffer.line += breaks + 1;
        buffer.position = end + length;
    }

    @Override
    public void close() {
        buffer.close();
    }
}

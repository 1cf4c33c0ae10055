package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each record of JSON Lines, or each element of one array, starts and ends. Parsing them one by one keeps a
 * broken line from spoiling the next. Unlike reading by lines, it also takes objects that span lines, as jq prints them.
 */
final class JsonSplitter implements AutoCloseable {
    private final ReadBuffer buffer;
    private final Row record = new Row();
    private final boolean isArray;
    private boolean arrayHasEnded;

    JsonSplitter(FileText text) {
        buffer = new ReadBuffer(text);
        try {
            isArray = skipGap() && buffer.bytes[buffer.position] == '[';
        } catch (LoadproofException e) {
            buffer.close();
            throw e;
        }
        buffer.position += isArray ? 1 : 0;
    }

    /** A row with only its extent and line set; null at the end. */
    @Nullable
    Row next() {
        while (skipGap()) {
            if (arrayHasEnded) {
                throw LoadproofException.invalid(buffer.place()
                        + " goes on after the end of the array. Write one array of objects, or one object per line.");
            } else if (isArray && buffer.bytes[buffer.position] == ']') {
                arrayHasEnded = true;
                buffer.position++;
            } else {
                while (!delimit()) {
                    buffer.extend();
                }
                return record;
            }
        }
        if (isArray && !arrayHasEnded) {
            throw LoadproofException.invalid(
                    buffer.place() + " ends before its array does; the file may be cut short. Export it again.");
        }
        return null;
    }

    /** False at the end of the file. */
    private boolean skipGap() {
        for (int previous = 0; buffer.hasMore(); buffer.position++) {
            byte next = buffer.bytes[buffer.position];
            if (" \t\r\n,\u001a\u001e".indexOf(next) < 0) {
                return true;
            }
            buffer.line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
            previous = next;
        }
        return false;
    }

    /** False if the record may go on beyond the window. */
    private boolean delimit() {
        byte[] bytes = buffer.bytes;
        int at = buffer.position;
        boolean isObject = bytes[at] == '{';
        boolean inString = false;
        int depth = 0;
        int breaks = 0;
        for (; at < buffer.limit; at++) {
            byte next = bytes[at];
            byte following = at + 1 < buffer.limit ? bytes[at + 1] : 0;
            if (next == '\n' || next == '\r') {
                if (!isArray && (!isObject || inString || following == '{')) {
                    break;
                }
                breaks += next == '\n' || following != '\n' ? 1 : 0;
            } else if (inString) {
                inString = next != '"';
                at += next == '\\' && following != '\n' && following != '\r' ? 1 : 0;
            } else if (next == '"') {
                inString = true;
            } else if (next == '{' || next == '[') {
                if (++depth > Limits.NESTING) {
                    throw LoadproofException.invalid(buffer.place() + " has nesting deeper than the limit of "
                            + Limits.NESTING + " levels. Flatten the value.");
                }
            } else if (isArray && depth == 0 && (next == ',' || next == ']')) {
                break;
            } else if ((next == '}' || next == ']') && --depth == 0 && isObject) {
                at++;
                break;
            }
        }
        if (at >= buffer.limit && !buffer.reachesEnd) {
            return false;
        }
        record.bytes = bytes;
        record.from = buffer.position;
        record.to = Math.min(at, buffer.limit);
        record.line = buffer.line;
        buffer.line += breaks;
        buffer.position = record.to;
        return true;
    }

    @Override
    public void close() {
        buffer.close();
    }
}

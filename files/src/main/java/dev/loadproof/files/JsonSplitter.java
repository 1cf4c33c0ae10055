package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each record of JSON Lines, or each element of one array, starts and ends. Parsing them one by one keeps a
 * broken line from spoiling the next.
 */
final class JsonSplitter implements AutoCloseable {
    private final Window window;
    private final Row record = new Row();
    private final boolean isArray;
    private boolean arrayHasEnded;

    JsonSplitter(FileText text) {
        window = new Window(text);
        try {
            isArray = skipGap() && window.bytes[window.position] == '[';
        } catch (LoadproofException e) {
            window.close();
            throw e;
        }
        window.position += isArray ? 1 : 0;
    }

    /** A row with only its extent and line set; null at the end. */
    @Nullable
    Row next() {
        while (skipGap()) {
            if (arrayHasEnded) {
                throw LoadproofException.invalid(window.place()
                        + " goes on after the end of the array. Write one array of objects, or one object per line.");
            } else if (isArray && window.bytes[window.position] == ']') {
                arrayHasEnded = true;
                window.position++;
            } else {
                while (!delimit()) {
                    window.extend();
                }
                return record;
            }
        }
        if (isArray && !arrayHasEnded) {
            throw LoadproofException.invalid(
                    window.place() + " ends before its array does; the file may be cut short. Export it again.");
        }
        return null;
    }

    /** False at the end of the file. */
    private boolean skipGap() {
        for (int previous = 0; window.hasMore(); window.position++) {
            byte next = window.bytes[window.position];
            if (" \t\r\n,\u001a\u001e".indexOf(next) < 0) {
                return true;
            }
            window.line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
            previous = next;
        }
        return false;
    }

    /** False if the record may go on beyond the window. */
    private boolean delimit() {
        byte[] bytes = window.bytes;
        int at = window.position;
        boolean isObject = bytes[at] == '{';
        boolean inString = false;
        int depth = 0;
        int breaks = 0;
        for (; at < window.limit; at++) {
            byte next = bytes[at];
            byte following = at + 1 < window.limit ? bytes[at + 1] : 0;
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
                    throw Limits.nestedTooDeeply(window.place());
                }
            } else if (isArray && depth == 0 && (next == ',' || next == ']')) {
                break;
            } else if ((next == '}' || next == ']') && --depth == 0 && isObject) {
                at++;
                break;
            }
        }
        if (at >= window.limit && !window.reachesEnd) {
            return false;
        }
        record.bytes = bytes;
        record.from = window.position;
        record.to = Math.min(at, window.limit);
        record.line = window.line;
        window.line += breaks;
        window.position = record.to;
        return true;
    }

    @Override
    public void close() {
        window.close();
    }
}

package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The row that a reader has just read. Its fields are ranges of one array, so that a scan allocates nothing for them. */
final class Row {
    /** How a field was written. */
    enum Form {
        NULL,
        BARE,
        /** In the quotes of CSV; quotes within it are still doubled. */
        QUOTED,
        JSON_STRING,
        JSON_SCALAR,
        JSON_NESTED
    }

    byte[] bytes = new byte[0];
    int[] starts = new int[16];
    int[] ends = new int[16];
    Form[] forms = new Form[16];
    int size;
    long line;

    /** Why the row cannot be taken apart, in words without values. */
    @Nullable
    String problem;

    /** Where the whole row is, as it was written. */
    int from;

    int to;

    void add(int start, int end, Form form) {
        set(size, start, end, form);
    }

    /** Fields that this passes over are NULL. */
    void set(int field, int start, int end, Form form) {
        if (field >= starts.length) {
            starts = Arrays.copyOf(starts, 2 * field);
            ends = Arrays.copyOf(ends, 2 * field);
            forms = Arrays.copyOf(forms, 2 * field);
        }
        while (size < field) {
            forms[size++] = Form.NULL;
        }
        starts[field] = start;
        ends[field] = end;
        forms[field] = form;
        size = Math.max(size, field + 1);
    }

    boolean isNull(int field) {
        return field >= size || forms[field] == Form.NULL;
    }

    /** Empty for NULL. */
    String text(int field) {
        if (isNull(field)) {
            return "";
        }
        String text = new String(bytes, starts[field], ends[field] - starts[field], UTF_8);
        return forms[field] == Form.QUOTED ? text.replace("\"\"", "\"") : text;
    }

    List<String> texts() {
        return IntStream.range(0, size).mapToObj(this::text).toList();
    }

    String written() {
        return new String(bytes, from, to - from, UTF_8);
    }

    /** Nothing but separators, spaces and the mark with which DOS ends a file. */
    boolean isEmpty() {
        for (int field = 0; field < size; field++) {
            if (forms[field] == Form.QUOTED) {
                return false;
            }
            for (int i = starts[field]; i < ends[field]; i++) {
                if (bytes[i] != ' ' && bytes[i] != '\t' && bytes[i] != 0x1a) {
                    return false;
                }
            }
        }
        return true;
    }
}

package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * What only the Arrow schema in a Parquet file's metadata says: that a plain integer counts units of time. The schema is
 * a FlatBuffer, of which we need too little to justify Arrow's libraries. The numbers are those of Arrow's Schema.fbs.
 */
final class ArrowSchema {
    private static final int MESSAGE_HEADER = 2;
    private static final int SCHEMA_FIELDS = 1;
    private static final int FIELD_NAME = 0;
    private static final int FIELD_TYPE_TAG = 2;
    private static final int FIELD_TYPE = 3;
    private static final int FIELD_CHILDREN = 5;
    private static final int FIELD_METADATA = 6;
    private static final int METADATA_VALUE = 1;
    private static final byte DURATION = 18;
    private static final List<TimeUnit> UNITS =
            List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);

    /** The unit of each column that is a duration. */
    final Map<String, TimeUnit> durations = new HashMap<>();

    /** Columns that hold periods, or durations within a list or struct. */
    final Set<String> otherCounts = new HashSet<>();

    private final ByteBuffer bytes;
    private int fieldsSeen;

    /** Throws an unchecked exception for a damaged schema. */
    ArrowSchema(String base64) {
        bytes = ByteBuffer.wrap(Base64.getMimeDecoder().decode(base64)).order(ByteOrder.LITTLE_ENDIAN);
        if (!bytes.hasRemaining()) {
            return;
        }
        int message = follow(bytes.getInt(0) == -1 ? 8 : 4);
        for (int field : tablesAt(slot(follow(slot(message, MESSAGE_HEADER)), SCHEMA_FIELDS))) {
            String name = textAt(slot(field, FIELD_NAME));
            if (isDuration(field)) {
                int unit = slot(follow(slot(field, FIELD_TYPE)), 0);
                durations.put(name, unit == 0 ? TimeUnit.MILLISECONDS : UNITS.get(bytes.getShort(unit)));
            } else if (countsTime(field, 0)) {
                otherCounts.add(name);
            }
        }
    }

    private boolean isDuration(int field) {
        int tag = slot(field, FIELD_TYPE_TAG);
        return tag != 0 && bytes.get(tag) == DURATION;
    }

    private boolean countsTime(int field, int depth) {
        if (depth > Limits.NESTING || ++fieldsSeen > bytes.limit()) {
            throw new IllegalArgumentException("The fields never end");
        }
        return isDuration(field)
                || tablesAt(slot(field, FIELD_METADATA)).stream()
                        .anyMatch(entry -> textAt(slot(entry, METADATA_VALUE)).equals("pandas.period"))
                || tablesAt(slot(field, FIELD_CHILDREN)).stream().anyMatch(child -> countsTime(child, depth + 1));
    }

    /** Where a member of a table is, or 0 if it has its default. */
    private int slot(int table, int member) {
        int offsets = table - bytes.getInt(table);
        int entry = 4 + 2 * member;
        int offset = entry < bytes.getShort(offsets) ? Short.toUnsignedInt(bytes.getShort(offsets + entry)) : 0;
        return offset == 0 ? 0 : table + offset;
    }

    private int follow(int pointer) {
        return pointer + bytes.getInt(pointer);
    }

    private List<Integer> tablesAt(int slot) {
        List<Integer> tables = new ArrayList<>();
        for (int i = 0; slot != 0 && i < bytes.getInt(follow(slot)); i++) {
            tables.add(follow(follow(slot) + 4 + 4 * i));
        }
        return tables;
    }

    private String textAt(int slot) {
        return slot == 0 ? "" : new String(bytes.array(), follow(slot) + 4, bytes.getInt(follow(slot)), UTF_8);
    }
}

package dev.loadproof.files;

import dev.loadproof.config.Json;
import dev.loadproof.model.option.CsvOptions.DateOrder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What it took the whole of a file to find out, and a few of its rows cannot show. A rejected row takes it along.
 *
 * @param lines how a line is split, for a row that has no fields; null for JSON
 * @param folders the columns that the file's folders give to such a row
 */
public record Conventions(
        Map<String, Character> decimalMarks,
        Map<String, DateOrder> dateOrders,
        @Nullable Lines lines,
        Map<String, @Nullable String> folders) {
    static final Conventions NONE = new Conventions(Map.of(), Map.of(), null, Map.of());

    /** @param header the name of each field; empty for one that is no column */
    record Lines(List<String> header, char separator, boolean spaced, boolean trailing, EscapedRecord.Style style) {}

    /** As a rejects file has them; null if the row needs none. */
    public @Nullable String writtenFor(boolean rowHasFields) {
        Conventions needed = rowHasFields ? new Conventions(decimalMarks, dateOrders, null, Map.of()) : this;
        return needed.equals(NONE) ? null : Json.write(needed);
    }

    Conventions within(Map<String, @Nullable String> partition) {
        return partition.isEmpty() ? this : new Conventions(decimalMarks, dateOrders, lines, partition);
    }
}

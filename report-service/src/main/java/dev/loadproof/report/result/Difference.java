package dev.loadproof.report.result;

import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One differing row. A changed row shows only the columns that changed; an added or removed one shows all of them.
 *
 * @param duplicate set when the row's key occurs more than once on a side
 */
public record Difference(
        String change,
        @Nullable String duplicate,
        Map<String, @Nullable String> key,
        @Nullable Map<String, @Nullable String> source,
        @Nullable Map<String, @Nullable String> target) {

    public static List<Difference> in(DifferencesFound chunk) {
        return chunk.getRows().stream()
                .map(row -> new Difference(
                        row.getChange(),
                        row.getDuplicate(),
                        byColumn(row.getKey()),
                        row.getSource() == null ? null : byColumn(row.getSource()),
                        row.getTarget() == null ? null : byColumn(row.getTarget())))
                .toList();
    }

    private static Map<String, @Nullable String> byColumn(List<Cell> cells) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        cells.forEach(cell -> values.put(cell.getColumn(), cell.getValue()));
        return values;
    }
}

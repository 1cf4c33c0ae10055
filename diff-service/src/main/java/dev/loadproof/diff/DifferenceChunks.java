package dev.loadproof.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.schemas.events.MismatchExplained;
import dev.loadproof.schemas.events.internal.Cell;
import dev.loadproof.schemas.events.internal.DifferencesFound;
import dev.loadproof.schemas.events.internal.RowDifference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Packs differing rows into records that Kafka will take. */
final class DifferenceChunks {
    private static final int BYTES_PER_CHUNK = 400_000;
    private static final int BYTES_PER_CELL = 8;

    private DifferenceChunks() {}

    static List<DifferencesFound> of(MismatchExplained outcome, List<RowDifference> rows) {
        List<DifferencesFound> chunks = new ArrayList<>();
        long room = 0;
        for (RowDifference row : rows) {
            long size = 50 + size(row.getKey()) + size(row.getSource()) + size(row.getTarget());
            if (size > room) {
                chunks.add(new DifferencesFound(
                        outcome.getComparisonId(), outcome.getReadAt(), chunks.size(), new ArrayList<>(), "{}"));
                room = BYTES_PER_CHUNK;
            }
            chunks.get(chunks.size() - 1).getRows().add(row);
            room -= size;
        }
        return chunks;
    }

    private static long size(@Nullable List<Cell> cells) {
        return cells == null
                ? 0
                : cells.stream()
                        .mapToLong(cell -> BYTES_PER_CELL + (cell.getColumn() + cell.getValue()).getBytes(UTF_8).length)
                        .sum();
    }
}

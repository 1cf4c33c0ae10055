package dev.loadproof.comparison.repair;

import dev.loadproof.warehouse.repair.RepairSql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers rows of text into batches that each fit in a statement, and hands over each as what stands after FROM. */
final class LiteralRows {
    private static final int MOST_ROWS = 5000;

    private final TargetTable target;
    private final List<String> names;
    private final Consumer<String> full;
    private final List<RepairSql.Row> rows = new ArrayList<>();
    private long length;

    LiteralRows(TargetTable target, List<String> names, Consumer<String> full) {
        this.target = target;
        this.names = names;
        this.full = full;
    }

    void add(List<@Nullable String> cells, String remark) {
        rows.add(new RepairSql.Row(cells, Script.oneLine(remark)));
        length += remark.length()
                + cells.stream()
                        .mapToLong(cell -> 6L + (cell == null ? 0 : cell.length()))
                        .sum();
        if (rows.size() == MOST_ROWS || length > target.warehouse().dialect().longestStatement()) {
            flush();
        }
    }

    void flush() {
        if (!rows.isEmpty()) {
            String from = target.sql.listed(rows, names);
            rows.clear();
            length = 0;
            full.accept(from);
        }
    }
}

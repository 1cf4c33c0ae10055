package dev.loadproof.comparison.cause;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.RowsInHand;
import dev.loadproof.comparison.Side;
import dev.loadproof.warehouse.Catalog;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How many of a side's rows meet each of some conditions, from one query or from the rows in hand. */
record Census(long rows, Map<RowCondition, Long> counts) {
    private static final int CONDITIONS_PER_STATEMENT = 400;

    static Census of(ReadTransactions reads, Side side, Collection<RowCondition> wanted) {
        List<RowCondition> conditions = wanted.stream().distinct().toList();
        Map<RowCondition, Long> counts = new HashMap<>();
        if (reads.inHand().isPresent()) {
            RowsInHand rows = reads.inHand().orElseThrow();
            conditions.forEach(condition -> counts.put(
                    condition,
                    rows.values(side.role(), condition.column())
                            .filter(value -> condition.holdsFor(value, side.role()))
                            .count()));
            return new Census(rows.count(side.role()), counts);
        }
        long rows = 0;
        for (List<RowCondition> some :
                conditions.isEmpty() ? List.of(conditions) : Catalog.inBatches(conditions, CONDITIONS_PER_STATEMENT)) {
            String select = some.stream()
                    .map(condition -> ", count(CASE WHEN " + condition.conditionOn(side) + " THEN 1 END)")
                    .collect(joining());
            rows = reads.of(side)
                    .one("SELECT " + side.dialect().values().rowCount() + select + " FROM " + side.rows(), row -> {
                        for (int i = 0; i < some.size(); i++) {
                            counts.put(some.get(i), row.getLong(i + 2));
                        }
                        return row.getLong(1);
                    });
        }
        return new Census(rows, counts);
    }

    long count(RowCondition condition) {
        return requireNonNull(counts.get(condition));
    }
}

package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.types.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * Narrows a table to the rows that can equal one of a load's, so that the others need not be hashed. A row that it
 * wrongly left out would count as missing, so it can cause no match.
 */
public final class NearLoadedRows {
    private static final int MOST_RANGES = 4;

    private NearLoadedRows() {}

    public static Side in(PreparedComparison comparison) {
        Side table = comparison.target();
        if (!comparison.inputs().readsStage()) {
            return table;
        }
        UnaryOperator<String> quote = table.dialect()::quote;
        String loaded = " FROM " + comparison.source().relation().from() + " s";
        List<ColumnPair> plain = comparison.columns().stream()
                .filter(NearLoadedRows::isComparedAsStored)
                .toList();
        List<String> primaryKey = table.relation().primaryKey();
        List<ColumnPair> key = plain.stream()
                .filter(pair -> primaryKey.contains(pair.target().name())
                        && !pair.target().nullable())
                .toList();
        if (!key.isEmpty() && key.size() == primaryKey.size()) {
            return table.where(key.stream()
                    .map(pair -> "s." + quote.apply(pair.name()) + " = t."
                            + quote.apply(pair.target().name()))
                    .collect(joining(" AND ", "EXISTS (SELECT 1" + loaded + " WHERE ", ")")));
        }
        // Loads tend to be close in time and in their ids, and engines skip partitions and blocks by such ranges.
        return plain.stream()
                .filter(pair -> pair.target().type().kind().hasDate()
                        || pair.target().type().kind().isExactNumber())
                .sorted(Comparator.comparing(
                        pair -> !pair.target().type().kind().hasDate()))
                .limit(MOST_RANGES)
                .map(pair -> "(%1$s BETWEEN (SELECT min(%2$s)%3$s) AND (SELECT max(%2$s)%3$s) OR %1$s IS NULL)"
                        .formatted("t." + quote.apply(pair.target().name()), "s." + quote.apply(pair.name()), loaded))
                .reduce((one, other) -> one + " AND " + other)
                .map(table::where)
                .orElse(table);
    }

    /** Whether the engine's own {@code =} holds for all values that the comparison takes for equal. */
    private static boolean isComparedAsStored(ColumnPair pair) {
        ColumnType staged = pair.source().type();
        ColumnType stored = pair.target().type();
        return pair.normalize() == null
                && switch (stored.kind()) {
                    case INTEGER, DECIMAL -> staged.kind().isExactNumber() && staged.scale() == stored.scale();
                    case TEXT, UUID, DATE -> staged.kind() == stored.kind();
                    case TIMESTAMP, ZONED_TIMESTAMP -> staged.equals(stored);
                    default -> false;
                };
    }
}

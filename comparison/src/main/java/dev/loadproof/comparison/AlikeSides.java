package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Sides that one expression can read together, since their compared columns have the same names and types. Most engines
 * gain nothing by that, and then each side stands alone.
 *
 * @param slots the sides' numbers: a comparison's source has twice its place in the list, and its target one more
 * @param side any of them, whose SQL for a value fits all
 * @param slot SQL for the number of a row's side
 * @param rows what stands after FROM
 */
public record AlikeSides(List<Integer> slots, PreparedComparison comparison, Side side, String slot, String rows) {
    private static final String SLOT = "lp_slot";

    /** Only the sides of those comparisons that pass the test may be put together. */
    public static List<AlikeSides> of(List<PreparedComparison> comparisons, Predicate<PreparedComparison> mayShare) {
        Map<List<?>, List<AlikeSides>> alike = new LinkedHashMap<>();
        int slot = 0;
        for (PreparedComparison comparison : comparisons) {
            for (Side side : comparison.sides()) {
                AlikeSides own = new AlikeSides(List.of(slot), comparison, side, String.valueOf(slot), side.rows());
                List<?> likeness = mayShare.test(comparison) && own.readsPlainColumns()
                        ? List.of(side.warehouse(), side.operands(comparison.hashed()))
                        : List.of(slot);
                alike.computeIfAbsent(likeness, first -> new ArrayList<>()).add(own);
                slot++;
            }
        }
        return alike.values().stream().flatMap(sides -> joined(sides).stream()).toList();
    }

    /** A rule's SQL may name other columns. */
    private boolean readsPlainColumns() {
        return side.relation().origin() == Relation.Origin.TABLE
                && !comparison.hashed().isEmpty()
                && comparison.hashed().stream()
                        .allMatch(pair -> pair.normalize() == null
                                && !pair.on(side.role()).name().equalsIgnoreCase(SLOT));
    }

    private static List<AlikeSides> joined(List<AlikeSides> sides) {
        AlikeSides first = sides.get(0);
        List<Column> columns = first.comparison.hashed().stream()
                .map(pair -> pair.on(first.side.role()))
                .toList();
        String names = columns.stream()
                .map(column -> ", " + first.side.dialect().quote(column.name()))
                .collect(joining());
        return first.side
                .hashes()
                .filter(any -> sides.size() > 1)
                .flatMap(sql -> sql.stacked(
                        sides.stream()
                                .map(one -> "SELECT " + one.slot + " AS " + SLOT + names + " FROM " + one.rows)
                                .toList(),
                        columns,
                        first.side.dialect()))
                .map(rows -> List.of(new AlikeSides(
                        sides.stream().map(one -> one.slots.get(0)).toList(),
                        first.comparison,
                        first.side,
                        SLOT,
                        rows + " t")))
                .orElse(sides);
    }
}

package dev.loadproof.comparison;

import dev.loadproof.model.Role;
import dev.loadproof.warehouse.PackedRow;
import dev.loadproof.warehouse.types.Domain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every row of both sides of a small comparison, as canonical text. It answers what would otherwise take a query each. */
public final class RowsInHand {
    /** Thrown at a question that only the warehouse can answer. The comparison is then diffed there, from the start. */
    public static final class NeedsWarehouse extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public NeedsWarehouse() {
            super(null, null, false, false);
        }
    }

    private final List<ColumnPair> columns;
    private final Map<List<@Nullable String>, long[]> copies = new HashMap<>();
    private final List<List<List<@Nullable String>>> sides = List.of(new ArrayList<>(), new ArrayList<>());

    /** Takes each side's {@link PackedRow}s, of the comparison's hashed columns. */
    public RowsInHand(PreparedComparison comparison, List<List<String>> packedSides) {

        columns = comparison.hashed();
        List<Domain> domains = columns.stream().map(ColumnPair::domain).toList();
        // Most rows are on both sides, and need unpacking only once.
        Map<String, List<@Nullable String>> unpacked = new HashMap<>();
        for (Role role : Role.values()) {
            for (String packed : packedSides.get(role.index())) {
                List<@Nullable String> row = unpacked.computeIfAbsent(
                        packed, first -> PackedRow.unpack(packed, domains).orElseThrow(NeedsWarehouse::new));
                copies.computeIfAbsent(row, first -> new long[2])[role.index()]++;
                sides.get(role.index()).add(row);
            }
        }
    }

    public long count(Role role) {
        return sides.get(role.index()).size();
    }

    /** How often each side has each row. */
    public Map<List<@Nullable String>, long[]> copies() {
        return copies;
    }

    /** One value for each of the side's rows. */
    public Stream<@Nullable String> values(Role role, ColumnPair column) {
        int position = columns.indexOf(column);
        return sides.get(role.index()).stream().<@Nullable String>map(row -> row.get(position));
    }

    /** Whether the side has rows, and no two of them agree in all these columns. */
    public boolean isUnique(Role role, List<ColumnPair> key) {
        int[] positions = key.stream().mapToInt(columns::indexOf).toArray();
        Set<List<@Nullable String>> seen = new HashSet<>();
        for (List<@Nullable String> row : sides.get(role.index())) {
            @Nullable String[] values = new String[positions.length];
            Arrays.setAll(values, i -> row.get(positions[i]));
            if (!seen.add(Arrays.asList(values))) {
                return false;
            }
        }
        return !seen.isEmpty();
    }
}

package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Tries on the data the keys that another tool claims for a table. */
public final class ClaimedKeys {
    private ClaimedKeys() {}

    /**
     * The spec with the first key that is distinct on one side, since the other may be the one with duplicates, and a
     * warning for each that is not. If none passes, a key is looked for as usual.
     */
    public static ComparisonSpec withFirstThatHolds(
            ComparisonSpec spec, List<List<String>> keys, Warehouses warehouses) {
        if (keys.isEmpty() || spec.options().get(TableOption.KEY).isPresent()) {
            return spec;
        }
        List<String> warnings = new ArrayList<>(spec.warnings());
        try (PreparedComparison comparison = PreparedComparison.prepare(spec, warehouses)) {
            for (List<String> key : keys) {
                List<ColumnPair> columns = key.stream()
                        .flatMap(name -> comparison.pairing().find(name).stream())
                        .toList();
                boolean isCompared = columns.size() == key.size();
                if (isCompared && comparison.sides().stream().anyMatch(side -> isDistinct(columns, side))) {
                    return spec.with(spec.options().then(TableOptions.of(Map.of("key", key))), warnings);
                }
                warnings.add("The declared key (" + String.join(", ", key) + ") was not used: "
                        + (isCompared
                                ? "it is not unique on either side."
                                : "it is not among the columns that are compared."));
            }
        }
        return spec.with(spec.options(), warnings);
    }

    private static boolean isDistinct(List<ColumnPair> key, Side side) {
        try (Session session = side.warehouse().read()) {
            return session.count("(SELECT 1 AS one FROM %s GROUP BY %s HAVING %s > 1) lp_repeats"
                            .formatted(
                                    side.rows(),
                                    key.stream().map(side::toTextSql).collect(joining(", ")),
                                    side.dialect().values().rowCount()))
                    == 0;
        }
    }
}

package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.TableOption;
import java.util.ArrayList;
import java.util.List;

/** The option strict-key: a key that is NULL or repeated is an error, even where both sides agree on it. */
public final class KeyAudit {
    private KeyAudit() {}

    public static void check(PreparedComparison comparison, ReadTransactions reads) {
        if (!comparison.option(TableOption.STRICT_KEY)) {
            return;
        }
        Key key = comparison
                .givenKey()
                .filter(given -> !given.columns().isEmpty())
                .orElseThrow(() -> LoadproofException.invalid("strict-key needs a key, and "
                        + comparison.spec().target() + " has no primary key. Name one with key."));
        reads.onEach(comparison.sides(), side -> {
            List<String> values = key.columns().stream().map(side::toTextSql).toList();
            String sql =
                    "SELECT sum(CASE WHEN lp_null = 1 THEN lp_rows ELSE 0 END), sum(1 - lp_null) FROM (SELECT %4$s AS lp_rows, %1$s AS lp_null FROM %2$s GROUP BY %3$s HAVING %4$s > 1 OR %1$s = 1) lp_keys"
                            .formatted(
                                    values.stream()
                                            .collect(joining(
                                                    " IS NULL OR ", "max(CASE WHEN ", " IS NULL THEN 1 ELSE 0 END)")),
                                    side.rows(),
                                    String.join(", ", values),
                                    side.dialect().values().rowCount());
            reads.of(side).forEach(sql, row -> {
                List<String> faults = new ArrayList<>();
                if (row.getLong(1) > 0) {
                    faults.add("is NULL in " + row.getLong(1) + " of its rows");
                }
                if (row.getLong(2) > 0) {
                    faults.add("has duplicates for " + row.getLong(2) + " of its values");
                }
                if (!faults.isEmpty()) {
                    throw LoadproofException.invalid("The key (" + String.join(", ", key.names()) + ") of "
                            + comparison.spec().side(side.role()) + " " + String.join(" and ", faults)
                            + ". Choose another key, or drop strict-key to have such rows counted.");
                }
            });
        });
    }
}

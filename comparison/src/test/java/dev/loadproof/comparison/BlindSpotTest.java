package dev.loadproof.comparison;

import static dev.loadproof.comparison.AwkwardValues.VALUES;
import static dev.loadproof.comparison.AwkwardValues.literal;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption.Strategy;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlindSpotTest {
    /** Each pair of a type's values, in a table of one row: a blind spot has nothing to hide behind. */
    @Test
    void noHashIsBlindToOneValue(@TempDir Path folder) {
        for (TestDatabase engine : List.of(TestDatabase.DUCKDB, TestDatabase.POSTGRES)) {
            String url = engine.newDatabase(folder);
            List<String> types = new ArrayList<>(VALUES.keySet());

            for (String type : types) {
                List<String> values = new ArrayList<>(VALUES.get(type));
                values.add(null);
                String rows = values.stream()
                        .flatMap(one -> values.stream()
                                .map(other ->
                                        "(" + literal(one, type, engine) + ", " + literal(other, type, engine) + ")"))
                        .collect(joining(", "));
                engine.execute(
                        url,
                        "CREATE TABLE t" + types.indexOf(type) + " (x " + type + ", y " + type + ")",
                        "INSERT INTO t" + types.indexOf(type) + " VALUES " + rows);
            }
            try (Warehouses warehouses = Warehouses.forLoading(List.of(new Database("wh", url, null, null)))) {
                for (int i = 0; i < types.size(); i++) {
                    TableReference table = warehouses
                            .get("wh")
                            .list(null)
                            .require(TableReference.parse("wh:t" + i))
                            .table();
                    try (PreparedComparison comparison = PreparedComparison.prepare(
                                    ComparisonSpec.of(table, table, TableOptions.NONE), warehouses);
                            Session session = warehouses.get("wh").read()) {
                        SharedHash shared = comparison
                                .source()
                                .hashes()
                                .orElseThrow()
                                .shared()
                                .orElseThrow();
                        for (Hashing hashing : List.of(
                                new Hashing(Strategy.NATIVE, List.of()),
                                new Hashing(Strategy.PORTABLE, List.of()),
                                new Hashing(Strategy.PORTABLE, List.of(shared, shared)))) {
                            long count = VALUES.get(types.get(i)).size() + 1L;
                            assertThat(session.count("(SELECT DISTINCT "
                                            + hashing.hash(comparison.source(), comparison.columns())
                                            + " FROM " + comparison.source().rows() + ") h"))
                                    .as("%s %s %s", engine.name(), hashing, types.get(i))
                                    .isEqualTo(count * count);
                        }
                    }
                }
            }
        }
    }
}

package dev.loadproof.comparison;

import static dev.loadproof.comparison.Compared.counts;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Database;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.testkit.Databases;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL against DuckDB, which borrows its hash functions. */
class SharedHashTest {
    private String postgres;
    private String duck;
    private Rig rig;

    @BeforeEach
    void databases(@TempDir Path folder) {
        postgres = TestDatabase.POSTGRES.newDatabase(folder);
        duck = TestDatabase.DUCKDB.newDatabase(folder);
        rig = new Rig(Map.of("pg", postgres, "duck", duck));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamp | TIMESTAMP_NS | 2025-03-09 02:30:00.000001 | 2025-03-09 02:30:00.000001001
            timestamp(0) | TIMESTAMP_S | 2025-03-09 02:30:00 | 2025-03-09 02:30:01
            timestamp(3) | TIMESTAMP_MS | 1969-12-31 23:59:59.999 | 1969-12-31 23:59:59.998
            timestamp | TIMESTAMP | 2099-12-31 23:59:59.999999 | 2099-12-31 23:59:59.999998
            timestamp | TIMESTAMP | 1900-01-01 00:00:00.000001 | 1900-01-01 00:00:00.000002
            timestamp | TIMESTAMP | 9999-12-31 23:59:59.999999 | 9999-12-31 23:59:59.999998
            timestamptz | TIMESTAMPTZ | 1970-01-01 00:00:00+00 | 1970-01-01 00:00:00+01
            date | TIMESTAMP | 2025-03-09 | 2025-03-09 00:00:00.000001
            text COLLATE "POSIX" | VARCHAR COLLATE NOCASE | Straße 😀 of more than a block | straße 😀 of more than a block
            smallint | BIGINT | 1 | 4294967296
            bigint | HUGEINT | 1 | 18446744073709551617
            numeric(5,2) | DECIMAL(38,2) | -0.05 | 0.05
            numeric(2,2) | DECIMAL(2,2) | 0.50 | 0.05
            numeric(9,0) | DECIMAL(9,0) | 100 | 10
            money | DECIMAL(19,2) | -1234.50 | -1234.05
            numeric | DECIMAL(9,3) | 1.5 | 1.501
            double precision | DOUBLE | -0.0 | 5e-324
            double precision | DOUBLE | -NaN | Infinity
            """)
    void equalValuesHashAlikeAndTheirNeighboursDoNot(String pgType, String duckType, String value, String neighbour) {
        String table = "CREATE TABLE %1$s (v %2$s); INSERT INTO %1$s VALUES ('%3$s'), (NULL)";
        Databases.execute(postgres, table.formatted("a", pgType, value));
        Databases.execute(duck, table.formatted("a", duckType, value), table.formatted("b", duckType, neighbour));
        assertHashesSettle();
    }

    @Test
    void aThousandColumns() {
        String table = IntStream.range(0, 999)
                .mapToObj(i -> (i % 2 == 0 ? "CAST(" + i + " AS smallint)" : "CAST('x' AS text)") + " AS c" + i)
                .collect(joining(", ", "CREATE TABLE %s AS SELECT ", ", %d AS v"));
        Databases.execute(postgres, table.formatted("a", 1));
        Databases.execute(duck, table.formatted("a", 1), table.formatted("b", 2));
        assertHashesSettle();
    }

    @Test
    void oneDuckDbFileUnderTwoNames() {
        Databases.execute(duck, "CREATE TABLE a AS SELECT 1 AS v");
        List<Database> names = List.of(new Database("one", duck, null, null), new Database("two", duck, null, null));
        try (Warehouses warehouses = Warehouses.forLoading(names)) {
            for (String name : List.of("one", "two")) {
                TableReference table = warehouses
                        .get(name)
                        .list(null)
                        .require(TableReference.parse(name + ":a"))
                        .table();
                try (PreparedComparison comparison =
                        PreparedComparison.prepare(ComparisonSpec.of(table, table, TableOptions.NONE), warehouses)) {
                    String hash = comparison
                            .source()
                            .hashes()
                            .orElseThrow()
                            .shared()
                            .orElseThrow()
                            .of(comparison.source().operands(comparison.columns()));
                    try (Session session = warehouses.get(name).read()) {
                        assertThat(session.count("(SELECT 1 FROM "
                                        + comparison.source().rows() + " WHERE " + hash + " IS NOT NULL) h"))
                                .isOne();
                    }
                }
            }
        }
    }

    private void assertHashesSettle() {
        Compared equal = rig.compare("pg:a", "duck:a", "");
        assertThat(counts(equal)).startsWith("MATCH");
        assertThat(equal.neededTheDiff()).isFalse();
        assertThat(counts(rig.compare("pg:a", "duck:b", "{key: []}"))).isEqualTo("MISMATCH ok0 ~0 +1 -1");
    }
}

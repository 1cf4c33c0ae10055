package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouses;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.NeutralTypes;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that DuckDB's own hash, equality or printing cannot tell apart. */
class DuckDbValuesTest {
    private static Warehouses warehouses;

    @BeforeAll
    static void open() {
        warehouses = Warehouses.forReading(List.of());
    }

    @AfterAll
    static void close() {
        warehouses.close();
    }

    /** How many rows, distinct hashes and distinct spellings the query's column v has. */
    private static List<Long> distinct(String rows) {
        try (Session session = warehouses.scratch().read()) {
            ColumnType type =
                    NeutralTypes.parse(session.one("SELECT typeof(v) FROM (" + rows + ")", row -> row.getString(1)));
            Operand operand = new Operand("v", type, type, Domain.of(type, type));
            ValueSql values = session.dialect().values();
            return session.one(
                    "SELECT count(*), count(DISTINCT %s), count(DISTINCT [%s]) FROM (%s)"
                            .formatted(
                                    values.hashes().orElseThrow().nativeHash(List.of(operand)),
                                    values.toTextSql(operand),
                                    rows),
                    row -> List.of(row.getLong(1), row.getLong(2), row.getLong(3)));
        }
    }

    private static String rowsOf(String type, String values) {
        return Stream.of(values.split("; ", -1))
                .map(value -> "SELECT CAST(" + value + " AS " + type + ") AS v")
                .collect(joining(" UNION ALL "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            HUGEINT        | 0; -1; 1; 18446744073709551616; NULL
            DECIMAL(38,0)  | 0; -1; 10; 100; NULL
            DECIMAL(2,2)   | 0; 0.5; -0.5; 0.05
            DECIMAL(30,2)  | 0; 10; 100; 1; 0.1
            UUID           | '00000000-0000-0001-0000-000000000002'; '00000000-0000-0002-0000-000000000001'
            INTEGER[]      | []; [NULL]; NULL; [0]; [0, 0]
            INTEGER[][]    | [[1], [2]]; [[1, 2]]; [[], [1, 2]]
            INTERVAL       | '1 month'; '30 days'; '-1 month'; '0 seconds'; '0.000001 seconds'
            VARCHAR        | ''; NULL; ' '; chr(0); 'a'; 'A'; concat('a', chr(0))
            BLOB           | ''; '\\x00'; '\\x00\\x00'; NULL
            DOUBLE         | 0; 'NaN'; NULL; 'inf'; '-inf'; 5e-324; 0.3; 0.30000000000000004
            DATE           | '0044-03-15'; '0044-03-15 (BC)'; 'infinity'; '-infinity'
            TIMESTAMP_NS   | '2026-01-01 00:00:00.000000001'; '2026-01-01 00:00:00.000000002'
            JSON[]         | ['1.00000000000000000001']; ['1.00000000000000000002']
            STRUCT(a TEXT, b TEXT) | ROW('ab', 'c'); ROW('a', 'bc'); ROW(NULL, NULL); NULL""")
    void tellsApart(String type, String values) {
        long count = values.split("; ", -1).length;
        assertThat(distinct(rowsOf(type, values))).containsExactly(count, count, count);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DOUBLE      | '0'; '-0'
            DOUBLE      | 'NaN'; '-NaN'
            FLOAT       | '0'; '-0'
            INTERVAL    | '1 day'; '24 hours'
            TIMETZ      | '12:00:00+02'; '10:00:00+00'""")
    void takesForEqual(String type, String values) {
        assertThat(distinct(rowsOf(type, values))).containsExactly(2L, 1L, 1L);
    }

    @Test
    void tellsApartTextsThatDifferAtTheEndsOfTwoBlocks() {
        for (int first = 0; first < 8; first++) {
            String rows =
                    "SELECT repeat('x', %d) || chr(CAST(a AS INTEGER)) || 'xxxxxxx' || chr(CAST(b AS INTEGER)) || repeat('x', 12) AS v FROM range(48, 123) one(a), range(48, 123) other(b)";
            assertThat(distinct(rows.formatted(first))).containsExactly(5625L, 5625L, 5625L);
        }
    }

    @Test
    void spellsEveryPowerOfTwoDifferently() {
        assertThat(distinct("SELECT pow(CAST(2 AS DOUBLE), n) AS v FROM range(-1074, 1024) exponents(n)"))
                .containsExactly(2098L, 2098L, 2098L);
    }
}

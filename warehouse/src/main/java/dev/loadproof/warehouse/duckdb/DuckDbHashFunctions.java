package dev.loadproof.warehouse.duckdb;

import static org.duckdb.DuckDBColumnType.BIGINT;
import static org.duckdb.DuckDBColumnType.DOUBLE;
import static org.duckdb.DuckDBColumnType.INTEGER;
import static org.duckdb.DuckDBColumnType.VARCHAR;

import dev.loadproof.warehouse.Lookup3;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.types.Operand;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** {@link Lookup3} as functions of an open DuckDB. They live in this process, and nothing is written to the database. */
final class DuckDbHashFunctions implements SharedHash.Functions {
    @FunctionalInterface
    private interface Hasher {
        long hash(Lookup3 state, DuckDBReadableVector values, long row, long seed);
    }

    /** Java optimizes a method once it has been called often, which one call for each 2,048 rows would put off. */
    private static final int ROWS_PER_CALL = 32;

    private static final String OF_INT = "loadproof_hash_int";
    private static final String OF_DOUBLE = "loadproof_hash_double";
    private static final String OF_TEXT = "loadproof_hash_text";

    DuckDbHashFunctions(Connection connection) throws SQLException {
        register(connection, OF_INT, INTEGER, (state, in, row, seed) -> state.ofInt(in.getInt(row), seed));
        register(connection, OF_DOUBLE, DOUBLE, (state, in, row, seed) -> state.ofDouble(in.getDouble(row), seed));
        register(connection, OF_TEXT, VARCHAR, (state, in, row, seed) -> state.ofText(in.getString(row), seed));
    }

    private static void register(Connection connection, String name, DuckDBColumnType type, Hasher hasher)
            throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameters(type, BIGINT)
                    .withReturnType(BIGINT)
                    .withVectorizedFunction((arguments, hashes) -> {
                        for (long first = 0; first < arguments.rowCount(); first += ROWS_PER_CALL) {
                            hashSome(hasher, arguments, first, hashes);
                        }
                    })
                    .register(connection);
        }
    }

    private static void hashSome(
            Hasher hasher, DuckDBDataChunkReader arguments, long first, DuckDBWritableVector hashes) {
        Lookup3 state = new Lookup3();
        DuckDBReadableVector values = arguments.vector(0);
        DuckDBReadableVector seeds = arguments.vector(1);
        long end = Math.min(first + ROWS_PER_CALL, arguments.rowCount());
        for (long row = first; row < end; row++) {
            if (values.isNull(row) || seeds.isNull(row)) {
                hashes.setNull(row);
            } else {
                hashes.setLong(row, hasher.hash(state, values, row, seeds.getLong(row)));
            }
        }
    }

    @Override
    public String ofInt(String value, String seed) {
        return OF_INT + "(" + value + ", " + seed + ")";
    }

    @Override
    public String ofDouble(String value, long seed) {
        return OF_DOUBLE + "(" + value + ", " + seed + ")";
    }

    @Override
    public String ofText(String value, String seed) {
        return OF_TEXT + "(" + value + ", " + seed + ")";
    }

    @Override
    public String xor(String one, String other) {
        return "xor(" + one + ", " + other + ")";
    }

    @Override
    public String joined(List<String> texts) {
        return "concat(" + String.join(", ", texts) + ")";
    }

    @Override
    public String asBigint(Operand operand) {
        return "CAST(" + operand.sql() + " AS BIGINT)";
    }

    @Override
    public String seconds(String timestamp) {
        return "CAST(epoch_us(" + timestamp + ") AS DOUBLE) / 1e6";
    }

    @Override
    public String digits(Operand operand) {
        return "CAST(" + operand.sql() + " AS VARCHAR)";
    }
}

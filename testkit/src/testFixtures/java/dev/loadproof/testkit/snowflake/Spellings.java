package dev.loadproof.testkit.snowflake;

import static org.duckdb.DuckDBColumnType.VARCHAR;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import tools.jackson.databind.json.JsonMapper;

/** Functions of a value's DuckDB type and text. As macros they would take most of a test's time, just to be bound. */
final class Spellings {
    private Spellings() {}

    static void register(Connection duckDb) throws SQLException {
        register(duckDb, "spelled_for_hash", Spellings::forHash);
        register(duckDb, "spelled_as_varchar", Spellings::asVarchar);
    }

    /** Equal numbers hash alike at any scale, and nothing else does across types. */
    private static String forHash(String type, String text) {
        return type.startsWith("DECIMAL") || type.endsWith("INT") || type.endsWith("INTEGER")
                ? "N" + new BigDecimal(text).stripTrailingZeros() + ";"
                : type + text.length() + ":" + text;
    }

    /** A float prints ten digits and bytes print in hex, as they do on Snowflake. */
    private static String asVarchar(String type, String text) {
        if (type.equals("DOUBLE") && Character.isDigit(text.charAt(text.length() - 1))) {
            BigDecimal rounded = new BigDecimal(text).round(new MathContext(10)).stripTrailingZeros();
            return Math.abs(rounded.precision() - rounded.scale()) <= 10
                    ? rounded.toPlainString()
                    : rounded.toString().replace('E', 'e');
        } else if (type.startsWith("DECIMAL")) {
            return new BigDecimal(text).toPlainString();
        } else if (type.equals("BLOB")) {
            return Pattern.compile("(?s)\\\\x(..)|.")
                    .matcher(text)
                    .replaceAll(part -> part.group(1) != null
                            ? part.group(1)
                            : "%02X".formatted((int) part.group().charAt(0)));
        }
        return type.equals("JSON") && text.startsWith("\"")
                ? JsonMapper.shared().readTree(text).asString()
                : text;
    }

    private static void register(Connection duckDb, String name, BinaryOperator<String> spelling) throws SQLException {
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
            function.withName(name)
                    .withParameters(VARCHAR, VARCHAR)
                    .withReturnType(VARCHAR)
                    .withVectorizedFunction((arguments, results) -> {
                        DuckDBReadableVector types = arguments.vector(0);
                        DuckDBReadableVector texts = arguments.vector(1);
                        for (long row = 0; row < arguments.rowCount(); row++) {
                            if (texts.isNull(row)) {
                                results.setNull(row);
                            } else {
                                results.setString(row, spelling.apply(types.getString(row), texts.getString(row)));
                            }
                        }
                    })
                    .register(duckDb);
        }
    }
}

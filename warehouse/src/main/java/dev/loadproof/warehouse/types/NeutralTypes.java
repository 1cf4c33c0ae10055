package dev.loadproof.warehouse.types;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The type names in which files and declarations are described. They are DuckDB's, which reads the files. */
public final class NeutralTypes {
    public static final ColumnType TEXT = ColumnType.of(Kind.TEXT, "VARCHAR");

    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
    private static final Pattern NESTED = Pattern.compile("(?s)(STRUCT|MAP|UNION|TUPLE)\\(.*|.*]");

    private NeutralTypes() {}

    public static ColumnType parse(String name) {
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return ColumnType.sized(
                    Kind.DECIMAL, name, Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        if (NESTED.matcher(name).matches()) {
            return ColumnType.of(Kind.NESTED, name);
        }
        return switch (name) {
            case "TINYINT", "UTINYINT" -> integer(name, 8);
            case "SMALLINT", "USMALLINT" -> integer(name, 16);
            case "INTEGER", "UINTEGER" -> integer(name, 32);
            case "BIGINT", "UBIGINT" -> integer(name, 64);
            case "HUGEINT", "UHUGEINT" -> integer(name, 128);
            case "BIGNUM" -> integer(name, ColumnType.UNBOUNDED);
            case "FLOAT" -> ColumnType.sized(Kind.FLOAT, name, 32, 0);
            case "DOUBLE" -> ColumnType.sized(Kind.FLOAT, name, 64, 0);
            case "BOOLEAN", "UUID", "DATE", "INTERVAL", "JSON" -> ColumnType.of(Kind.valueOf(name), name);
            case "VARCHAR" -> TEXT;
            case "TIMESTAMP_S" -> ColumnType.temporal(Kind.TIMESTAMP, name, 0);
            case "TIMESTAMP_MS" -> ColumnType.temporal(Kind.TIMESTAMP, name, 3);
            case "TIMESTAMP" -> ColumnType.temporal(Kind.TIMESTAMP, name, 6);
            case "TIMESTAMP_NS" -> ColumnType.temporal(Kind.TIMESTAMP, name, 9);
            case "TIMESTAMP WITH TIME ZONE" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, 6);
            case "TIMESTAMPTZ_NS" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, 9);
            case "TIME" -> ColumnType.temporal(Kind.TIME, name, 6);
            case "TIME_NS" -> ColumnType.temporal(Kind.TIME, name, 9);
            case "TIME WITH TIME ZONE" -> ColumnType.temporal(Kind.ZONED_TIME, name, 6);

            case "BLOB" -> ColumnType.of(Kind.BINARY, name);

            case "VARIANT" -> ColumnType.of(Kind.NESTED, name);
            default -> ColumnType.of(name.startsWith("ENUM(") ? Kind.TEXT : Kind.OTHER, name);
        };
    }

    private static ColumnType integer(String name, int bits) {
        return ColumnType.integer(name, bits, name.startsWith("U"));
    }
}

package dev.loadproof.warehouse.jdbc;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.sql.Types;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A driver's description of a column, in common terms. */
final class JdbcTypes {
    /** Drivers give text without a limit the length of their largest object. */
    private static final int LONGEST_LIMIT = 16_000;

    private static final int MYSQL_HOURS = 838;

    private JdbcTypes() {}

    static ColumnType of(Vendor vendor, int code, String typeName, int size, int scale) {
        String name = typeName.toUpperCase(Locale.ROOT);
        ColumnType own = switch (vendor) {
            case MARIADB, MYSQL -> ofMySql(name, size, scale);
            case SQLITE -> ofSqlite(name);
            case SQL_SERVER -> ofSqlServer(name, scale);
            case ORACLE -> ofOracle(name, size, scale);
            case REDSHIFT -> ofRedshift(name);
            case TERADATA -> ofTeradata(name, size, scale);
            case OTHER -> null;
        };
        return own != null ? own : standard(code, name, size, scale);
    }

    private static @Nullable ColumnType ofMySql(String name, int size, int scale) {
        boolean unsigned = name.contains("UNSIGNED");
        return switch (name.replaceFirst(" .*", "")) {
            case "TINYINT", "BOOLEAN" -> ColumnType.integer(name, 8, unsigned);
            case "SMALLINT", "YEAR" -> ColumnType.integer(name, 16, unsigned);
            case "MEDIUMINT" -> ColumnType.integer(name, 24, unsigned);
            case "INT", "INTEGER" -> ColumnType.integer(name, 32, unsigned);
            case "BIGINT" -> ColumnType.integer(name, 64, unsigned);
            case "BIT" -> size == 1 ? ColumnType.of(Kind.BOOLEAN, name) : ColumnType.integer(name, size, true);
            case "FLOAT" -> floating(name, 32);
            case "ENUM", "SET" -> ColumnType.of(Kind.TEXT, name);
            // MySQL's driver gives times no scale, but their size counts the point and the digits after it.
            case "TIMESTAMP" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, Math.max(scale, size - 20));
            case "DATETIME" -> ColumnType.temporal(Kind.TIMESTAMP, name, Math.max(scale, size - 20));
            case "TIME" -> ColumnType.sized(Kind.TIME, name, MYSQL_HOURS, Math.max(scale, size - 11));

            default -> null;
        };
    }
    /** By the rules of type affinity. Whatever a column declares, each value has a type of its own. */
    private static ColumnType ofSqlite(String name) {
        if (name.contains("INT")) {
            return ColumnType.integer(name, 64, false);
        } else if (name.matches(".*(REAL|FLOA|DOUB).*")) {
            return floating(name, 64);
        } else if (name.matches("DATETIME|TIMESTAMP.*")) {
            return ColumnType.temporal(Kind.TIMESTAMP, name, 9);
        }
        return ColumnType.of(
                switch (name) {
                    case "NUMERIC", "DECIMAL" -> Kind.DECIMAL;
                    case "BOOLEAN", "BOOL" -> Kind.BOOLEAN;
                    case "DATE" -> Kind.DATE;
                    case "TIME" -> Kind.TIME;
                    case "BLOB" -> Kind.BINARY;
                    case "JSON" -> Kind.JSON;
                    default -> Kind.TEXT;
                },
                name);
    }

    private static @Nullable ColumnType ofSqlServer(String name, int scale) {
        return switch (name) {
            case "TINYINT" -> ColumnType.integer(name, 8, true);
            case "UNIQUEIDENTIFIER" -> ColumnType.of(Kind.UUID, name);
            case "DATETIMEOFFSET" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, scale);
            case "XML" -> ColumnType.of(Kind.TEXT, name);
            default -> null;
        };
    }
    /** A NUMBER without a precision, and a FLOAT, are decimals with any scale. */
    private static @Nullable ColumnType ofOracle(String name, int size, int scale) {
        return switch (name.replaceAll("\\(\\d+\\)", "")) {
            case "NUMBER", "FLOAT" ->
                size == 0 || scale == -127 ? ColumnType.of(Kind.DECIMAL, name) : decimal(name, size, scale);
            case "BINARY_FLOAT" -> floating(name, 32);
            case "BINARY_DOUBLE" -> floating(name, 64);
            case "DATE" -> ColumnType.temporal(Kind.TIMESTAMP, name, 0);
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
                ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, scale);
            default -> null;
        };
    }

    private static @Nullable ColumnType ofRedshift(String name) {
        return switch (name) {
            case "TIMESTAMPTZ" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, 6);
            case "TIMETZ" -> ColumnType.temporal(Kind.ZONED_TIME, name, 6);
            case "SUPER" -> ColumnType.of(Kind.JSON, name);
            case "VARBYTE" -> ColumnType.of(Kind.BINARY, name);
            default -> null;
        };
    }

    private static @Nullable ColumnType ofTeradata(String name, int size, int scale) {
        return switch (name) {
            case "NUMBER" -> size <= 0 || size > 38 ? ColumnType.of(Kind.DECIMAL, name) : decimal(name, size, scale);
            case "REAL", "FLOAT" -> floating(name, 64);
            case "TIMESTAMP WITH TIME ZONE" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, scale);
            case "TIME WITH TIME ZONE" -> ColumnType.temporal(Kind.ZONED_TIME, name, scale);
            default -> null;
        };
    }

    private static ColumnType standard(int code, String name, int size, int scale) {
        if (name.equals("JSON") || name.equals("UUID")) {
            return ColumnType.of(Kind.valueOf(name), name);
        }
        return switch (code) {
            case Types.TINYINT -> ColumnType.integer(name, 8, false);
            case Types.SMALLINT -> ColumnType.integer(name, 16, false);
            case Types.INTEGER -> ColumnType.integer(name, 32, false);
            case Types.BIGINT -> ColumnType.integer(name, 64, false);
            case Types.DECIMAL, Types.NUMERIC ->
                size <= 0 ? ColumnType.of(Kind.DECIMAL, name) : decimal(name, size, scale);
            case Types.REAL -> floating(name, 32);
            case Types.FLOAT, Types.DOUBLE -> floating(name, 64);
            case Types.BIT, Types.BOOLEAN -> ColumnType.of(Kind.BOOLEAN, name);
            case Types.CHAR, Types.NCHAR -> limited(Kind.PADDED_TEXT, name, size);
            case Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
                limited(Kind.TEXT, name, size);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> limited(Kind.BINARY, name, size);
            case Types.DATE -> ColumnType.of(Kind.DATE, name);
            case Types.TIME -> ColumnType.temporal(Kind.TIME, name, scale);
            case Types.TIME_WITH_TIMEZONE -> ColumnType.temporal(Kind.ZONED_TIME, name, scale);
            case Types.TIMESTAMP -> ColumnType.temporal(Kind.TIMESTAMP, name, scale);
            case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, scale);
            default -> ColumnType.of(Kind.OTHER, name);
        };
    }

    private static ColumnType floating(String name, int bits) {
        return ColumnType.sized(Kind.FLOAT, name, bits, 0);
    }

    private static ColumnType decimal(String name, int size, int scale) {
        return ColumnType.sized(
                Kind.DECIMAL, name + "(" + size + "," + scale + ")", size - Math.min(scale, 0), Math.max(scale, 0));
    }

    private static ColumnType limited(Kind kind, String name, int size) {
        return size <= 0 || size > LONGEST_LIMIT
                ? ColumnType.of(kind, name)
                : ColumnType.sized(kind, name + "(" + size + ")", size, 0);
    }
}

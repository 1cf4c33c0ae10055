package dev.loadproof.warehouse.postgres;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's types, as format_type prints them, in common terms. */
final class PostgresTypes {
    private static final Pattern MODIFIER = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");

    private PostgresTypes() {}

    static ColumnType parse(String name) {
        if (name.endsWith("]")) {
            return ColumnType.of(Kind.NESTED, name);
        }
        Matcher modifier = MODIFIER.matcher(name);
        boolean isModified = modifier.find();
        int size = isModified ? Integer.parseInt(modifier.group(1)) : ColumnType.UNBOUNDED;
        int scale = isModified && modifier.group(2) != null ? Integer.parseInt(modifier.group(2)) : 0;
        int fraction = isModified ? size : 6;
        String base = modifier.replaceFirst("").replaceFirst("^interval .*", "interval");
        return switch (base) {
            case "smallint" -> ColumnType.integer(name, 16, false);
            case "integer" -> ColumnType.integer(name, 32, false);
            case "bigint" -> ColumnType.integer(name, 64, false);
            case "oid" -> ColumnType.integer(name, 32, true);
            case "numeric" -> ColumnType.sized(Kind.DECIMAL, name, size - Math.min(scale, 0), Math.max(scale, 0));
            case "money" -> ColumnType.sized(Kind.DECIMAL, name, 19, 2);
            case "real" -> ColumnType.sized(Kind.FLOAT, name, 32, 0);
            case "double precision" -> ColumnType.sized(Kind.FLOAT, name, 64, 0);
            case "boolean" -> ColumnType.of(Kind.BOOLEAN, name);
            case "text", "character varying", "name", "\"char\"" -> ColumnType.sized(Kind.TEXT, name, size, 0);
            case "character", "bpchar" -> ColumnType.sized(Kind.PADDED_TEXT, name, size, 0);
            case "uuid" -> ColumnType.of(Kind.UUID, name);
            case "date" -> ColumnType.of(Kind.DATE, name);
            case "timestamp without time zone" -> ColumnType.temporal(Kind.TIMESTAMP, name, fraction);
            case "timestamp with time zone" -> ColumnType.temporal(Kind.ZONED_TIMESTAMP, name, fraction);
            case "time without time zone" -> ColumnType.temporal(Kind.TIME, name, fraction);
            case "time with time zone" -> ColumnType.temporal(Kind.ZONED_TIME, name, fraction);
            case "interval" -> ColumnType.of(Kind.INTERVAL, name);
            case "bytea" -> ColumnType.of(Kind.BINARY, name);
            case "json", "jsonb" -> ColumnType.of(Kind.JSON, name);
            default -> ColumnType.of(base.matches("(.*[.])?citext") ? Kind.TEXT : Kind.OTHER, name);
        };
    }

    /** The name does not tell an enum or a composite type, but pg_type.typtype does. */
    static ColumnType parse(String name, String typtype) {
        return switch (typtype) {
            case "e" -> ColumnType.of(Kind.TEXT, name);
            case "c", "p" -> ColumnType.of(name.equals("unknown") ? Kind.TEXT : Kind.NESTED, name);
            default -> parse(name);
        };
    }
}

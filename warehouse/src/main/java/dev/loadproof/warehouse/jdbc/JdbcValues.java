package dev.loadproof.warehouse.jdbc;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Selects values as they are, and spells them here. */
record JdbcValues(Vendor vendor) implements ValueSql {
    /** What MySQL is asked to give for text that it cannot convert: a code point that is no character. */
    private static final String UNCONVERTED = "\uFFFF";

    /** MySQL prints six digits of a FLOAT, and its drivers move a time through the JVM's zone. Teradata's has no java.time. */
    @Override
    public String toTextSql(Operand operand) {
        Kind kind = operand.type().kind();
        String value = operand.sql();
        if (vendor.isMySql() && kind.isText()) {
            // On the way to UTF-8, the server puts a question mark for each character that its column's set does not
            // define.
            return """
                    IF(CHARSET(%1$s) NOT LIKE 'utf%%' AND CHAR_LENGTH(REPLACE(%2$s, '?', '')) <> CHAR_LENGTH(REPLACE(%1$s, '?', '')), \
                    CONVERT(x'efbfbf' USING utf8mb4), %2$s)""".formatted(value, "CONVERT(" + value + " USING utf8mb4)");
        }
        if (vendor.isMySql()) {
            return operand.type().isFourByteFloat()
                    ? "(" + value + " + 0e0)"
                    : operand.type().declared().equals("BIT")
                            ? "(" + value + " + 0)"
                            : kind.hasDate() || kind == Kind.TIME ? "CAST(" + value + " AS CHAR)" : value;
        }
        if (vendor == Vendor.TERADATA && (kind.hasDate() || kind.isTimeOfDay())) {
            return kind == Kind.DATE
                    ? "TO_CHAR(" + value + ", 'YYYY-MM-DD')"
                    : "CAST(CAST(" + value + " AS FORMAT '" + teradataFormat(operand.type()) + "') AS VARCHAR(40))";
        }
        // Oracle's driver names a type's schema only for object types, and gives no text for those, or for a BFILE.
        if (vendor == Vendor.ORACLE && operand.type().declared().matches(".*[.].*|BFILE")) {
            if (operand.type().declared().endsWith(".XMLTYPE")) {
                return "XMLSERIALIZE(CONTENT " + value + " AS CLOB)";
            }
            throw unreadable(operand, "is of the type " + operand.type() + ", which the driver cannot give as text");
        }
        return value;
    }

    /** Without it, Teradata prints a time in its column's own format, which may leave digits out. */
    private static String teradataFormat(ColumnType type) {
        boolean isZoned = type.kind() == Kind.ZONED_TIMESTAMP || type.kind() == Kind.ZONED_TIME;
        return (type.kind().hasDate() ? "YYYY-MM-DDB" : "") + "HH:MI:SS"
                + (type.scale() > 0 ? ".S(" + type.scale() + ")" : "") + (isZoned ? "Z" : "");
    }

    @Override
    public @Nullable String read(ResultSet row, int column, Operand operand) throws SQLException {
        Object value = operand.domain() == Domain.TEXT_FORM && operand.type().kind() != Kind.BINARY
                ? row.getString(column)
                : valueAt(row, column, operand.type());
        if (row.wasNull()) {
            return null;
        }
        if (value == null) {
            throw unreadable(
                    operand, "holds a value of the type " + operand.type() + ", which the driver cannot give as text");
        }
        if (value instanceof String text && !isIntact(text, row, column)) {
            throw unreadable(operand, "holds bytes that are no valid Unicode text");
        }
        return JavaSpelling.of(value, operand);
    }

    /** Drivers put U+FFFD for whatever they cannot decode, and half a surrogate pair would be hashed as a question mark. */
    private boolean isIntact(String text, ResultSet row, int column) throws SQLException {
        if (vendor.isMySql() || vendor == Vendor.SQLITE) {
            return !text.equals(UNCONVERTED)
                    && (text.indexOf('\uFFFD') < 0
                            || Arrays.equals(row.getBytes(column), text.getBytes(StandardCharsets.UTF_8)));
        }
        return text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
    }

    private static LoadproofException unreadable(Operand operand, String fault) {
        return LoadproofException.invalid("The column " + operand.sql().replaceFirst("^t[.]", "") + " " + fault
                + ". Turn it into text, such as its hex digits, with the option select, or exclude it.");
    }

    private @Nullable Object valueAt(ResultSet row, int column, ColumnType type) throws SQLException {
        Kind kind = type.kind();
        if (vendor == Vendor.SQLITE) {
            return row.getObject(column);
        }
        if ((vendor.isMySql() || vendor == Vendor.TERADATA) && (kind.hasDate() || kind.isTimeOfDay())) {
            return row.getString(column);
        }
        return switch (kind) {
            case INTEGER, DECIMAL -> row.getBigDecimal(column);
            case FLOAT ->
                type.isFourByteFloat() && !vendor.isMySql() ? (double) row.getFloat(column) : row.getDouble(column);
            case BOOLEAN -> row.getBoolean(column);
            case BINARY -> row.getBytes(column);
            case DATE -> row.getObject(column, LocalDate.class);
            case TIMESTAMP -> row.getObject(column, LocalDateTime.class);
            case ZONED_TIMESTAMP -> row.getObject(column, OffsetDateTime.class);
            case TIME -> row.getObject(column, LocalTime.class);
            // Redshift's driver has no OffsetTime.
            case ZONED_TIME ->
                vendor == Vendor.REDSHIFT ? row.getString(column) : row.getObject(column, OffsetTime.class);
            default -> row.getString(column);
        };
    }

    @Override
    public Optional<HashSql> hashes() {
        return Optional.empty();
    }

    @Override
    public boolean isFreeOfCollation() {
        return false;
    }

    @Override
    public String dayOf(Operand operand) {
        String value = operand.sql();
        boolean isZoned = operand.type().kind() == Kind.ZONED_TIMESTAMP;
        return switch (vendor) {
            case SQLITE -> "date(" + value + ")";
            case ORACLE -> "TRUNC(" + (isZoned ? "SYS_EXTRACT_UTC(" + value + ")" : value) + ")";
            case SQL_SERVER -> "CAST(" + (isZoned ? "SWITCHOFFSET(" + value + ", '+00:00')" : value) + " AS DATE)";
            case TERADATA -> "CAST(" + value + " AS DATE" + (isZoned ? " AT 'GMT')" : ")");
            default -> "CAST(" + value + " AS DATE)";
        };
    }

    @Override
    public String dateLiteral(LocalDate day) {
        return vendor == Vendor.SQLITE
                ? "'" + day + "'"
                : vendor == Vendor.SQL_SERVER ? "CAST('" + day + "' AS DATE)" : ValueSql.super.dateLiteral(day);
    }
    /** Oracle reads a bare literal by the session's NLS format. */
    @Override
    public String momentLiteral(String text) {
        return vendor != Vendor.ORACLE
                ? ValueSql.super.momentLiteral(text)
                : (text.contains(":") ? "TIMESTAMP " : "DATE ")
                        + ValueSql.super.momentLiteral(text.replaceFirst("\\+00$", " +00:00"));
    }

    @Override
    public String rowCount() {
        return vendor == Vendor.SQL_SERVER ? "count_big(*)" : ValueSql.super.rowCount();
    }

    @Override
    public boolean canGroupBy(ColumnType type) {
        return vendor == Vendor.SQLITE
                || !type.declared().matches(vendor == Vendor.SQL_SERVER ? "N?TEXT|XML" : "(N?CLOB|LONG|XML)(\\(.*)?");
    }

    /** SQLite sums decimals as doubles, and several engines sum integers in their own small type. */
    @Override
    public Optional<String> exactSum(Operand operand) {
        String value =
                operand.type().kind() == Kind.INTEGER ? "CAST(" + operand.sql() + " AS DECIMAL(38,0))" : operand.sql();
        return vendor == Vendor.SQLITE ? Optional.empty() : Optional.of("sum(" + value + ")");
    }

    @Override
    public String asDouble(String number) {
        return vendor.isMySql()
                ? "(" + number + " + 0e0)"
                : vendor == Vendor.ORACLE ? "TO_BINARY_DOUBLE(" + number + ")" : ValueSql.super.asDouble(number);
    }

    @Override
    public String variance(String doubles) {
        return vendor == Vendor.SQL_SERVER
                ? "VAR(" + doubles + ")"
                : vendor == Vendor.SQLITE
                        ? "CASE WHEN count(%1$s) > 1 THEN variance(%1$s) END".formatted(doubles)
                        : ValueSql.super.variance(doubles);
    }
}

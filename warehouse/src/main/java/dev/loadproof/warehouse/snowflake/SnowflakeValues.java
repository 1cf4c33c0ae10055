package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** HASH and HASH_AGG, over values in types for which Snowflake promises that equal values hash alike. */
final class SnowflakeValues implements HashSql {
    /** Of a number's 38 digits, a sum of ten trillion rows leaves so many to each. */
    private static final int DIGITS_WITH_ROOM = 25;

    private static final int HALF_OF_THE_DIGITS = 19;

    @Override
    public String toTextSql(Operand operand) {
        return SnowflakeSpelling.of(operand);
    }

    /** Two accounts can be on different releases. Should their hashes differ, that is a false alarm, which the diff clears. */
    @Override
    public String family(Warehouse warehouse) {
        return "Snowflake";
    }

    @Override
    public String nativeHash(List<Operand> operands) {
        return "HASH(" + arguments(operands) + ")";
    }

    @Override
    public String nativeTotal(List<Operand> operands) {
        return "HASH_AGG(" + arguments(operands) + ")";
    }

    private String arguments(List<Operand> operands) {
        return operands.isEmpty()
                ? "1"
                : operands.stream().map(this::inCommonType).collect(joining(", "));
    }

    private String inCommonType(Operand operand) {
        String value = operand.sql();
        if (operand.domain() == Domain.NUMBER
                && Stream.of(operand.type(), operand.otherType()).anyMatch(SnowflakeTypes::isDecimalFloat)) {
            return toTextSql(operand);
        }
        return switch (operand.domain()) {
            case NUMBER ->
                operand.type().kind() == Kind.BOOLEAN && !operand.type().equals(operand.otherType())
                        ? "CAST(" + value + " AS INTEGER)"
                        : value;
            case DOUBLE -> "IFF(%1$s = 0, CAST(0 AS FLOAT), %1$s)".formatted(value);
            case TEXT, DATE, BINARY -> value;
            case TIME -> "CAST(" + value + " AS TIME(9))";
            case TIMESTAMP, INSTANT -> "CAST(" + SnowflakeSpelling.inUtc(operand) + " AS TIMESTAMP_NTZ(9))";
            // Nothing says that JSON's null and NULL hash differently.
            case STRUCTURE -> SnowflakeSpelling.variant(value, operand.type()) + ", " + value + " IS NULL";
            case DOUBLE_OR_NUMBER -> facingFloat(operand);
            default -> toTextSql(operand);
        };
    }
    /** A decimal of up to 15 digits is the shortest form of its nearest float. A longer one is hashed as text, and left to the diff. */
    private String facingFloat(Operand operand) {
        if (operand.type().kind() == Kind.FLOAT) {
            return "IFF(%1$s = 0, CAST(0 AS FLOAT), %1$s), ''".formatted(operand.sql());
        }
        String isLong = SnowflakeSpelling.exceedsFloatDigits(toTextSql(operand));
        return "CAST(%1$s AS FLOAT), IFF(%2$s, %1$s, '')".formatted(toTextSql(operand), isLong);
    }

    /** Snowflake can prune by the plain column, though not by one whose collation was removed. */
    @Override
    public String joinCondition(String one, String other, Column column) {
        String exact = HashSql.super.joinCondition(one, other, column);
        return column.type().kind() != Kind.TEXT
                ? exact
                : (column.nullable() ? same(one, other) : one + " = " + other) + " AND " + exact;
    }

    @Override
    public String bucketOf(String hash, int buckets) {
        return "ABS(MOD(" + hash + ", " + buckets + "))";
    }
    /** Snowflake has no function that gives a float's bits. */
    @Override
    public Optional<String> portableText(Operand operand) {
        return Optional.of(toTextSql(operand))
                .filter(text -> operand.type().kind() != Kind.FLOAT
                        && operand.otherType().kind() != Kind.FLOAT);
    }

    @Override
    public String byteLength(String text) {
        return "TO_VARCHAR(OCTET_LENGTH(" + text + "))";
    }
    /** One NULL would make the whole text NULL. */
    @Override
    public String concat(List<String> parts) {
        return parts.stream()
                .map(part -> part.startsWith("'") ? part : "COALESCE(" + part + ", '')")
                .collect(joining(", ", "CONCAT(", ")"));
    }

    @Override
    public String md5Prefix(String text) {
        return "BITSHIFTRIGHT(MD5_NUMBER_UPPER64(" + text + "), 4)";
    }

    @Override
    public String dayOf(Operand operand) {
        return "CAST(" + SnowflakeSpelling.inUtc(operand) + " AS DATE)";
    }

    /** A long IN list takes only constants, and a typed literal may count as a cast. */
    @Override
    public String dateLiteral(LocalDate day) {
        return "'" + day + "'";
    }

    /** Every INTEGER has 38 digits, whose sum could overflow. So the upper and the lower digits are summed apart. */
    @Override
    public Optional<String> exactSum(Operand operand) {
        ColumnType type = operand.type();
        int lower = HALF_OF_THE_DIGITS - type.scale();
        if (type.isBounded() && type.size() <= DIGITS_WITH_ROOM) {
            return HashSql.super.exactSum(operand);
        } else if (!type.isBounded() || lower <= 0) {
            return Optional.empty();
        }
        String whole = "SPLIT_PART(TO_VARCHAR(" + operand.sql() + "), '.', 1)";
        String upper = "TRY_CAST(LEFT(%1$s, GREATEST(LENGTH(%1$s) - %2$s, 0)) AS NUMBER(38,0))".formatted(whole, lower);
        return Optional.of("TO_VARCHAR(COALESCE(sum(%s), 0)) || 'e%s + ' || TO_VARCHAR(sum(MOD(%s, 1%s)))"
                .formatted(upper, lower, operand.sql(), "0".repeat(lower)));
    }

    @Override
    public boolean spellsStructuresExactly() {
        return false;
    }
}

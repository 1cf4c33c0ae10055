package dev.loadproof.warehouse.snowflake;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.Optional;

/** HASH and HASH_AGG, over values in types for which Snowflake promises that equal values hash alike. */
final class SnowflakeValues implements HashSql {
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
            case STRUCTURE -> "CAST(%1$s AS VARIANT), %1$s IS NULL".formatted(value);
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

    @Override
    public boolean spellsStructuresExactly() {
        return false;
    }
}

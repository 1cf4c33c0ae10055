package dev.loadproof.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.SqlErrors;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** DuckDB's hash, kept away from its blind spots. */
record DuckDbValues(Supplier<SharedHash.Functions> functions) implements HashSql {
    private static final int DIGITS_IN_64_BITS = 18;
    private static final int DIGITS_WITH_ROOM = 28;

    @Override
    public Optional<SharedHash> shared() {
        return Optional.of(new SharedHash(this, functions.get()));
    }

    @Override
    public String toTextSql(Operand operand) {
        return "(" + DuckDbSpelling.of(operand) + ") COLLATE \"binary\"";
    }

    /** Every DuckDB in this process is the one that the driver brings. */
    @Override
    public String family(Warehouse warehouse) {
        return "DuckDB";
    }

    @Override
    public Optional<String> portableText(Operand operand) {
        return Optional.of(DuckDbSpelling.portable(operand));
    }

    @Override
    public String byteLength(String text) {
        return "strlen(" + text + ")";
    }

    @Override
    public String md5Prefix(String text) {
        return "CAST('0x' || left(md5(" + text + "), 15) AS BIGINT)";
    }

    @Override
    public String nativeHash(List<Operand> operands) {
        return ofParts(partsOf(operands));
    }

    @Override
    public Optional<Staged> stagedNativeHash(List<Operand> operands) {
        List<String> parts = partsOf(operands);
        List<String> names =
                IntStream.range(0, parts.size()).mapToObj(Staged::nameOf).toList();
        return Optional.of(new Staged(parts, ofParts(names)));
    }

    @Override
    public Optional<String> stacked(List<String> selects, List<Column> columns, Dialect dialect) {
        if (columns.stream()
                .map(column -> column.type().kind())
                .anyMatch(kind -> kind.isStructured() || kind == Kind.OTHER)) {
            return Optional.empty();
        }
        String hasItsTypes = columns.stream()
                .map(column -> "typeof(" + dialect.quote(column.name()) + ") = "
                        + dialect.literal(column.type().declared()))
                .collect(joining(" AND "));
        return Optional.of("(SELECT * FROM (" + String.join("\nUNION ALL ", selects) + ") WHERE CASE WHEN "
                + hasItsTypes + " THEN true ELSE error('" + SqlErrors.OWN
                + "A column changed its type while it was being read.') END)");
    }

    /** First one hash of all the values that fit in 64 bits, then each of the others as text. */
    private static List<String> partsOf(List<Operand> operands) {
        StringJoiner narrow = new StringJoiner(", ", "hash(", ")").add("1");
        List<String> parts = new ArrayList<>();
        for (Operand operand : operands) {
            in64Bits(operand).ifPresentOrElse(narrow::add, () -> parts.add(DuckDbSpelling.portable(operand)));
        }
        parts.add(0, narrow.toString());
        return parts;
    }

    /** A hash of several values ends in an XOR, which lets values swap between rows unnoticed, so it is mixed again. */
    private static String ofParts(List<String> parts) {
        return parts.stream()
                .skip(1)
                .map(text -> ", " + textTwice(text))
                .collect(joining("", "hash(hash(" + parts.get(0), "))"));
    }

    /**
     * DuckDB hashes text in 8-byte blocks, and a change to the last byte of one block is undone, one time in 256, by a
     * change to the last byte of another. A second copy, shifted by half a block, does not share those collisions.
     */
    private static String textTwice(String text) {
        return text + ", concat('....', " + text + ")";
    }

    /**
     * The value in a type of at most 64 bits that both sides reach without loss. Wider and nested types are hashed as
     * text, because DuckDB folds their parts together: 0 and -1 as HUGEINT hash alike, as do [] and [NULL].
     */
    private static Optional<String> in64Bits(Operand operand) {
        ColumnType own = operand.type();
        ColumnType other = operand.otherType();
        boolean sameType = own.equals(other);
        return switch (operand.domain()) {
            case NUMBER ->
                sameType && (own.kind() == Kind.BOOLEAN || fits64Bits(own))
                        ? Optional.of(operand.sql())
                        : commonNumberType(own, other).map(type -> "CAST(" + operand.sql() + " AS " + type + ")");
            case DOUBLE -> Optional.of(DuckDbSpelling.asDouble(operand));
            case REAL, DATE, TIMESTAMP, INSTANT, TIME -> sameType ? Optional.of(operand.sql()) : Optional.empty();
            default -> Optional.empty();
        };
    }

    private static boolean fits64Bits(ColumnType type) {
        return type.isBounded() && type.size() <= (type.kind() == Kind.INTEGER ? Long.SIZE : DIGITS_IN_64_BITS);
    }

    private static Optional<String> commonNumberType(ColumnType one, ColumnType other) {
        if (!fits64Bits(one) || !fits64Bits(other)) {
            return Optional.empty();
        }
        int scale = Math.max(one.scale(), other.scale());
        BigInteger largest = one.largest().max(other.largest());
        if (scale == 0 && largest.bitLength() < Long.SIZE) {
            return Optional.of("BIGINT");
        }
        return largest.toString().length() + scale <= DIGITS_IN_64_BITS
                ? Optional.of("DECIMAL(18," + scale + ")")
                : Optional.empty();
    }

    /** A sum of the widest numbers could overflow. */
    @Override
    public Optional<String> exactSum(Operand operand) {
        ColumnType type = operand.type();
        boolean hasRoom =
                type.isBounded() && type.size() <= (type.kind() == Kind.INTEGER ? Long.SIZE : DIGITS_WITH_ROOM);
        return HashSql.super
                .exactSum(operand)
                .filter(sum -> hasRoom || (type.kind() == Kind.DECIMAL && type.scale() > 0));
    }
}

package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * A row hash from the functions of {@link Lookup3}, which is the same on every engine that has them. It costs less
 * than MD5, since most numbers and times need not be printed.
 */
public record SharedHash(HashSql engine, SharedHash.Functions sql) {
    /** One engine's SQL for the functions of {@link Lookup3}, and for their arguments. */
    public interface Functions {
        String ofInt(String value, String seed);

        String ofDouble(String value, long seed);

        String ofText(String value, String seed);

        String xor(String one, String other);

        /** The texts in a row, with nothing for a NULL; never NULL. */
        String joined(List<String> texts);

        /** An integer or a boolean, in 64 bits. */
        String asBigint(Operand operand);

        /** A decimal as text, with as many digits after the point as its type has. */
        String digits(Operand operand);

        /** A timestamp's microseconds since 1970, divided by a million as a double. */
        String seconds(String timestamp);
    }

    private static final int MICROSECOND_DIGITS = 6;

    /**
     * Each column has its own seed. The XOR of their hashes is mixed again, so that values cannot swap between rows. Each
     * call costs DuckDB dearly, so texts are hashed as one, in that last step. Their lengths keep them apart, two to a seed.
     */
    public String of(List<Operand> operands) {
        SplittableRandom seeds = new SplittableRandom(1);
        List<String> hashes = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        List<String> lengths = new ArrayList<>();
        for (Operand operand : operands) {
            String salt = String.valueOf(seeds.nextInt(1 << 30));
            Optional<String> hash = withoutText(operand, salt, seeds.nextLong() >>> 1);
            long ofNull = seeds.nextLong() >>> 1;
            if (hash.isPresent()) {
                hashes.add("coalesce(" + hash.get() + ", " + ofNull + ")");
            } else if (operand.domain() == Domain.NUMBER) {
                // Digits are never empty, and hold no comma.
                texts.addAll(List.of(printAlike(operand) ? sql.digits(operand) : text(operand), "','"));
            } else {
                texts.add(text(operand));
                lengths.add("coalesce(" + engine.byteLength(text(operand)) + " + 1, 0)");
            }
        }
        for (List<String> two : Catalog.inBatches(lengths, 2)) {
            hashes.add(sql.ofInt(String.valueOf(seeds.nextInt(1 << 30)), String.join(" * 4294967296 + ", two)));
        }
        String together = hashes.isEmpty() ? "1" : tree(hashes, sql::xor);
        return texts.isEmpty() ? sql.ofInt("0", together) : sql.ofText(sql.joined(texts), together);
    }

    /** Applies an operator to all the terms, within a parser's depth. */
    public static String tree(List<String> terms, BinaryOperator<String> operator) {
        int half = terms.size() / 2;
        return half == 0
                ? terms.get(0)
                : operator.apply(
                        tree(terms.subList(0, half), operator), tree(terms.subList(half, terms.size()), operator));
    }

    private String text(Operand operand) {
        return engine.portableText(operand).orElseThrow();
    }

    /** Both sides must choose alike, so every condition is on both types. */
    private Optional<String> withoutText(Operand operand, String salt, long seed) {
        String value = operand.sql();
        ColumnType own = operand.type();
        ColumnType other = operand.otherType();
        if (fitsBigint(own) && fitsBigint(other)) {
            // A seed is taken whole, while the hash of a bigint folds its halves.
            return Optional.of(sql.ofInt(salt, sql.asBigint(operand)));
        }
        if (operand.domain() == Domain.DOUBLE) {
            return Optional.of(sql.ofDouble(engine.asDouble(value), seed));
        }
        if (!own.kind().hasDate()
                || own.kind() != other.kind()
                || Math.max(own.scale(), other.scale()) > MICROSECOND_DIGITS) {
            return Optional.empty();
        }
        String ofNumber = own.kind() == Kind.DATE
                ? sql.ofInt("CAST(" + value + " - DATE '2000-01-01' AS INTEGER)", String.valueOf(seed))
                : sql.ofDouble(sql.seconds(value), seed);
        return Optional.of(inExactYears(value, ofNumber, sql.ofText(text(operand), String.valueOf(seed))));
    }

    /** Chooses between two hashes of a time, by whether a double holds each microsecond of its year. */
    public static String inExactYears(String time, String ofNumber, String otherwise) {
        return "CASE WHEN " + time + " BETWEEN '1900-01-01' AND '2100-01-01' THEN " + ofNumber + " ELSE " + otherwise
                + " END";
    }

    /** Decimals of one scale print alike on both engines, so their trailing zeros need no trimming. */
    private static boolean printAlike(Operand operand) {
        return operand.type().scale() == operand.otherType().scale()
                && Stream.of(operand.type(), operand.otherType())
                        .allMatch(type -> type.kind() == Kind.DECIMAL && type.scale() < type.size());
    }

    private static boolean fitsBigint(ColumnType type) {
        return type.kind() == Kind.BOOLEAN
                || (type.kind() == Kind.INTEGER
                        && type.isBounded()
                        && type.largest().bitLength() < Long.SIZE);
    }
}

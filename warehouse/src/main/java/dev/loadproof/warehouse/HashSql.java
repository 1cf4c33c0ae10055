package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.Optional;

/** How an engine hashes rows by itself. */
public interface HashSql {
    /**
     * A row's hash in two steps, of which many tables have the second in common.
     *
     * @param parts of the row; they have the same types wherever the second step is the same
     * @param ofParts the hash, from the parts under their {@link #nameOf names}
     */
    record Staged(List<String> parts, String ofParts) {
        public static String nameOf(int part) {
            return "p" + part;
        }
    }

    /** Native hashes can be compared between two databases that give the same answer here. */
    String family(Warehouse warehouse);

    /** A whole number of up to 64 bits for the values together. Unequal rows share it only by chance. */
    String nativeHash(List<Operand> operands);

    /** The same hash, for an engine that takes longer to prepare it than to compute it for a small table. */
    default Optional<Staged> stagedNativeHash(List<Operand> operands) {
        return Optional.empty();
    }

    /** An aggregate of those rows, a whole number or NULL, in which copies count and order does not. */
    default String nativeTotal(List<Operand> operands) {
        return "sum(" + nativeHash(operands) + ")";
    }

    /** Which of so many buckets a hash falls into, counting from 0. */
    String bucketOf(String hash, int buckets);

    /**
     * Text that every engine gives alike for equal values; empty if this one cannot. It is the {@link ValueSql#toTextSql
     * spelling}, except for floats: those are NaN, or the 16 lower-case hex digits of the double, with -0 as 0. An exact
     * number that faces a float is that float if it equals one, and otherwise x and its spelling.
     */
    Optional<String> portableText(Operand operand);

    /** The same, or a value that {@link #concat} prints as that. */
    default String portablePart(Operand operand) {
        return portableText(operand).orElseThrow();
    }

    /** Empty for an engine that lacks the functions. Sessions that begin after this call can use it. */
    default Optional<SharedHash> shared() {
        return Optional.empty();
    }

    /** Says whether the session's next queries have far fewer groups than rows, to a planner that cannot tell. */
    default void expectFewGroups(Session session, boolean expected) {}

    /** The length of a text in UTF-8; NULL for NULL. */
    String byteLength(String text);

    /** Up to 100 texts and whole numbers in a row, with nothing for a NULL. */
    default String concat(List<String> parts) {
        return "concat(" + String.join(", ", parts) + ")";
    }

    /** The first 15 hex digits of the MD5 of a text in UTF-8, as a number. */
    String md5Prefix(String text);
}

package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How an engine hashes rows by itself. */
public interface HashSql extends ValueSql {
    /**
     * A row's hash split into per-table expressions and a function of them, which many tables can share in one query.
     *
     * @param parts expressions over a row; their types are the same wherever {@code ofParts} is
     * @param ofParts the hash, from the parts under their {@link #nameOf names}
     */
    record Staged(List<String> parts, String ofParts) {
        public static String nameOf(int part) {
            return "p" + part;
        }
    }

    @Override
    default Optional<HashSql> hashes() {
        return Optional.of(this);
    }

    /** Native hashes can be compared between two databases that give the same answer here. */
    String family(Warehouse warehouse);

    /** A whole number of up to 64 bits for the values together. Unequal rows share it only by chance. */
    String nativeHash(List<Operand> operands);

    /** The same hash, for an engine that takes longer to prepare it than to compute it for a small table. */
    default Optional<Staged> stagedNativeHash(List<Operand> operands) {
        return Optional.empty();
    }

    /**
     * For such an engine, the rows of several queries as one subquery, so that an expression over them is prepared once. It
     * must fail rather than convert a value, should one of the columns have another type by now.
     */
    default Optional<String> stacked(List<String> selects, List<Column> columns, Dialect dialect) {
        return Optional.empty();
    }

    /** The aggregate of the rows' native hashes, a whole number or NULL, in which copies count and order does not. */
    default String nativeTotal(List<Operand> operands) {
        return sumOfHashes(nativeHash(operands));
    }

    /** An aggregate that neither overflows nor rounds. */
    default String sumOfHashes(String hash) {
        return "sum(" + hash + ")";
    }

    /** Which of so many buckets a hash or another whole number falls into, counting from 0. */
    default String bucketOf(String number, int buckets) {
        return "abs(" + number + " % " + buckets + ")";
    }

    /**
     * Text that every engine gives alike for equal values; empty if this one cannot. It is the {@link #toTextSql
     * spelling}, except for floats: those are NaN, or the 16 lower-case hex digits of the double, with -0 as 0. An exact
     * number that faces a float is that float if it equals one, and otherwise x and its spelling.
     */
    Optional<String> portableText(Operand operand);

    /** {@link #portableText}, or a cheaper value that {@link #concat} prints alike. */
    default String portablePart(Operand operand) {
        return portableText(operand).orElseThrow();
    }

    /** A row's hash that every engine gives alike. Each operand must have a {@link #portableText}. */
    default String portableHash(List<Operand> operands) {
        List<String> parts = new ArrayList<>();
        for (Operand operand : operands) {
            String text = portableText(operand).orElseThrow();
            parts.addAll(
                    operand.domain().isFreeText()
                            ? List.of(byteLength(text), "':'", text)
                            : List.of(portablePart(operand), "','"));
        }
        return md5Prefix(parts.isEmpty() ? "'row'" : joined(parts));
    }

    /** As {@link #concat}, for any number of parts. */
    default String joined(List<String> parts) {
        int most = 90;
        return parts.size() <= most
                ? concat(parts)
                : joined(Catalog.inBatches(parts, most).stream()
                        .map(this::concat)
                        .toList());
    }

    /** Empty for an engine that lacks the functions. Sessions that begin after this call can use it. */
    default Optional<SharedHash> shared() {
        return Optional.empty();
    }

    /** True for a row store, where a scan costs much however few columns it takes, and only an index avoids it. */
    default boolean readsWholeRows() {
        return false;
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

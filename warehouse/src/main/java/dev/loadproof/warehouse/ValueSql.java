package dev.loadproof.warehouse;

import dev.loadproof.warehouse.types.Operand;
import java.util.List;

/** How an engine spells and hashes values. */
public interface ValueSql {

    /** The value as text in its {@link Domain}, free of any collation. Unequal values never share a spelling. */
    String spell(Operand operand);

    /** A 64-bit hash of the values together, comparable with the other side's on the same engine. */
    String nativeHash(List<Operand> operands);

    /** Which of so many buckets a hash falls into, counting from 0. */
    String bucketOf(String hash, int buckets);
}

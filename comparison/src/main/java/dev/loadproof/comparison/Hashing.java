package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.TableOption.Strategy;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.types.Domain;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Where and how the two sides' rows are hashed, so that equal rows hash alike on both.
 *
 * @param shared the source's and the target's faster replacement for MD5 in a portable hash; empty unless both have one
 */
public record Hashing(Strategy strategy, List<SharedHash> shared) {

    /** The cheapest strategy that applies, unless another is asked for. */
    static Hashing choose(Strategy asked, Side source, Side target, List<ColumnPair> columns) {
        List<Side> sides = List.of(source, target);
        boolean inSql = sides.stream().allMatch(side -> side.hashes().isPresent());
        boolean isNative = inSql && familyOf(source).equals(familyOf(target));
        BooleanSupplier isPortable = () -> inSql
                && sides.stream()
                        .allMatch(side -> side.operands(columns).stream()
                                .allMatch(operand -> side.hashes()
                                        .orElseThrow()
                                        .portableText(operand)
                                        .isPresent()));
        if (asked == Strategy.AUTO) {
            // Each engine lays JSON out in its own way, so MD5 in SQL would raise an alarm every time.
            boolean hasJson = columns.stream().anyMatch(column -> column.domain() == Domain.STRUCTURE);
            if (isNative) {
                return new Hashing(Strategy.NATIVE, List.of());
            }
            return !hasJson && isPortable.getAsBoolean()
                    ? new Hashing(Strategy.PORTABLE, sharedBy(sides))
                    : new Hashing(Strategy.STREAMED, List.of());
        }
        if (asked == Strategy.NATIVE && !isNative) {
            throw refusal("native", "needs one engine, in one version and encoding, on both sides", source, target);
        }
        if (asked == Strategy.PORTABLE && !isPortable.getAsBoolean()) {
            throw refusal(
                    "portable",
                    "needs DuckDB, PostgreSQL or Snowflake on both sides, and no floats on Snowflake",
                    source,
                    target);
        }
        return new Hashing(asked, List.of());
    }

    private static List<SharedHash> sharedBy(List<Side> sides) {
        List<SharedHash> hashes = sides.stream()
                .flatMap(side -> side.hashes().orElseThrow().shared().stream())
                .toList();
        return hashes.size() == sides.size() ? hashes : List.of();
    }

    private static String familyOf(Side side) {
        return side.hashes().orElseThrow().family(side.warehouse());
    }

    private static LoadproofException refusal(String strategy, String need, Side source, Side target) {
        return LoadproofException.invalid("The " + strategy + " strategy cannot compare "
                + source.warehouse().name() + " with " + target.warehouse().name() + ": it " + need
                + ". Use the strategy auto or streamed.");
    }

    public boolean isInSql() {
        return strategy != Strategy.STREAMED;
    }
    /** SQL for a row's hash. */
    public String hash(Side side, List<ColumnPair> columns) {
        HashSql sql = side.hashes().orElseThrow();
        if (strategy == Strategy.NATIVE) {
            return sql.nativeHash(side.operands(columns));
        }
        if (!shared.isEmpty()) {
            return shared.get(side.role().index()).of(side.operands(columns));
        }
        return sql.portableHash(side.operands(columns));
    }

    /** The native hash in a form that many tables can share, on an engine that is slow to prepare it. */
    Optional<HashSql.Staged> staged(Side side, List<ColumnPair> columns) {
        return strategy == Strategy.NATIVE
                ? side.hashes().orElseThrow().stagedNativeHash(side.operands(columns))
                : Optional.empty();
    }

    /** SQL for the hash of a group of rows, as text. */
    public String total(Side side, List<ColumnPair> columns) {
        HashSql sql = side.hashes().orElseThrow();
        String total = strategy == Strategy.NATIVE
                ? sql.nativeTotal(side.operands(columns))
                : sql.sumOfHashes(hash(side, columns));
        return sql.castToText("coalesce(" + total + ", 0)");
    }

    public String bucket(Side side, List<ColumnPair> columns, int buckets) {
        return side.hashes().orElseThrow().bucketOf(hash(side, columns), buckets);
    }
    /** Hands over each row's hash, in digits. */
    public void forEachHash(Session session, Side side, List<ColumnPair> columns, Consumer<String> handler) {
        if (isInSql()) {
            session.stream(
                    "SELECT " + side.dialect().values().castToText(hash(side, columns)) + " FROM " + side.rows(),
                    row -> handler.accept(row.getString(1)));
        } else {
            RowHasher hasher = new RowHasher(columns, columns);
            new RowReader(side, columns)
                    .forEach(session, side.rows(), row -> handler.accept(Long.toString(hasher.hash(row))));
        }
    }
}

package dev.loadproof.warehouse.postgres;

import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's hash functions, kept away from their blind spots. Each column has its own seed, the columns' hashes are
 * XORed, and the result is mixed once more, so that values cannot swap between rows.
 */
final class PostgresValues implements HashSql {
    private static final PostgresHashFunctions SQL = new PostgresHashFunctions();
    private static final int DIGITS_OF_A_DOUBLE = 15;

    private volatile int version;
    private volatile String encoding = "";
    private volatile boolean hashesAsLookup3;

    void learn(int serverVersion, @Nullable String serverEncoding, boolean passesProbe) {
        hashesAsLookup3 = passesProbe;
        encoding = String.valueOf(serverEncoding);
        version = serverVersion;
    }

    @Override
    public String toTextSql(Operand operand) {
        return "(" + PostgresSpelling.of(operand) + ") COLLATE \"C\"";
    }

    /** The encoding counts: UTF-8 that was misread as Latin-1 has the same bytes in a Latin-1 database. */
    @Override
    public String family(Warehouse warehouse) {
        if (version == 0) {
            warehouse.read().close();
        }
        return "PostgreSQL " + version + " in " + encoding;
    }

    @Override
    public String nativeHash(List<Operand> operands) {
        SplittableRandom seeds = new SplittableRandom(1);
        List<String> hashes = new ArrayList<>();
        for (Operand operand : operands) {
            hashes.add("coalesce(" + hashOf(operand, seeds.nextInt(1 << 30), seeds.nextLong() >>> 1) + ", "
                    + (seeds.nextLong() >>> 1) + ")");
        }
        return hashes.isEmpty() ? "1::bigint" : SQL.ofInt("0", SharedHash.tree(hashes, SQL::xor));
    }

    private static String hashOf(Operand operand, int salt, long seed) {
        String value = operand.sql();
        Kind kind = operand.type().kind();
        String ofText = SQL.ofText("(" + PostgresSpelling.portable(operand) + ")", String.valueOf(seed));
        if (operand.domain() != Domain.NUMBER && kind != operand.otherType().kind()) {
            return ofText;
        }
        return switch (operand.domain()) {
            case NUMBER -> ofNumber(operand, salt);
            case DOUBLE -> SQL.ofDouble(value + "::float8", seed);
            case REAL -> SQL.ofDouble(PostgresSpelling.narrowed(value, operand.type()), seed);
            case DATE ->
                "CASE WHEN isfinite(%1$s) THEN hashint4extended(%1$s - DATE '2000-01-01', %2$d) ELSE %3$s END"
                        .formatted(value, seed, ofText);
            // A timestamp's own hash folds it to 32 bits.
            case TIMESTAMP, INSTANT -> SharedHash.inExactYears(value, SQL.ofDouble(SQL.seconds(value), seed), ofText);
            case UUID -> "uuid_hash_extended(" + value + ", " + seed + ")";
            default -> ofText;
        };
    }

    /**
     * The hash of a bigint folds its halves, but a seed is taken whole, so the value goes in as the seed. The hash of a
     * numeric ignores the sign, takes NaN for infinity and ends in an XOR of the exponent, so it is mixed again with those.
     */
    private static String ofNumber(Operand operand, int salt) {
        String number = PostgresSpelling.asNumber(operand.sql(), operand.type());
        if (operand.type().kind() != Kind.DECIMAL && operand.otherType().kind() != Kind.DECIMAL) {
            return SQL.ofInt(String.valueOf(salt), number);
        }
        String sign = "numeric_cmp(" + number + "::numeric, 0)";
        boolean mayBeInfinite = Stream.of(operand.type(), operand.otherType())
                .anyMatch(type -> type.kind() == Kind.DECIMAL && !type.isBounded());
        return "hashint4extended(%d + %s, hash_numeric_extended(%s::numeric, 1))"
                .formatted(salt, mayBeInfinite ? sign + " + (" + number + "::numeric = 'NaN')::int" : sign, number);
    }

    @Override
    public Optional<SharedHash> shared() {
        return hashesAsLookup3 && encoding.equals("UTF8") ? Optional.of(new SharedHash(this, SQL)) : Optional.empty();
    }

    @Override
    public Optional<String> portableText(Operand operand) {
        return Optional.of("(" + PostgresSpelling.portable(operand) + ") COLLATE \"C\"");
    }

    /** A cast to text before concat would copy each value twice more. */
    @Override
    public String portablePart(Operand operand) {
        Kind kind = operand.type().kind();
        if (operand.domain() == Domain.NUMBER) {
            return PostgresSpelling.trimmed(operand.sql(), operand.type());
        }
        boolean printsAsItIs = (operand.domain() == Domain.DATE && kind == Kind.DATE)
                || (operand.domain() == Domain.TIMESTAMP && kind == Kind.TIMESTAMP);
        return printsAsItIs ? operand.sql() : portableText(operand).orElseThrow();
    }

    @Override
    public boolean readsWholeRows() {
        return true;
    }

    /** Left to itself, the planner expects a bucket per key, and sorts the whole table on disk. */
    @Override
    public void expectFewGroups(Session session, boolean expected) {
        session.update(
                expected
                        ? "SET LOCAL enable_sort = off; SET LOCAL parallel_tuple_cost = 0; SET LOCAL hash_mem_multiplier = 8"
                        : "SET LOCAL enable_sort TO DEFAULT; SET LOCAL parallel_tuple_cost TO DEFAULT; SET LOCAL hash_mem_multiplier TO DEFAULT");
    }

    @Override
    public String byteLength(String text) {
        return "octet_length(" + inUtf8(text) + ")";
    }

    @Override
    public String md5Prefix(String text) {
        return "('x' || md5(" + inUtf8(text) + "))::bit(60)::bigint";
    }

    private String inUtf8(String text) {
        return encoding.equals("UTF8") ? text : "convert_to(" + text + ", 'UTF8')";
    }

    @Override
    public Optional<String> exactSum(Operand operand) {
        return Optional.of("sum(" + PostgresSpelling.asNumber(operand.sql(), operand.type()) + ")");
    }

    /** PostgreSQL makes a double of a numeric by printing it. A longer one stays rounded, as other engines have it. */
    @Override
    public String averageable(Operand number) {
        ColumnType type = number.type();
        return type.kind() == Kind.DECIMAL && type.isBounded() && type.size() <= DIGITS_OF_A_DOUBLE
                ? PostgresSpelling.asNumber(number.sql(), type)
                : asDouble(number.sql());
    }

    /** PostgreSQL joins on IS NOT DISTINCT FROM by comparing every pair of rows. Arrays it can hash, and NULLs in them match. */
    @Override
    public String joinCondition(String one, String other, Column column) {
        Function<String, String> key = value -> {
            // Text that is left as it is can use an index.
            String plain = column.type().kind().isText() ? value : comparable(value, column.type());
            return column.nullable() ? "ARRAY[" + plain + "]" : plain;
        };
        String equal = key.apply(one) + " = " + key.apply(other);
        // To citext, and under some collations, 'Ab' equals 'ab'.
        return column.type().kind().isText()
                ? equal + " AND (" + different(comparable(one, column.type()), comparable(other, column.type()))
                        + ") IS FALSE"
                : equal;
    }
}

package dev.loadproof.warehouse.postgres;

import dev.loadproof.warehouse.Lookup3;
import dev.loadproof.warehouse.SharedHash;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;

/** PostgreSQL's built-in hash functions, of which {@link Lookup3} is a copy in Java. */
final class PostgresHashFunctions implements SharedHash.Functions {
    private static final String SAMPLE = "longer than a block";

    /** Gives one row, which is true if this server hashes as {@link Lookup3} does. One with another byte order does not. */
    static final String PROBE =
            "SELECT hashtextextended('" + SAMPLE + "' COLLATE \"C\", 1) = " + new Lookup3().ofText(SAMPLE, 1);

    @Override
    public String ofInt(String value, String seed) {
        return "hashint4extended(" + value + ", " + seed + ")";
    }

    @Override
    public String ofDouble(String value, long seed) {
        return "hashfloat8extended(" + value + ", " + seed + ")";
    }

    @Override
    public String ofText(String value, String seed) {
        return "hashtextextended(" + value + " COLLATE \"C\", " + seed + ")";
    }

    @Override
    public String xor(String one, String other) {
        return "(" + one + " # " + other + ")";
    }

    /** Not concat, which calls an output function for each text. */
    @Override
    public String joined(List<String> texts) {
        return SharedHash.tree(
                texts.stream().map(text -> "coalesce(" + text + ", '')").toList(),
                (one, other) -> "(" + one + " || " + other + ")");
    }

    @Override
    public String asBigint(Operand operand) {
        return PostgresSpelling.asNumber(operand.sql(), operand.type());
    }

    @Override
    public String seconds(String timestamp) {
        return "date_part('epoch', " + timestamp + ")";
    }

    /** Money prints with a currency sign, and with fewer digits in some locales. */
    @Override
    public String digits(Operand operand) {
        return "CAST(" + operand.sql() + (operand.type().declared().equals("money") ? "::numeric + 0.00" : "")
                + " AS VARCHAR)";
    }
}

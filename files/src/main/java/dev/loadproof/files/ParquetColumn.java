package dev.loadproof.files;

import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.SqlErrors;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column of one Parquet file.
 *
 * @param stored as DuckDB reads it
 * @param unit what it counts, if it is a duration
 * @param loss what it holds that DuckDB would misread, if anything
 */
record ParquetColumn(
        String name,
        ColumnType stored,
        @Nullable TimeUnit unit,
        @Nullable String loss) {
    static final ColumnType INTERVAL = NeutralTypes.parse("INTERVAL");

    private static final int MOST_DIGITS = 38;
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    ColumnType type() {
        return unit == null ? stored : INTERVAL;
    }

    /** Arrow gives the type NULL to a column in which it met no value. */
    boolean isUntyped() {
        return stored.declared().equals("\"NULL\"");
    }

    /** SQL for the value. A column that would lose something fails only the query that reads it, so it can be left out. */
    String valueAs(ColumnType type, Path file, Dialect sql) {
        String value = sql.quote(name);
        UnaryOperator<String> refusal = what -> "error("
                + sql.literal(
                        SqlErrors.OWN + FoundPath.nameOf(file) + ", column \"" + name + "\" holds " + what
                                + ", which cannot be read without loss. Export it in another type, or leave it out with --exclude or --columns.")
                + ")";
        if (loss != null) {
            value = refusal.apply(loss);
        } else if (unit == TimeUnit.NANOSECONDS && type.equals(INTERVAL)) {
            value = "CASE WHEN %1$s %% 1000 <> 0 THEN %2$s ELSE to_microseconds(%1$s // 1000) END"
                    .formatted(value, refusal.apply("durations finer than a microsecond"));
        } else if (unit != null && type.equals(INTERVAL)) {
            value = "to_microseconds(" + value + " * " + unit.toMicros(1) + ")";
        } else if (stored.kind() == Kind.INTEGER && type.kind() == Kind.FLOAT) {
            value = "CASE WHEN abs(%1$s) > %2$s THEN %3$s ELSE %1$s END"
                    .formatted(
                            value,
                            LARGEST_EXACT_DOUBLE,
                            refusal.apply("very large integers where other files have floats"));
        } else if (stored.equals(type)) {
            return value;
        }
        return "CAST(" + value + " AS " + type.declared() + ")";
    }

    /** The type that holds the values of two files. DuckDB's own choice would round, or turn numbers into text. */
    static Optional<ColumnType> common(ColumnType one, ColumnType other) {
        Set<Kind> kinds = EnumSet.of(one.kind(), other.kind());
        ColumnType finer = one.scale() >= other.scale() ? one : other;
        if (one.equals(other)) {
            return Optional.of(one);
        } else if (kinds.equals(Set.of(Kind.INTEGER)) && one.unsigned() == other.unsigned()) {
            return Optional.of(one.size() > other.size() ? one : other);
        } else if (kinds.stream().allMatch(Kind::isExactNumber)) {
            int digits = Math.max(wholeDigits(one), wholeDigits(other)) + finer.scale();
            return digits > MOST_DIGITS
                    ? Optional.empty()
                    : Optional.of(NeutralTypes.parse("DECIMAL(" + digits + "," + finer.scale() + ")"));
        } else if (Set.of(Kind.INTEGER, Kind.FLOAT).containsAll(kinds)) {
            return Optional.of(NeutralTypes.parse("DOUBLE"));
        }
        boolean differInPrecision = kinds.size() == 1 && (one.kind().hasDate() || one.kind() == Kind.TIME);
        return Optional.of(finer).filter(type -> differInPrecision);
    }

    private static int wholeDigits(ColumnType type) {
        return type.kind() == Kind.INTEGER ? type.largest().toString().length() : type.size() - type.scale();
    }
}

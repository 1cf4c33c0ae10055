package dev.loadproof.warehouse.files;

import dev.loadproof.warehouse.types.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a field of text looks like. The first shape that fits counts. */
public enum Shape {
    /** Stands for NULL, in a column that is otherwise not text. */
    MISSING("|NA|N/A|NULL|null|\\\\N", null),
    /** No plus sign and no leading zero: those are phone numbers and codes. */
    INTEGER("-?(0|[1-9][0-9]*)", null),
    DECIMAL("-?(0|[1-9][0-9]*)?[.][0-9]+", null),
    FLOAT("-?(0|[1-9][0-9]*)([.][0-9]+)?[eE][-+]?[0-9]{1,3}|NaN|nan|-?(inf|Inf|Infinity)", "DOUBLE"),
    BOOLEAN("true|false|TRUE|FALSE|True|False", null),
    DATE(Parts.DAY, "DATE"),
    TIMESTAMP(Parts.DAY + "[T ]" + Parts.CLOCK, "TIMESTAMP"),
    ZONED_TIMESTAMP(Parts.DAY + "[T ]" + Parts.CLOCK + "(Z|[-+][0-9]{2}(:?[0-9]{2})?)", "TIMESTAMPTZ"),
    TIME("[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]{1,9})?", "TIME"),
    TEXT("(?s).*", null);

    private static final class Parts {
        static final String DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
        static final String CLOCK = "[0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]{1,9})?)?";
    }

    private final String regex;
    private final @Nullable String mustCastTo;

    Shape(String regex, @Nullable String mustCastTo) {
        this.regex = regex;
        this.mustCastTo = mustCastTo;
    }

    /** SQL for whether a field could not be read as a value of that kind; empty if any text might. */
    public static Optional<String> misfit(String field, Kind kind) {
        Set<Shape> fitting = kind.isNumberOrBoolean()
                ? EnumSet.of(INTEGER, DECIMAL, FLOAT, BOOLEAN)
                : kind.hasDate()
                        ? EnumSet.of(DATE, TIMESTAMP, ZONED_TIMESTAMP)
                        : kind == Kind.TIME ? EnumSet.of(TIME) : Set.of();
        int bits = fitting.stream().mapToInt(Shape::bit).sum() | MISSING.bit();
        return fitting.isEmpty() ? Optional.empty() : Optional.of("(" + bitOf(field) + " & " + ~bits + ") <> 0");
    }

    /** SQL for the bit of a field's shape; 0 for NULL. */
    static String bitOf(String field) {
        StringBuilder sql = new StringBuilder("CASE WHEN " + field + " IS NULL THEN 0");
        // Integers are the commonest, and no other shape overlaps theirs.
        for (Shape shape : List.of(INTEGER, DECIMAL, DATE, TIMESTAMP, ZONED_TIMESTAMP, BOOLEAN, MISSING, FLOAT, TIME)) {
            sql.append(" WHEN ").append(shape.test(field)).append(" THEN ").append(shape.bit());
        }
        return sql + " ELSE " + TEXT.bit() + " END";
    }

    String test(String field) {
        String matches = "regexp_full_match(" + field + ", '" + regex + "')";
        return mustCastTo == null
                ? matches
                : matches + " AND TRY_CAST(" + field + " AS " + mustCastTo + ") IS NOT NULL";
    }

    @SuppressWarnings("EnumOrdinal") // The bits never leave one query.
    int bit() {
        return 1 << ordinal();
    }
}

package dev.loadproof.warehouse.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.duckdb.DuckDbTypes;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What all the fields of one column of text have in common, and so which type holds them without loss.
 *
 * @param wholeDigits the most digits before a point
 * @param fractionDigits the most digits after a point
 * @param doubles whether the fields are what doubles print as
 */
record TextProfile(Set<Shape> shapes, int wholeDigits, int fractionDigits, Doubles doubles) {
    enum Doubles {
        NO,
        /** Each field is the shortest decimal of its double. */
        SHORTEST,
        /** Some show their double's noise, as 48.053808600000004 does for 48.0538086: a float column printed to 17 digits. */
        WITH_NOISE
    }

    private static final ColumnType DOUBLE = DuckDbTypes.parse("DOUBLE");
    private static final int DIGITS_OF_ANY_DOUBLE = 15;
    private static final ColumnType TEXT = DuckDbTypes.parse("VARCHAR");
    private static final TextProfile OF_TEXT = new TextProfile(Set.of(Shape.TEXT), 0, 0, Doubles.NO);
    private static final int SAMPLE_ROWS = 200;
    private static final int MAX_DIGITS = 38;
    private static final int BIGINT_DIGITS = 18;
    /** Left free before the point, for larger values in later files. */
    private static final int SPARE_DIGITS = 3;

    static List<TextProfile> of(Session duckDb, String rows, List<String> fields) {
        // One text field settles a column, so a sample spares most text columns the full scan.
        Map<String, TextProfile> sampled =
                scan(duckDb, "(SELECT * FROM " + rows + " LIMIT " + SAMPLE_ROWS + ")", fields);
        Map<String, TextProfile> profiles = scan(
                duckDb,
                rows,
                fields.stream()
                        .filter(field ->
                                !requireNonNull(sampled.get(field)).shapes.contains(Shape.TEXT))
                        .toList());
        return fields.stream()
                .map(field -> profiles.getOrDefault(field, OF_TEXT).checkedAsDouble(duckDb, rows, field))
                .toList();
    }

    private static Map<String, TextProfile> scan(Session duckDb, String rows, List<String> fields) {
        Map<String, TextProfile> profiles = new HashMap<>();
        if (fields.isEmpty()) {
            return profiles;
        }
        String measures = fields.stream()
                .map(field -> """
                bit_or(%2$s), max(strpos(%1$s || '.', '.') - 1 - CAST(starts_with(%1$s, '-') AS INTEGER)), \
                max(CASE WHEN NOT contains(%1$s, '.') THEN 0 WHEN contains(%1$s, ':') THEN strlen(regexp_extract(%1$s, '[.]([0-9]+)', 1)) \
                ELSE strlen(%1$s) - strpos(%1$s, '.') END)""".formatted(field, Shape.bitOf(field)))
                .collect(joining(", "));
        duckDb.forEach("SELECT " + measures + " FROM " + rows, row -> {
            for (int i = 0; i < fields.size(); i++) {
                int bits = row.getInt(3 * i + 1);
                Set<Shape> shapes = Arrays.stream(Shape.values())
                        .filter(shape -> (bits & shape.bit()) != 0)
                        .collect(Collectors.toSet());
                profiles.put(
                        fields.get(i),
                        new TextProfile(shapes, row.getInt(3 * i + 2), row.getInt(3 * i + 3), Doubles.NO));
            }
        });
        return profiles;
    }

    private TextProfile checkedAsDouble(Session duckDb, String rows, String field) {
        if (!holdsOnly(Shape.INTEGER, Shape.DECIMAL, Shape.FLOAT)
                || (holdsOnly(Shape.INTEGER) && wholeDigits > DIGITS_OF_ANY_DOUBLE)) {
            return this;
        }
        if (fitsDecimal() && wholeDigits + fractionDigits <= DIGITS_OF_ANY_DOUBLE) {
            return new TextProfile(shapes, wholeDigits, fractionDigits, Doubles.SHORTEST);
        }
        String nearest = "TRY_CAST(" + field + " AS DOUBLE)";
        Doubles found = duckDb.one(
                "SELECT count(*), count(*) FILTER (%1$s <> %3$s) FROM %4$s WHERE %1$s <> %2$s"
                        .formatted(
                                significantDigits(field),
                                significantDigits("CAST(" + nearest + " AS VARCHAR)"),
                                significantDigits("printf('%.16e', " + nearest + ")"),
                                rows),
                row -> row.getLong(2) > 0 ? Doubles.NO : row.getLong(1) > 0 ? Doubles.WITH_NOISE : Doubles.SHORTEST);
        return new TextProfile(shapes, wholeDigits, fractionDigits, found);
    }

    private static String significantDigits(String number) {
        return "trim(regexp_replace(" + number + ", '[eE].*|[^0-9]', '', 'g'), '0')";
    }

    private boolean holdsOnly(Shape... allowed) {
        return !isBlank()
                && shapes.stream()
                        .allMatch(shape ->
                                shape == Shape.MISSING || List.of(allowed).contains(shape));
    }

    private boolean isBlank() {
        return shapes.stream().allMatch(Shape.MISSING::equals);
    }

    private boolean fitsDecimal() {
        return holdsOnly(Shape.INTEGER, Shape.DECIMAL) && wholeDigits + fractionDigits <= MAX_DIGITS;
    }

    ColumnType type() {
        return DuckDbTypes.parse(typeName());
    }

    ColumnType typeToCreate() {
        return doubles == Doubles.WITH_NOISE ? DOUBLE : type();
    }

    private String typeName() {
        boolean nanoseconds = fractionDigits > 6;
        if (holdsOnly(Shape.INTEGER) && wholeDigits <= BIGINT_DIGITS) {
            return "BIGINT";
        } else if (fitsDecimal()) {
            return "DECIMAL("
                    + (wholeDigits + fractionDigits + SPARE_DIGITS <= BIGINT_DIGITS ? BIGINT_DIGITS : MAX_DIGITS) + ","
                    + fractionDigits + ")";
        } else if (doubles != Doubles.NO) {
            return "DOUBLE";
        } else if (holdsOnly(Shape.BOOLEAN)) {
            return "BOOLEAN";
        } else if (holdsOnly(Shape.DATE)) {
            return "DATE";
        } else if (holdsOnly(Shape.DATE, Shape.TIMESTAMP)) {
            return nanoseconds ? "TIMESTAMP_NS" : "TIMESTAMP";
        } else if (holdsOnly(Shape.ZONED_TIMESTAMP)) {
            return nanoseconds ? "TIMESTAMPTZ_NS" : "TIMESTAMP WITH TIME ZONE";
        } else if (holdsOnly(Shape.TIME)) {
            return nanoseconds ? "TIME_NS" : "TIME";
        }
        return "VARCHAR";
    }

    /** The counterpart can make the column text or JSON, but never narrower: 1.25 must not become 1 to suit an integer. */
    ColumnType typeFacing(ColumnType counterpart) {
        Kind kind = counterpart.kind();
        if (kind == Kind.FLOAT && !counterpart.isFourByteFloat() && doubles != Doubles.NO) {
            return DOUBLE;
        }
        if (kind.isStructured()) {
            return DuckDbTypes.parse("JSON");
        }
        if (isBlank() && (kind.isNumberOrBoolean() || kind.hasDate() || kind.isTimeOfDay())) {
            return DuckDbTypes.parse(kind.hasDate() ? "DATE" : kind.isTimeOfDay() ? "TIME" : "BIGINT");
        }
        return Domain.of(type(), counterpart) == Domain.TEXT_FORM ? TEXT : type();
    }

    /** SQL that reads a field as the type. JSON stays text, since a cast would refuse what only needs to differ. */
    String read(String field, ColumnType type) {
        if (type.kind() == Kind.TEXT || type.kind() == Kind.JSON) {
            return field;
        }
        String present = shapes.contains(Shape.MISSING)
                ? "CASE WHEN NOT " + Shape.MISSING.test(field) + " THEN " + field + " END"
                : field;
        return "CAST(" + present + " AS " + type.declared() + ")";
    }
}

package dev.loadproof.files.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.files.FileRows;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.time.ZoneId;
import java.util.Optional;

/** Measures the values that are of their column's family of types, and yet do not fit it. */
final class Excess {
    /** A longer fraction would leave too few of the 38 digits before the point. */
    private static final int LONGEST_FRACTION = 24;

    private Excess() {}

    /** The type that those values need; empty if there are none. */
    static Optional<ColumnType> typeOf(
            FileRows.Field field, Column column, ZoneId zone, Session reader, FileRows rows) {
        ColumnType type = field.column().type();
        if (!type.kind().isNumberOrBoolean() && !type.kind().hasDate() && type.kind() != Kind.TIME) {
            return Optional.empty();
        }
        String misfits = new ColumnConversion(field, column, reader.dialect(), zone, null)
                .faults().stream()
                        .map(fault -> " WHEN " + fault.condition() + " THEN true")
                        .collect(joining());
        if (misfits.isEmpty()) {
            return Optional.empty();
        }
        String from = rows.from() + " WHERE " + field.value() + " IS NOT NULL AND CASE" + misfits + " END";
        if (!type.kind().isNumberOrBoolean()) {
            return reader.texts("SELECT 1 FROM " + from + " LIMIT 1").stream()
                    .findAny()
                    .map(any -> type);
        }
        String text = "CAST(" + field.value() + " AS VARCHAR)";
        String digits = type.kind() == Kind.FLOAT
                ? "CAST(TRY_CAST(" + text + " AS DECIMAL(38," + LONGEST_FRACTION + ")) AS VARCHAR)"
                : text;
        String sizes =
                "SELECT length(regexp_extract(%1$s, '\\d+')) AS whole, length(rtrim(split_part(%1$s, '.', 2), '0')) AS fraction FROM %2$s"
                        .formatted(digits, from);
        return reader
                .list(
                        "SELECT max(whole), max(fraction) FROM (" + sizes + ") WHERE fraction <= " + LONGEST_FRACTION
                                + " AND whole + fraction <= 38 HAVING count(*) > 0",
                        row -> NeutralTypes.parse(
                                "DECIMAL(" + Math.min(38, row.getInt(1) + row.getInt(2)) + "," + row.getInt(2) + ")"))
                .stream()
                .findAny();
    }
}

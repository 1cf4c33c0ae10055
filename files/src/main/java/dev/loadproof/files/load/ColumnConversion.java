package dev.loadproof.files.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.FileRows;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** A field on its way to a column, as DuckDB SQL: the value to stage, and the conditions under which the column would refuse, round, cut or shift it. */
final class ColumnConversion {

    private static final String ISO_DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String ISO_CLOCK = "\\d\\d:\\d\\d(:\\d\\d([.]\\d{1,6}0*)?)?";
    private static final String OFFSET = "[-+]\\d\\d(:?\\d\\d)?";
    /** A way of not fitting, with the words that follow the value in an error. */
    record Fault(FileRows.Field field, String column, String condition, String words) {}

    private final FileRows.Field field;
    private final Column destination;
    private final ColumnType to;
    private final Dialect duckDb;
    private final List<Fault> faults = new ArrayList<>();
    private String value;
    private ColumnType type;

    ColumnConversion(FileRows.Field field, Column destination, Dialect duckDb) {
        this.field = field;
        this.destination = destination;
        this.to = destination.type();
        this.duckDb = duckDb;
        value = field.value();
        type = field.column().type();
        if (field.misfit() != null) {
            fault(field.misfit(), isNot());
        }
        if (!destination.nullable()) {
            fault(value + " IS NULL", "is not allowed in a NOT NULL column");
        }
        Kind kind = to.kind();
        if (kind.isText()) {
            toText();
        } else if (kind.isStructured()) {
            toStructure();
        } else if (kind.isNumberOrBoolean()) {
            toNumber();
        } else if (kind.hasDate() || kind == Kind.TIME) {
            toTime();
        } else if (!type.equals(to) && (type.kind() != kind || kind == Kind.OTHER)) {
            castTo("VARCHAR");
        }
    }

    private String isNot() {
        String family = switch (to.kind()) {
            case BOOLEAN -> "true or false";
            case INTEGER, DECIMAL, FLOAT -> "a number";
            case DATE, TIMESTAMP, ZONED_TIMESTAMP -> "a date";
            case TIME -> "a time";
            default -> "JSON";
        };
        return "is not " + family + " that " + to + " can hold";
    }

    private void fault(String condition, String words) {
        faults.add(new Fault(field, destination.name(), condition, words));
    }

    void refuse(String condition) {
        fault(condition, "does not fit " + to + " unchanged");
    }

    private void become(String expression, String typeName) {
        value = expression;
        type = NeutralTypes.parse(typeName);
    }

    private void castTo(String typeName) {
        become("CAST(" + value + " AS " + typeName + ")", typeName);
    }

    private void toText() {
        if (type.kind() != Kind.TEXT) {
            value = type.kind() == Kind.NESTED ? "to_json(" + value + ")" : value;
            castTo("VARCHAR");
        }
        if (to.isBounded()) {
            refuse("length(" + (to.kind() == Kind.PADDED_TEXT ? "rtrim(" + value + ", ' ')" : value) + ") > "
                    + to.size());
        }
    }

    private void toStructure() {
        if (type.kind() == Kind.NESTED && type.equals(to)) {
            return;
        }
        if (type.kind() != Kind.JSON && type.kind() != Kind.TEXT) {
            value = "to_json(" + value + ")";
        } else if (to.kind() == Kind.JSON) {
            fault("NOT json_valid(" + value + ")", isNot());
        }
        become("CAST(" + value + " AS VARCHAR)", to.kind() == Kind.JSON ? "JSON" : "VARCHAR");
    }
    /** Text from a typed file or an expression. A cast alone would round, so the spelling is checked. */
    private void parse(String pattern, String typeName) {
        String cast = "TRY_CAST(" + value + " AS " + typeName + ")";
        fault(
                value + " IS NOT NULL AND (" + cast + " IS NULL OR NOT regexp_full_match(" + value + ", '" + pattern
                        + "'))",
                isNot());
        become(cast, typeName);
    }

    private void toNumber() {
        String decimal = "DECIMAL(38," + Math.min(38, to.isBounded() ? to.scale() : 18) + ")";
        if (type.kind() == Kind.TEXT && to.kind() == Kind.DECIMAL && !to.isBounded()) {
            fault("NOT regexp_full_match(" + value + ", '-?\\d+([.]\\d+)?')", isNot());
            return;
        }
        if (type.kind() == Kind.TEXT) {
            if (to.kind() == Kind.BOOLEAN) {
                parse(".*", "BOOLEAN");
            } else if (to.kind() == Kind.FLOAT) {
                parse(".{1,24}", "DOUBLE");
            } else {
                parse("-?\\d+([.]\\d{0," + to.scale() + "}0*)?", decimal);
            }
        }
        requireFamily(type.kind().isNumberOrBoolean());
        if (to.kind() == Kind.BOOLEAN || type.kind() == Kind.BOOLEAN) {
            if (type.kind() != Kind.BOOLEAN) {
                refuse(value + " NOT IN (0, 1)");
                become("(" + value + " <> 0)", "BOOLEAN");
            } else if (to.kind() != Kind.BOOLEAN) {
                castTo("SMALLINT");
            }
        } else if (to.kind() == Kind.FLOAT) {
            toFloat();
        } else {
            if (type.kind() == Kind.FLOAT) {
                String exact = "TRY_CAST(CAST(" + value + " AS VARCHAR) AS " + decimal + ")";
                refuse("CAST(CAST(" + exact + " AS VARCHAR) AS " + type + ") IS DISTINCT FROM " + value);
                become(exact, decimal);
            }
            toExact();
        }
    }

    private void toFloat() {
        if (type.kind() != Kind.FLOAT) {
            Operand operand = new Operand(value, type, to, Domain.of(type, to));
            HashSql hashes = duckDb.values().hashes().orElseThrow();
            refuse("starts_with(" + hashes.portableText(operand).orElseThrow() + ", 'x')");
        } else if (to.isFourByteFloat() && !type.isFourByteFloat()) {
            String narrow = "TRY_CAST(" + value + " AS FLOAT)";
            refuse(
                    "CAST(%1$s AS DOUBLE) IS DISTINCT FROM %2$s AND CAST(CAST(%1$s AS VARCHAR) AS DOUBLE) IS DISTINCT FROM %2$s"
                            .formatted(narrow, value));
            become(narrow, "FLOAT");
        }
    }

    private void toExact() {
        if (!to.isBounded()) {
            return;
        }
        if (type.scale() > to.scale()) {
            refuse(value + " <> trunc(" + value + ", " + to.scale() + ")");
        }
        boolean mayBeTooLarge = (!type.isBounded() || type.largest().compareTo(to.largest()) > 0)
                && (field.wholeDigits() < 0
                        || field.wholeDigits() >= to.largest().toString().length());
        if (mayBeTooLarge) {
            BigInteger least = to.kind() == Kind.INTEGER
                    ? to.largest().not()
                    : to.largest().negate();
            refuse("trunc(%1$s) > %2$s OR trunc(%1$s) < %3$s".formatted(value, to.largest(), least));
        }
        if (to.unsigned()) {
            refuse(value + " < 0");
        }
    }

    private void toTime() {
        Kind kind = to.kind();
        if (type.kind() == Kind.TEXT) {
            parse(
                    kind == Kind.TIME ? ISO_CLOCK : ISO_DAY + "([T ]" + ISO_CLOCK + "(Z|" + OFFSET + ")?)?",
                    kind == Kind.TIME ? "TIME" : "TIMESTAMP WITH TIME ZONE");
        }
        requireFamily(kind == Kind.TIME ? type.kind() == Kind.TIME : type.kind().hasDate());
        if (type.kind() == Kind.ZONED_TIMESTAMP && kind != Kind.ZONED_TIMESTAMP) {
            fault(
                    "regexp_matches(%1$s, ':.*%2$s *$') AND NOT regexp_matches(%1$s, '[-+]00(:?00)? *$')"
                            .formatted(field.raw(), OFFSET),
                    "has an offset, and " + to + " would shift it");
            castTo(type.scale() > 6 ? "TIMESTAMP_NS" : "TIMESTAMP");
        }
        if (kind == Kind.DATE && type.kind() != Kind.DATE) {
            refuse("NOT regexp_matches(CAST(" + value + " AS VARCHAR), ' 00:00:00$|infinity')");
        } else if (type.scale() > to.scale()) {
            refuse("regexp_matches(CAST(" + value + " AS VARCHAR), '[.]\\d{" + (to.scale() + 1) + "}')");
        }
    }

    private void requireFamily(boolean isRelated) {
        if (!isRelated) {
            throw LoadproofException.invalid(
                    "The column \"" + field.column().name() + "\" is " + type + " in the files and " + to
                            + " in the table. Convert it with --column " + destination.name() + "=EXPR.");
        }
    }

    /** The stage's column for the value. */
    Column stagedAs(TableDdl tables) {
        return new Column(destination.name(), type.kind() == Kind.JSON ? to : tables.typeFor(type), true);
    }

    Column destination() {
        return destination;
    }

    String value() {
        return value;
    }

    ColumnType type() {
        return type;
    }

    List<Fault> faults() {
        return faults;
    }
}

package dev.loadproof.files.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.FileRows;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.load.TableDdl;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import dev.loadproof.warehouse.types.Operand;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field on its way to a column, as DuckDB SQL: the value to stage, and the conditions under which the column would refuse, round, cut or shift it. */
final class ColumnConversion {

    private static final String ISO_DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String ISO_CLOCK = "\\d\\d:\\d\\d(:\\d\\d([.]\\d{1,6}0*)?)?";
    private static final String ZONED = "TIMESTAMP WITH TIME ZONE";
    private static final String OFFSET = "[-+]\\d\\d(:?\\d\\d)?";
    /** A way of not fitting, with the words that follow the value in an error. */
    record Fault(FileRows.Field field, String column, String condition, String words) {}

    private final FileRows.Field field;
    private final Column destination;
    private final ColumnType to;
    private final Dialect duckDb;
    private final ZoneId zone;
    private final @Nullable String deletes;
    private final List<Fault> faults = new ArrayList<>();
    private String value;
    private ColumnType type;

    /** @param deletes SQL for whether the row deletes its key, and so needs no value; null if none does */
    ColumnConversion(FileRows.Field field, Column destination, Dialect duckDb, ZoneId zone, @Nullable String deletes) {
        this.deletes = deletes;
        this.zone = zone;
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
            fault(
                    value + " IS NULL" + (deletes == null ? "" : " AND NOT " + deletes),
                    "is not allowed in a NOT NULL column");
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

    /** For a field whose text the engine is known to take, so that it is staged as it is. */
    ColumnConversion asPrinted() {
        FileRows.Field text = new FileRows.Field(
                new Column(field.column().name(), NeutralTypes.TEXT, true), field.raw(), field.raw(), null, -1);
        return new ColumnConversion(
                text,
                new Column(destination.name(), ColumnType.of(Kind.OTHER, to.declared()), destination.nullable()),
                duckDb,
                zone,
                deletes);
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
        boolean isUtc = zone.equals(ZoneOffset.UTC);
        if (type.kind() == Kind.TEXT && kind == Kind.TIME) {
            parse(ISO_CLOCK, "TIME");
        } else if (type.kind() == Kind.TEXT && isUtc) {
            parse(ISO_DAY + "([T ]" + ISO_CLOCK + "(Z|" + OFFSET + ")?)?", ZONED);
        } else if (type.kind() == Kind.TEXT) {
            String text = value;
            parse(
                    ISO_DAY + "([T ]" + ISO_CLOCK + (kind == Kind.ZONED_TIMESTAMP ? "(Z|" + OFFSET + ")?" : "") + ")?",
                    "TIMESTAMP");
            if (kind == Kind.ZONED_TIMESTAMP) {
                become(
                        "CASE WHEN regexp_matches(%1$s, ':.*(Z|%2$s)$') THEN TRY_CAST(%1$s AS %3$s) ELSE %4$s END"
                                .formatted(text, OFFSET, ZONED, instantOf(value, type)),
                        ZONED);
            }
        }
        requireFamily(kind == Kind.TIME ? type.kind() == Kind.TIME : type.kind().hasDate());
        if (type.kind() != Kind.ZONED_TIMESTAMP && kind == Kind.ZONED_TIMESTAMP) {
            String local = value;
            become(instantOf(local, type), zonedLike(type));
            refuse(local + " IS NOT NULL AND " + value + " IS NULL");
        } else if (type.kind() == Kind.ZONED_TIMESTAMP && kind != Kind.ZONED_TIMESTAMP && !isUtc) {
            toLocalTime();
        } else if (type.kind() == Kind.ZONED_TIMESTAMP && kind != Kind.ZONED_TIMESTAMP) {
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

    private static String zonedLike(ColumnType local) {
        return local.scale() > 6 ? "TIMESTAMPTZ_NS" : ZONED;
    }

    /** The instant for which a comparison takes a zoneless time; NULL if no type holds it. */
    private String instantOf(String local, ColumnType localType) {
        Operand operand = new Operand(local, localType, NeutralTypes.parse(ZONED), Domain.INSTANT, zone);
        String inUtc = operand.needsZone()
                ? "regexp_replace(" + duckDb.values().toTextSql(operand) + ", '^(\\S+) (.*) BC$', '\\1 (BC) \\2')"
                : local;
        return "TRY_CAST(" + inUtc + " AS " + zonedLike(localType) + ")";
    }

    /** Of the hour that the clocks show twice, only the later can be stored, since a comparison reads it so. */
    private void toLocalTime() {
        String instant = value;
        String text = "CAST(" + instant + " AS VARCHAR)";
        String whole = "CAST(regexp_replace(" + text + ", '[.][0-9]+', '') AS " + ZONED + ")";
        String local = zone.getRules().isFixedOffset()
                ? "CAST(" + whole + " AS TIMESTAMP) + to_seconds("
                        + zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds() + ")"
                : "timezone('" + zone.getId() + "', " + whole + ")";
        String typeName = type.scale() > 6 ? "TIMESTAMP_NS" : "TIMESTAMP";
        become(
                "TRY_CAST(CAST(" + local + " AS VARCHAR) || regexp_extract(" + text + ", '[.][0-9]+') AS " + typeName
                        + ")",
                typeName);
        fault(
                instantOf(value, type) + " IS DISTINCT FROM " + instant,
                "is not the instant that its time in " + zone + " stands for");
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

    /** The value as the files have it; as it is converted only where the two types have no common ground. */
    Arrival.Pair arrival(Writer writer) {
        ColumnType staged = stagedAs(writer.tables()).type();
        boolean isComparable = Domain.of(staged, field.column().type()) != Domain.TEXT_FORM;
        ColumnType read = isComparable ? field.column().type() : type;
        Domain domain = read.isFourByteFloat() ? Domain.of(read, staged) : Domain.of(staged, read);
        return new Arrival.Pair(
                destination.name(),
                new Operand(isComparable ? field.value() : value, read, staged, domain, zone),
                new Operand(writer.quote(destination.name()), staged, read, domain, zone));
    }

    FileRows.Field field() {
        return field;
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

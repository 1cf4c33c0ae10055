package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.load.table.Structure;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ledger.LedgerEntry;
import dev.loadproof.warehouse.load.Source;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import dev.loadproof.warehouse.types.Operand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes room in the columns whose types earlier loads inferred, where the files have outgrown them. */
final class Widening {
    private static final int MOST_DIGITS = 38;
    private static final int DIGITS_IN_64_BITS = 18;

    private final Writer writer;
    private final Target target;
    private final List<Column> inferred;
    private final Map<Column, Column> wider = new LinkedHashMap<>();

    /**
     * A type counts as declared once the request names it, or somebody has changed it. So do all the types of a table
     * that something else has emptied, since that may be a new table of the same name.
     */
    Widening(Writer writer, Target target, long rowsInTable, Optional<LedgerEntry> lastLoad, Structure declared) {
        this.writer = writer;
        this.target = target;
        Names<Column> named = new Names<>(declared.columns(), Column::name);
        List<Column> recorded = lastLoad.filter(last -> rowsInTable > 0 || last.rowsAfter() == 0)
                .map(last -> last.details().inferred())
                .orElse(List.of());
        inferred = target.columns().stream()
                .filter(column -> recorded.stream()
                                .anyMatch(was -> was.name().equals(column.name())
                                        && was.type().equals(column.type()))
                        && named.find(column.name()).isEmpty())
                .toList();
    }

    /** Gives the layout its wider columns. The table gets them in {@link #apply}. */
    void plan(Source source, Layout layout) {
        if (!layout.isNew() && !inferred.isEmpty()) {
            source.outgrown(layout.destinations(), column -> inferred.contains(column) && canGrow(column.type()))
                    .forEach((column, needed) -> holdingBoth(column, needed)
                            .map(neutral -> writer.tables().typeFor(NeutralTypes.parse(neutral)))
                            .filter(type -> !type.equals(column.type()))
                            .ifPresent(type -> wider.put(column, new Column(column.name(), type, column.nullable()))));
            layout.replace(this::widened);
        }
    }

    private static boolean canGrow(ColumnType type) {
        Kind kind = type.kind();
        return kind.isExactNumber() || type.isFourByteFloat() || kind.hasDate() || kind == Kind.TIME;
    }

    private Column widened(Column column) {
        return wider.getOrDefault(column, column);
    }

    /** Never a float for exact numbers, a zone for times without one, or text. */
    private Optional<String> holdingBoth(Column column, ColumnType needed) {
        ColumnType type = column.type();
        if (type.kind().isExactNumber() && needed.kind().isExactNumber()) {
            return exactNumbers(column, needed)
                    .filter(any ->
                            needed.scale() > type.scale() || needed.largest().compareTo(type.largest()) > 0);
        } else if (type.isFourByteFloat()) {
            return Optional.of("DOUBLE");
        }
        boolean isFiner = type.kind() == needed.kind()
                ? needed.scale() > type.scale()
                : type.kind() == Kind.DATE && needed.kind() == Kind.TIMESTAMP;
        String suffix = needed.scale() > 6 ? "_NS" : "";
        return Optional.ofNullable(
                        switch (needed.kind()) {
                            case TIMESTAMP, TIME -> needed.kind() + suffix;
                            case ZONED_TIMESTAMP -> suffix.isEmpty() ? null : "TIMESTAMPTZ_NS";
                            default -> null;
                        })
                .filter(name -> isFiner);
    }

    /** Beyond 38 digits the fraction can only grow at the cost of whole digits, if no row needs those. */
    private Optional<String> exactNumbers(Column column, ColumnType needed) {
        int scale = Math.max(column.type().scale(), needed.scale());
        int digits =
                scale + column.type().largest().max(needed.largest()).toString().length();
        if (digits > MOST_DIGITS
                && writer.session()
                                .count(writer.nameOf(target.table()) + " WHERE abs(" + writer.quote(column.name())
                                        + ") >= 1" + "0".repeat(MOST_DIGITS - scale))
                        > 0) {
            return Optional.empty();
        }
        return Optional.of(
                digits > DIGITS_IN_64_BITS
                        ? "DECIMAL(" + MOST_DIGITS + "," + scale + ")"
                        : scale == 0 && column.type().kind() == Kind.INTEGER
                                ? "BIGINT"
                                : "DECIMAL(" + DIGITS_IN_64_BITS + "," + scale + ")");
    }

    /** Changes the table, whose values must then convert back to just what they were. */
    void apply() {
        if (wider.isEmpty()) {
            return;
        }
        String before = fingerprintOf(target.table(), UnaryOperator.identity());
        try {
            writer.tables().retype(target.table(), wider, changed -> {
                // Where a copy is about to take the table's place, nothing may have been written to the original.
                boolean isCurrent = changed.equals(target.table())
                        || fingerprintOf(target.table(), UnaryOperator.identity())
                                .equals(before);
                if (!fingerprintOf(changed, this::widened).equals(before) || !isCurrent) {
                    throw LoadproofException.invalid("The table's rows changed while it was being widened.");
                }
            });
        } catch (LoadproofException e) {
            throw e.isOutage()
                    ? e
                    : e.andThat(
                            "The files need a wider type in " + target.table() + ": " + inWords()
                                    + ". Change it yourself, or name the column with --type to keep its type and make bad rows of what does not fit.");
        }
    }

    private String fingerprintOf(TableReference table, UnaryOperator<Column> held) {
        return writer.sql().isDryRun()
                ? ""
                : TableHash.ofValues(
                        writer,
                        table,
                        target.columns().stream()
                                .map(column -> Operand.of(
                                        writer.staging()
                                                .convert(
                                                        writer.quote(column.name()),
                                                        held.apply(column).type(),
                                                        column.type()),
                                        column.type()))
                                .toList());
    }

    private String inWords() {
        return wider.entrySet().stream()
                .map(change -> "\"" + change.getKey().name() + "\" from "
                        + change.getKey().type() + " to " + change.getValue().type())
                .collect(joining(", "));
    }

    Optional<String> warning() {
        return wider.isEmpty()
                ? Optional.empty()
                : Optional.of("The load widened " + inWords()
                        + " to hold the files' values. A type that is declared, as with --type, never changes.");
    }

    /** The columns whose types stand as inferred after a load of this layout. */
    List<Column> inferredAfter(Layout layout) {
        return Stream.concat(
                        layout.isNew() ? Stream.empty() : inferred.stream().map(this::widened),
                        layout.columns().stream().filter(layout::isInferred))
                .toList();
    }

    /** Those that do if the load changes nothing. */
    List<Column> inferred() {
        return inferred;
    }
}

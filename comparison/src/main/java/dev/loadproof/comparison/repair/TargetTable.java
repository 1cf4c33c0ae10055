package dev.loadproof.comparison.repair;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.load.TableRules;
import dev.loadproof.warehouse.load.WritableEngine;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.repair.Constraints;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table that is to be repaired, and SQL that finds its rows. They go by the alias t. */
final class TargetTable {
    final PreparedComparison comparison;
    final TableReference reference;
    final RepairSql sql;
    final Constraints constraints;
    final List<RepairedColumn> columns;
    final Map<String, String> generated;
    final Set<String> defaulted;
    final String overriding;

    TargetTable(PreparedComparison comparison) {
        this.comparison = comparison;
        reference = (TableReference) comparison.spec().target();
        if (!(warehouse().engine() instanceof WritableEngine engine)) {
            throw refusal("Loadproof writes no SQL for the engine of connection " + reference.connection()
                    + ". Take the rows from compare --differences-file");
        }
        sql = engine.repairs();
        columns = IntStream.range(0, comparison.columns().size())
                .mapToObj(i -> RepairedColumn.of(comparison, i, sql))
                .toList();
        try (Session session = warehouse().read()) {
            constraints = sql.constraintsOf(session, reference)
                    .orElseThrow(
                            () -> refusal(
                                    "it is a view, or holds no rows of its own. Repair the table behind it, and leave this one out with --exclude-tables"));
            Writer writer = Writer.of(session);
            TableRules rules = writer.staging().rulesOf(reference);
            generated = rules.generated();
            defaulted = rules.defaulted();
            overriding = writer.rows().overriding();
        }
    }

    LoadproofException refusal(String reason) {
        return Refusals.of(comparison.spec(), reason);
    }

    Warehouse warehouse() {
        return comparison.target().warehouse();
    }

    ValueSql values() {
        return warehouse().dialect().values();
    }

    String name() {
        return sql.inScript(comparison.target().relation().from());
    }

    String quote(String column) {
        return warehouse().dialect().quote(column);
    }

    List<Column> allColumns() {
        return comparison.target().relation().columns();
    }

    /** The columns that are neither compared nor generated. */
    List<Column> leftOut() {
        return allColumns().stream()
                .filter(column -> !generated.containsKey(column.name())
                        && columns.stream()
                                .noneMatch(compared -> compared.name().equals(column.name())))
                .toList();
    }

    Optional<RepairedColumn> column(String name) {
        return new Names<>(columns, RepairedColumn::name).find(name);
    }

    /** Empty unless every one is compared, and as it is stored. */
    Optional<List<RepairedColumn>> plainColumns(List<String> names) {
        return Optional.of(names.stream()
                        .flatMap(name -> column(name).stream())
                        .filter(RepairedColumn::isComparedAsStored)
                        .toList())
                .filter(found -> found.size() == names.size());
    }

    List<RepairedColumn> writable() {
        return columns.stream()
                .filter(column -> !generated.containsKey(column.name()))
                .toList();
    }

    /** A condition for the rows that are compared. */
    String inScope() {
        return conditionOf(comparison.target());
    }

    /** The filter ends in a line break, in case it ends in a comment. */
    static String conditionOf(Side side) {
        return side.filter() == null ? "TRUE" : "(" + side.filter() + "\n)";
    }

    String stored(RepairedColumn column) {
        return "t." + quote(column.name());
    }

    /** What a row is known by: it changes with any of the values, whatever their collation. */
    String digest(List<RepairedColumn> some, Function<RepairedColumn, String> value) {
        return digestOf(some.stream()
                .map(column -> values().toTextSql(
                                Operand.of(value.apply(column), column.stored().type())))
                .toList());
    }

    String rowDigest() {
        return digest(columns, this::stored);
    }

    String digestOf(List<String> texts) {
        HashSql hashes = values().hashes().orElseThrow();
        List<String> parts = texts.stream()
                .flatMap(text -> Stream.of("md5(" + text + ")", "','"))
                .toList();
        return "md5(" + hashes.joined(parts) + ")";
    }
}

package dev.loadproof.comparison.repair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The statements that make one table's staged edits. */
final class TableRepair {
    final Edits edits;
    final TargetTable target;
    final Stage stage;
    final String staged;

    final List<String> warnings;

    /** The columns whose unique values rows trade, and so must first give up. */
    final Set<RepairedColumn> parked = new LinkedHashSet<>();

    /** Whether rows can be deleted only once the references to them are gone and committed. */
    boolean deletesLater;

    /** How many levels of rows that refer to each other must be written one after the other, beyond the first. */
    int insertRounds;

    int deleteRounds;

    private final String kept;
    private final boolean keepsCopiesAside;

    TableRepair(Edits edits, Stage stage) {
        this.edits = edits;
        this.stage = stage;
        target = edits.target;
        warnings = new ArrayList<>(target.comparison.warnings(1, 1));
        if (target.constraints.hasTriggers()) {
            warnings.add("The table has triggers, which will fire.");
        }
        if (edits.count(Edit.Action.INSERT) > 0 && !target.leftOut().isEmpty()) {
            warnings.add(target.leftOut().stream()
                    .map(Column::name)
                    .collect(joining(", ", "New rows get NULL or the default in ", ".")));
        }
        staged = target.sql.temporary(target.reference, "loadproof_edits_" + edits.number);
        kept = target.sql.temporary(target.reference, "loadproof_kept_" + edits.number);
        String deletes = Edit.Action.DELETE.condition();
        keepsCopiesAside = target.constraints.rowId().isEmpty()
                && edits.any(deletes + " AND lp_seen NOT IN (SELECT lp_seen FROM " + edits.rows() + " WHERE " + deletes
                        + " AND lp_copy = '1')");
        if (keepsCopiesAside
                && !target.comparison.target().relation().maskedColumns().isEmpty()) {
            throw target.refusal(
                    "the copies that stay must be written again, which would store what a masking policy shows. Use a role that the policy exempts");
        }
    }

    /** A query may find other edits when it runs than it does now. */
    boolean may(Edit.Action action) {
        return stage instanceof QueriedStage || edits.count(action) > 0;
    }

    /** The key's columns that narrow the search for a row, before its digest decides. */
    List<RepairedColumn> lookUps() {
        return edits.key().stream().filter(RepairedColumn::canLookUp).toList();
    }

    List<RepairedColumn> rewriting() {
        return target.columns.stream()
                .filter(column -> target.constraints.rewriting().contains(column.name()))
                .toList();
    }

    /** What stands after FROM for the compared rows that an edit may be about. */
    String candidates() {
        return target.name() + " t WHERE " + target.inScope()
                + lookUps().stream()
                        .map(column -> " AND " + target.stored(column) + " IN (SELECT " + column.staged() + " FROM "
                                + staged + ")")
                        .collect(joining());
    }

    private List<Column> keptColumns() {
        return target.allColumns().stream()
                .filter(column -> !target.generated.containsKey(column.name()))
                .toList();
    }

    void createTemporaryTables(Script script) {
        script.statement(target.sql.createTemporary(
                staged,
                "lp_action TEXT, lp_seen TEXT, lp_had BIGINT, lp_copy BIGINT, lp_changes TEXT"
                        + target.columns.stream()
                                .map(column -> ", " + column.staged() + " "
                                        + column.stored().type())
                                .collect(joining())));
        if (keepsCopiesAside) {
            script.statement(target.sql.createTemporary(
                    kept,
                    keptColumns().stream()
                            .map(column -> target.quote(column.name()) + " " + column.type())
                            .collect(joining(", "))));
        }
    }

    /** Those columns of the candidates, with the digest of each row and its number among its copies. */
    private String numbered(String columns, String order) {
        return "(SELECT r.*, row_number() OVER (PARTITION BY lp_seen ORDER BY " + order + ") AS lp_copy FROM (SELECT "
                + columns + ", " + target.rowDigest() + " AS lp_seen\n  FROM " + candidates() + ") r) n";
    }

    /** A condition on t for the rows that are deleted. */
    String isDeleted() {
        List<String> id = target.constraints.rowId();
        String deletes = Edit.Action.DELETE.condition();
        if (id.isEmpty()) {
            return target.inScope() + " AND " + target.rowDigest() + " IN (SELECT lp_seen FROM " + staged + " WHERE "
                    + deletes + ")";
        }
        String names = id.stream().map(name -> "lp_" + name).collect(joining(", "));
        return id.stream().map(name -> "t." + name).collect(joining(", ", "(", ") IN (SELECT ")) + names + " FROM "
                + numbered(
                        id.stream().map(name -> "t." + name + " AS lp_" + name).collect(joining(", ")), names)
                + " JOIN " + staged + " s ON s.lp_seen = n.lp_seen AND s.lp_copy = n.lp_copy AND " + deletes + ")";
    }

    /** Where copies cannot be told apart, all of them go, and those that stay come back. */
    List<String> deletes(String condition) {
        String delete = "DELETE FROM " + target.name() + " AS t WHERE " + isDeleted() + condition;
        if (!keepsCopiesAside) {
            return may(Edit.Action.DELETE) ? List.of(delete) : List.of();
        }
        String names = keptColumns().stream()
                .map(column -> target.quote(column.name()))
                .collect(joining(", "));
        return List.of(
                "INSERT INTO " + kept + " SELECT " + names + " FROM " + numbered(names, "lp_seen")
                        + " JOIN (SELECT lp_seen, min(lp_copy) AS lp_first FROM " + staged + " WHERE "
                        + Edit.Action.DELETE.condition()
                        + " GROUP BY 1) s ON s.lp_seen = n.lp_seen AND lp_copy < lp_first",
                delete,
                "INSERT INTO " + target.name() + " (" + names + ") SELECT * FROM " + kept);
    }

    /** A condition on t and its edit s. */
    private String isUpdated() {
        return Edit.Action.UPDATE.condition()
                + lookUps().stream()
                        .map(column -> " AND " + target.stored(column) + " = s." + column.staged())
                        .collect(joining())
                + " AND s.lp_seen = " + target.rowDigest() + " AND " + target.inScope();
    }

    /** A query for the row ids of those that are deleted, or change in one of the named columns. */
    String leaving(List<String> names) {
        String select = target.constraints.rowId().stream()
                .map(name -> "t." + name)
                .collect(joining(", ", "SELECT ", " FROM " + target.name() + " t"));
        return select + " WHERE " + isDeleted() + "\nUNION ALL " + select + ", " + staged + " s WHERE " + isUpdated()
                + " AND "
                + Edit.changesAny(names.stream()
                        .flatMap(name -> target.column(name).stream())
                        .toList());
    }

    /** A column that the engine rewrites the row for is named only for the rows in which it changes. */
    List<String> updates(String condition) {
        List<RepairedColumn> all = target.writable().stream()
                .filter(column -> stage instanceof QueriedStage
                        ? column.hasValueToWrite()
                                && !edits.key().contains(column)
                                && !target.constraints.insertOnly().contains(column.name())
                        : edits.updates(column))
                .toList();
        Map<Boolean, List<RepairedColumn>> rewrites =
                all.stream().collect(Collectors.partitioningBy(rewriting()::contains));
        List<RepairedColumn> rewritten = requireNonNull(rewrites.get(true));
        List<RepairedColumn> plain = requireNonNull(rewrites.get(false));
        List<String> updates = new ArrayList<>();
        if (!plain.isEmpty() && !edits.key().isEmpty()) {
            updates.add(update(plain, column -> "s." + column.staged())
                    + condition
                    + (rewritten.isEmpty() ? "" : " AND NOT " + Edit.changesAny(rewritten)));
        }
        if (!rewritten.isEmpty() && !edits.key().isEmpty()) {
            updates.add(
                    update(all, column -> "s." + column.staged()) + condition + " AND " + Edit.changesAny(rewritten));
        }
        return updates;
    }

    private String update(Collection<RepairedColumn> columns, Function<RepairedColumn, String> value) {
        return "UPDATE " + target.name() + " AS t SET"
                + columns.stream()
                        .map(column -> "\n  " + target.quote(column.name()) + " = CASE WHEN "
                                + Edit.changesAny(List.of(column)) + " THEN " + value.apply(column) + " ELSE "
                                + target.stored(column) + " END")
                        .collect(joining(","))
                + "\nFROM " + staged + " s WHERE " + isUpdated();
    }

    /** Gives the traded columns values that no row has or will have, and notes the digests that the rows have then. */
    List<String> parking() {
        String update = update(parked, column -> {
            ColumnType type = column.stored().type();
            if (column.stored().nullable()) {
                return "NULL";
            }
            return type.kind().isText()
                    ? "CAST(s.lp_seen AS " + type + ")"
                    : "s.lp_copy + greatest((SELECT max(" + target.quote(column.name()) + ") FROM " + target.name()
                            + "), (SELECT max(" + column.staged() + ") FROM " + staged + "))";
        });
        return List.of(
                "UPDATE %1$s e SET lp_copy = n FROM (SELECT lp_seen AS seen, row_number() OVER () AS n FROM %1$s WHERE %2$s) r WHERE lp_seen = seen"
                        .formatted(staged, Edit.Action.UPDATE.condition()),
                "WITH parked AS (" + update + " AND " + Edit.changesAny(List.copyOf(parked))
                        + " RETURNING s.lp_seen AS was, " + target.rowDigest() + " AS now)\nUPDATE " + staged
                        + " SET lp_seen = now FROM parked WHERE lp_seen = was");
    }

    List<String> inserts(String condition) {
        List<RepairedColumn> columns = target.writable();
        return !may(Edit.Action.INSERT)
                ? List.of()
                : List.of("INSERT INTO " + target.name()
                        + columns.stream()
                                .map(column -> target.quote(column.name()))
                                .collect(joining(", ", " (", ") ")) + target.overriding
                        + "SELECT * FROM (SELECT "
                        + columns.stream()
                                .map(column -> column.staged() + " AS " + target.quote(column.name()))
                                .collect(joining(", "))
                        + " FROM " + staged + " WHERE " + Edit.Action.INSERT.condition() + ") t"
                        + (condition.isEmpty() ? "" : " WHERE TRUE" + condition));
    }

    /** A trigger or a default may have undone an edit, or put a new row outside the filter, where each run would add it again. */
    void verify(Script script, String condition) {
        script.failIfAny(
                "(" + stage.pending(this) + ") p" + condition,
                "Rolled back: rows of " + target.reference
                        + " would still differ. Look at its triggers and defaults, and at the where.",
                target.sql);
    }

    String tally() {
        return "SELECT " + target.sql.literal(target.reference.toString())
                + " AS repaired, lp_action AS action, count(*) AS row_count FROM " + staged + " GROUP BY 2 ORDER BY 2";
    }
}

package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.repair.Constraints;
import dev.loadproof.warehouse.repair.RepairSql;
import dev.loadproof.warehouse.types.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Judges the edits by the target's foreign and unique keys. It refuses what no order of statements could do, and notes what
 * needs a special one. A key that cannot be judged here is left to the script, which then fails as a whole.
 */
record KeyCheck(List<TableRepair> tables, List<Link> links, KeyCounts counts) {
    private static final int MOST_ROUNDS = 100;
    private static final String DELETES = Edit.Action.DELETE.condition();
    private static final String UPDATES = Edit.Action.UPDATE.condition();
    private static final String INSERTS = Edit.Action.INSERT.condition();

    void run() {
        for (Link link : links) {
            if (link.parent() != null) {
                checkReferredRows(link, link.parent());
            }
            if (link.child() != null) {
                checkReferringRows(link, link.child());
            }
        }
        tables.forEach(table -> table.target
                .constraints
                .uniques()
                .forEach(unique -> table.target
                        .plainColumns(unique.columns())
                        .ifPresent(columns -> checkUnique(table, unique, columns))));
        tables.stream()
                .filter(table -> table.target.comparison.target().filter() != null)
                .forEach(this::checkKeysOutside);
    }

    /** A missing key may be there after all, in a row that the filter leaves out. Only a primary key says that it must not repeat. */
    private void checkKeysOutside(TableRepair table) {
        List<String> key = table.edits.key().stream().map(RepairedColumn::name).toList();
        long outside = table.target
                .plainColumns(key)
                .filter(columns -> !columns.isEmpty())
                .map(columns -> afterwards(
                        KeyCounts.after(table.edits, columns, INSERTS + " AND lp_seen IS NULL"),
                        table.target.reference,
                        null,
                        key,
                        "> 0"))
                .orElse(0L);
        String finding =
                "rows outside the where have " + outside + " of the missing keys, which would then be there twice";
        if (outside > 0
                && Set.copyOf(key)
                        .equals(Set.copyOf(
                                table.target.comparison.target().relation().primaryKey()))) {
            throw table.target.refusal(finding + ". Widen the where");
        } else if (outside > 0) {
            table.warnings.add(StringUtils.capitalize(finding) + ".");
        }
    }

    private static String leaving(Edits edits, List<RepairedColumn> columns) {
        return KeyCounts.before(edits, columns, Edit.changesAny(columns));
    }

    private static String arriving(Edits edits, List<RepairedColumn> columns) {
        return KeyCounts.after(edits, columns, "NOT " + DELETES + " AND " + Edit.changesAny(columns));
    }

    /** How many of the candidates that table would hold, once repaired, in a number of rows that meets the test. */
    private long afterwards(
            String candidates, TableReference name, @Nullable TableRepair repair, List<String> names, String test) {
        if (repair == null) {
            return counts.count(candidates, name, names, List.of(), List.of(), test)
                    .orElse(0);
        }
        return repair.target
                .plainColumns(names)
                .map(columns -> counts.count(
                                candidates,
                                name,
                                names,
                                List.of(leaving(repair.edits, columns)),
                                List.of(arriving(repair.edits, columns)),
                                test)
                        .orElse(0))
                .orElse(0L);
    }

    private void checkReferredRows(Link link, TableRepair parent) {
        Optional<List<RepairedColumn>> referred =
                parent.target.plainColumns(link.key().parentColumns());
        long orphaned = referred.map(columns -> afterwards(
                        leaving(parent.edits, columns),
                        link.childTable(),
                        link.child(),
                        link.key().columns(),
                        "> 0"))
                .orElse(0L);
        if (orphaned > 0) {
            throw parent.target.refusal(
                    link + " would still refer to " + orphaned + " of the rows that must go or change their key"
                            + (link.key().cascades() ? ", and the change would cascade" : "")
                            + ". Repair both tables together, or settle those references first");
        }
        if (parent.target.sql.foreignKeyChecks() != RepairSql.ForeignKeyChecks.AGAINST_COMMITTED_ROWS) {
            return;
        }
        Function<String, Optional<Boolean>> isReferredNow = condition -> referred.map(columns -> afterwards(
                        KeyCounts.before(parent.edits, columns, condition),
                        link.childTable(),
                        null,
                        link.key().columns(),
                        "> 0")
                > 0);
        if (isReferredNow
                .apply(UPDATES + " AND " + Edit.changesAny(parent.rewriting()))
                .orElse(false)) {
            throw parent.target.refusal(parent.target.sql.engineName() + " cannot update an indexed or nested column ("
                    + parent.rewriting().stream()
                            .filter(parent.edits::updates)
                            .map(RepairedColumn::name)
                            .collect(joining(", "))
                    + ") of a row that " + link + " refers to. Load both tables again, or exclude that column");
        }
        parent.deletesLater |= parent.edits.count(Edit.Action.DELETE) > 0
                && link.child() != null
                && isReferredNow.apply(DELETES).orElse(true);
        if (link.isSelfReference()) {
            referred.ifPresent(ids -> parent.target
                    .plainColumns(link.key().columns())
                    .ifPresent(references -> {
                        List<RepairedColumn> both =
                                Stream.concat(ids.stream(), references.stream()).toList();
                        parent.insertRounds += depth(parent, KeyCounts.after(parent.edits, both, INSERTS), ids.size());
                        if (parent.insertRounds > 0
                                && ids.stream()
                                        .anyMatch(id -> parent.edits.any(
                                                INSERTS + " AND " + parent.edits.after(id) + " IS NULL"))) {
                            throw parent.target.refusal(
                                    "its missing rows refer to each other, and some have NULL in the key that is referred to. Drop the foreign key first");
                        }
                        parent.deleteRounds += depth(parent, KeyCounts.before(parent.edits, both, DELETES), ids.size());
                    }));
        }
    }

    /** The longest chain among rows that each have an id and a reference, of so many columns. */
    private int depth(TableRepair table, String rows, int width) {
        Session scratch = counts.scratch();
        String refers = IntStream.range(0, width)
                .mapToObj(i -> "c.c" + (width + i) + " = p.c" + i)
                .collect(joining(" AND "));
        scratch.update("CREATE OR REPLACE TEMPORARY TABLE chain AS " + rows);
        int depth = 0;
        for (; scratch.count("chain") > 0; depth++) {
            if (depth == MOST_ROUNDS
                    || scratch.update(
                                    "DELETE FROM chain c WHERE NOT EXISTS (SELECT 1 FROM chain p WHERE " + refers + ")")
                            == 0) {
                throw table.target.refusal(
                        "its differing rows refer to each other in a circle, or in a chain of more than " + MOST_ROUNDS
                                + ", which " + table.target.sql.engineName()
                                + " cannot write. Drop the foreign key first");
            }
        }
        return depth;
    }

    private void checkReferringRows(Link link, TableRepair child) {
        long unknown = child.target
                .plainColumns(link.key().columns())
                .map(columns -> afterwards(
                        arriving(child.edits, columns),
                        link.parentTable(),
                        link.parent(),
                        link.key().parentColumns(),
                        "< 1"))
                .orElse(0L);
        if (unknown > 0) {
            throw child.target.refusal("its foreign key ("
                    + String.join(", ", link.key().columns()) + ") would refer to " + unknown + " rows that "
                    + link.parentTable() + " lacks. Repair both tables together, or that one first");
        }
    }

    private void checkUnique(TableRepair table, Constraints.Unique unique, List<RepairedColumn> columns) {
        Edits edits = table.edits;
        String arriving = arriving(edits, columns);
        String moves = UPDATES + " AND " + Edit.changesAny(columns);
        String freed = table.deletesLater ? KeyCounts.before(edits, columns, moves) : leaving(edits, columns);
        // Every row with such a key was compared, and none of the new keys was among them.
        boolean isFree = table.target.comparison.target().filter() == null
                && !edits.key().isEmpty()
                && columns.containsAll(edits.key())
                && !edits.any(INSERTS + " AND lp_seen IS NOT NULL");
        long repeated = counts.count(
                        arriving,
                        isFree ? null : table.target.reference,
                        unique.columns(),
                        isFree ? List.of() : List.of(freed),
                        List.of(arriving),
                        "> 1")
                .orElse(0);
        String names = "(" + String.join(", ", unique.columns()) + ")";
        if (repeated > 0) {
            throw table.target.refusal("its unique key " + names + " would hold " + repeated
                    + " values twice. The source repeats them, or a row that stays has them"
                    + (table.target.comparison.target().filter() == null ? "" : ", perhaps outside the where")
                    + ". Settle those rows first, or drop the key");
        }
        if (unique.isCheckedRowByRow()
                && counts.scratch()
                                .count("((" + KeyCounts.after(edits, columns, moves) + ") INTERSECT ("
                                        + KeyCounts.before(edits, columns, moves) + "))")
                        > 0) {
            List<RepairedColumn> parked = columns.stream()
                    .filter(column -> edits.updates(column) && canPark(table, column))
                    .toList();
            if (edits.any(moves + " AND NOT " + Edit.changesAny(parked))) {
                throw table.target.refusal("rows trade values of its unique key " + names
                        + ", which is checked row by row. Make the key DEFERRABLE");
            }
            table.parked.addAll(parked);
        }
    }

    /** Whether the column can hold a value that no row has, for a moment, without a foreign key taking notice. */
    private boolean canPark(TableRepair table, RepairedColumn column) {
        boolean isReferred = links.stream()
                .anyMatch(link -> table.equals(link.parent())
                        && link.key().parentColumns().contains(column.name()));
        boolean refers = links.stream()
                .anyMatch(link ->
                        table.equals(link.child()) && link.key().columns().contains(column.name()));
        Kind kind = column.stored().type().kind();
        return !isReferred && (column.stored().nullable() || (!refers && (kind.isText() || kind.isExactNumber())));
    }
}

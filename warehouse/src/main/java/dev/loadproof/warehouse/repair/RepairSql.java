package dev.loadproof.warehouse.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Operand;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a repair script is written for one engine. The user's own client runs it, in a session that we have not set up. */
public interface RepairSql {

    /** When an engine judges foreign keys, which decides the order of a script. */
    enum ForeignKeyChecks {
        NEVER,
        /** Once a statement has ended, and one statement can change many tables. */
        AFTER_EACH_STATEMENT,
        /** Row by row, and a row counts as referred to until the end of that reference is committed. */
        AGAINST_COMMITTED_ROWS
    }

    /** The remark is for whoever reads the script. It may be empty, and is safe in a comment. */
    record Row(List<@Nullable String> cells, String remark) {}

    String engineName();

    ForeignKeyChecks foreignKeyChecks();

    /** Empty for a view, and whatever else holds no rows of its own. */
    Optional<Constraints> constraintsOf(Session session, TableReference table);

    /** The statements that make the client's session read and print values as this one does. */
    List<String> settings(Session session);

    /** One line, which the engine's client passes on as it is. */
    String literal(String text);

    /** What stands after FROM for these rows of text, under those quoted names. */
    default String listed(List<Row> rows, List<String> names) {
        return rows.stream()
                .map(row -> (row.remark.isEmpty() ? "" : "  -- " + row.remark + "\n")
                        + row.cells.stream()
                                .map(cell -> cell == null ? "NULL" : literal(cell))
                                .collect(joining(", ", "  (", ")")))
                .collect(joining(",\n", "(VALUES\n", ") AS v (" + String.join(", ", names) + ")"));
    }

    /** A value of the column's type, from SQL for its text in the column's domain. */
    String fromText(String text, Operand column);

    /** SQL for a text that a cast in this engine reads back, where it keeps more of the value than its domain does. */
    Optional<String> ownText(String value, ColumnType type);

    /** The name of a temporary table that serves the given one. */
    String temporary(TableReference beside, String name);

    default String createTemporary(String name, String columns) {
        return "CREATE OR REPLACE TEMPORARY TABLE " + name + " (" + columns + ")";
    }

    /** If so, settings and temporary tables come before the transaction. */
    default boolean ddlCommits() {
        return false;
    }

    /** Keeps others from changing a table, and from referring to its rows, until the commit. */
    default Optional<String> lock(String table) {
        return Optional.empty();
    }

    /** Tells the planner how large a temporary table has become. */
    default Optional<String> analyze(String table) {
        return Optional.empty();
    }

    /** What stands after FROM, as a script names it. */
    default String inScript(String from) {
        return from;
    }
}

package dev.loadproof.comparison.repair;

import java.util.ArrayList;
import java.util.List;
import dev.loadproof.model.Role;
import org.apache.commons.lang3.StringUtils;
import static java.util.stream.Collectors.joining;
import static java.util.Objects.requireNonNullElse;
/** Edits as literal values. Each is made only if the rows that it is about are still as they were read. */
record LiteralStage() implements Stage {
    private static final int LONGEST_REMARK = 300;

    @Override
    public void fill(TableRepair table, Script script) {
        TargetTable target = table.target;
        String names = target.columns.stream().map(column -> ", " + target.quote(column.name())).collect(joining());
        String typed = target.columns.stream().map(column -> ", " + column.valueOf("v." + target.quote(column.name()), target.sql)).collect(joining());
        ValuesList list = new ValuesList(target, values -> script.statement(
                "INSERT INTO " + table.staged + " SELECT " + LEADING + typed + "\nFROM " + values + " AS v (" + LEADING + names + ")"));
        script.comment("Each line: action, digest of the row as it was read, its copies, the copy meant, which columns change" + names);
        List<RepairedColumn> lookUps = table.lookUps();
        table.edits.forEach(edit -> {
            List<String> literals = new ArrayList<>(List.of(
                    edit.action().literal(),
                    list.literal(edit.seen()),
                    Long.toString(edit.had()),
                    Long.toString(edit.copy()),
                    list.literal(edit.changes().replace(Edit.ACCEPTED, Edit.SAME))));
            for (RepairedColumn column : target.columns) {
                boolean isWritten = edit.action() != Edit.Action.DELETE && edit.changes(column);
                literals.add(list.literal(
                        isWritten ? edit.texts().get(column.position()) : lookUps.contains(column) ? edit.before().get(column.position()) : null));
            }
            list.add(edit.action() == Edit.Action.INSERT ? "" : "  " + Script.commentOf("now " + present(table.edits, edit)), literals);
        });
        list.flush();
        if (table.edits.count(Edit.Action.INSERT) > 0) {
            identifyNewRows(table, script);
        }
        target.sql.analyze(table.staged).ifPresent(script::statement);
        script.comment("A row that has changed since it was read, or is repaired already, is skipped.");
        script.statement("UPDATE " + table.staged + " SET lp_action = 'skip' WHERE lp_seen IN (SELECT lp_seen FROM " + counted(table) + " WHERE coalesce(lp_found, 0) <> lp_had)");
    }

    /** For whoever reviews the script: the values that are about to be lost. */
    private static String present(Edits edits, Edit edit) {
        return StringUtils.abbreviate(
                edits.target.columns.stream()
                        .filter(column -> edit.changes(column) || edits.key().contains(column))
                        .map(column -> column.name() + " = " + requireNonNullElse(column.compared().display(edit.before().get(column.position()), Role.TARGET), "NULL"))
                        .collect(joining(", ", "(", ")")),
                LONGEST_REMARK);
    }

    /** Only the target can say what digest a new row will have. */
    private static void identifyNewRows(TableRepair table, Script script) {
        TargetTable target = table.target;
        String inserts = Edit.Action.INSERT.condition();
        List<RepairedColumn> key = table.edits.key();
        if (!key.isEmpty()) {
            script.comment("A missing key that has appeared since is not inserted.");
            script.statement("UPDATE " + table.staged + " SET lp_action = 'skip' WHERE " + inserts + " AND lp_seen IS NULL AND "
                    + target.digest(key, RepairedColumn::staged) + " IN (SELECT " + target.digest(key, target::stored) + " FROM " + table.candidates() + ")");
        }
        String digest = target.digest(target.columns, RepairedColumn::staged);
        script.statement("UPDATE " + table.staged + " SET lp_seen = " + digest + " WHERE " + inserts + " AND lp_had = 0");
        if (table.edits.any(inserts + " AND lp_had <> '0'")) {
            script.statement("UPDATE " + table.staged + " SET lp_had = 0, lp_seen = " + digest + " WHERE " + inserts + " AND lp_seen <> " + digest);
        }
    }

    /** The edits, each with the number of rows that have its digest now. */
    private static String counted(TableRepair table) {
        return table.staged + " LEFT JOIN (SELECT " + table.target.rowDigest() + " AS lp_digest, count(*) AS lp_found\n  FROM "
                + table.candidates() + " GROUP BY 1) n ON lp_digest = lp_seen";
    }

    @Override
    public String pending(TableRepair table) {
        return "SELECT lp_action FROM " + counted(table) + " WHERE lp_action <> 'skip' AND coalesce(lp_found, 0) = lp_had";
    }
}

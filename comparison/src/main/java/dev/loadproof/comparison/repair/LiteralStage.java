package dev.loadproof.comparison.repair;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.model.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Edits as literal values. Each is made only if the rows that it is about are still as they were read. */
record LiteralStage() implements Stage {
    private static final int LONGEST_REMARK = 300;

    @Override
    public void fill(TableRepair table, Script script) {
        TargetTable target = table.target;
        List<String> names = Stream.concat(
                        Stream.of("lp_action", "lp_seen", "lp_had", "lp_copy", "lp_changes"),
                        target.columns.stream().map(column -> target.quote(column.name())))
                .toList();
        String typed = target.columns.stream()
                .map(column -> ", " + column.valueOf(target.quote(column.name()), target.sql))
                .collect(joining());
        LiteralRows rows = new LiteralRows(
                target,
                names,
                from -> script.statement("INSERT INTO " + table.staged
                        + " SELECT lp_action, lp_seen, CAST(lp_had AS BIGINT), CAST(lp_copy AS BIGINT), lp_changes"
                        + typed + "\nFROM " + from));
        script.comment(
                "Each line: action, digest of the row as it was read, its copies, the copy meant, which columns change, their values.");
        List<RepairedColumn> lookUps = table.lookUps();
        table.edits.forEach(edit -> {
            List<@Nullable String> cells = new ArrayList<>(Arrays.asList(
                    Names.fold(edit.action().name()),
                    edit.seen(),
                    Long.toString(edit.had()),
                    Long.toString(edit.copy()),
                    edit.changes()));
            for (RepairedColumn column : target.columns) {
                boolean isWritten = edit.action() != Edit.Action.DELETE && edit.changes(column);
                cells.add(
                        isWritten
                                ? edit.texts().get(column.position())
                                : lookUps.contains(column) ? edit.before().get(column.position()) : null);
            }
            rows.add(cells, edit.action() == Edit.Action.INSERT ? "" : "now " + present(table.edits, edit));
        });
        rows.flush();
        if (table.edits.count(Edit.Action.INSERT) > 0) {
            identifyNewRows(table, script);
        }
        target.sql.analyze(table.staged).ifPresent(script::statement);
        script.comment("A row that has changed since it was read, or is repaired already, is skipped.");
        script.statement("UPDATE " + table.staged + " SET lp_action = 'skip' WHERE lp_seen IN (SELECT lp_seen FROM "
                + counted(table) + " WHERE coalesce(lp_found, 0) <> lp_had)");
    }

    /** For whoever reviews the script: the values that are about to be lost. */
    private static String present(Edits edits, Edit edit) {
        return StringUtils.abbreviate(
                edits.target.columns.stream()
                        .filter(column -> edit.changes(column) || edits.key().contains(column))
                        .map(column -> column.name() + " = "
                                + requireNonNullElse(
                                        column.compared().display(edit.before().get(column.position()), Role.TARGET),
                                        "NULL"))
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
            script.statement("UPDATE " + table.staged + " SET lp_action = 'skip' WHERE " + inserts
                    + " AND lp_seen IS NULL AND " + target.digest(key, RepairedColumn::staged) + " IN (SELECT "
                    + target.digest(key, target::stored) + " FROM " + table.candidates() + ")");
        }
        String digest = target.digest(target.columns, RepairedColumn::staged);
        script.statement(
                "UPDATE " + table.staged + " SET lp_seen = " + digest + " WHERE " + inserts + " AND lp_had = 0");
        if (table.edits.any(inserts + " AND lp_had <> '0'")) {
            script.statement("UPDATE " + table.staged + " SET lp_had = 0, lp_seen = " + digest + " WHERE " + inserts
                    + " AND lp_seen <> " + digest);
        }
    }

    /** The edits, each with the number of rows that have its digest now. */
    private static String counted(TableRepair table) {
        return table.staged + " LEFT JOIN (SELECT " + table.target.rowDigest()
                + " AS lp_digest, count(*) AS lp_found\n  FROM " + table.candidates()
                + " GROUP BY 1) n ON lp_digest = lp_seen";
    }

    @Override
    public String pending(TableRepair table) {
        return "SELECT lp_action FROM " + counted(table)
                + " WHERE lp_action <> 'skip' AND coalesce(lp_found, 0) = lp_had";
    }
}

package dev.loadproof.comparison.repair;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.rules.RuleEvaluator;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What a script says of itself: what was compared, when, and how many rows it touches. */
record Header(int compared, List<String> warnings) {

    void write(List<TableRepair> tables, Script script) {
        TargetTable first = tables.get(0).target;
        script.comment("Loadproof repair for " + first.sql.engineName() + ", connection " + first.reference.connection()
                + ". Loadproof has run none of it.");
        script.comment("It touches " + rowsOf(tables) + ", in " + tables.size() + " of " + compared
                + (compared == 1 ? " table" : " tables") + " compared.");
        script.comment(
                tables.stream().anyMatch(table -> table.deletesLater)
                        ? "It is several transactions, since " + first.sql.engineName()
                                + " deletes a row only once the references to it are gone and committed."
                        : "It is one transaction.");
        warnings.forEach(warning -> script.comment("Warning: " + warning));
        for (TableRepair table : tables) {
            PreparedComparison comparison = table.target.comparison;
            script.paragraph("Source " + comparison.spec().source() + ", target "
                    + comparison.spec().target() + ", read at " + table.edits.readAt.truncatedTo(ChronoUnit.SECONDS));
            script.comment("  " + rowsOf(List.of(table)));
            list(script, "key", table.edits.key().stream().map(RepairedColumn::name));
            comparison
                    .sides()
                    .forEach(side -> list(script, "where, in the " + side.role(), Stream.ofNullable(side.filter())));
            list(script, "left out", comparison.pairing().excluded().stream());
            list(script, "rules", new RuleEvaluator(comparison).effects().keySet().stream());
            table.warnings.stream()
                    .filter(warning -> !warnings.contains(warning))
                    .forEach(warning -> script.comment("  Warning: " + warning));
            script.comment(
                    table.stage instanceof QueriedStage
                            ? "  Set-based: it takes both tables as they are when it runs."
                            : "  Literal values: a row that has changed since it was read is skipped.");
        }
    }

    private static void list(Script script, String title, Stream<String> items) {
        String joined = items.collect(joining(", "));
        if (!joined.isEmpty()) {
            script.comment("  " + title + ": " + joined);
        }
    }

    private static String rowsOf(List<TableRepair> tables) {
        ToLongFunction<Edit.Action> count = action ->
                tables.stream().mapToLong(table -> table.edits.count(action)).sum();
        long all = Stream.of(Edit.Action.values()).mapToLong(count).sum();
        return all + (all == 1 ? " row (" : " rows (") + count.applyAsLong(Edit.Action.INSERT) + " to add, "
                + count.applyAsLong(Edit.Action.UPDATE) + " to change, " + count.applyAsLong(Edit.Action.DELETE)
                + " to remove)";
    }
}

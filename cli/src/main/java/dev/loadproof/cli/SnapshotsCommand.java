package dev.loadproof.cli;

import dev.loadproof.report.export.Terminal;
import dev.loadproof.warehouse.ledger.TableSnapshots;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshots",
        description = "List the points in a table's past that compare can read.",
        footer = {"", "Example:", "  loadproof compare wh:raw.orders@before:LOAD_ID wh:raw.orders@after:LOAD_ID"})
final class SnapshotsCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "TABLE", description = "connection:schema.table")
    private String table;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    @Override
    public void run() {
        List<TableSnapshots.State> states = server.client().snapshots(table);
        List<List<String>> lines = new ArrayList<>(List.of(List.of("SNAPSHOT", "COMMITTED", "ROWS")));
        states.forEach(state ->
                lines.add(List.of(state.reference(), state.committedAt().toString(), Terminal.number(state.rows()))));
        output.print(Map.of("snapshots", states), out -> {
            if (states.isEmpty()) {
                out.println(Terminal.visible(
                        "No states of " + table + " are kept. Set snapshots: N for it in loadproof.yml, and load it."));
            } else {
                Terminal.printTable(lines, Set.of(2), out);
            }
        });
    }
}

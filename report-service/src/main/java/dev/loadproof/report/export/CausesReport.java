package dev.loadproof.report.export;

import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A run's mismatches by cause, for a terminal. */
public final class CausesReport {
    private static final int PLACES_SHOWN = 3;

    private CausesReport() {}

    /** Prints a table and an empty line; nothing if fewer than two pairs differ, since then there is nothing to group. */
    public static void print(Run run, PrintWriter out) {
        if (run.summary().getOrDefault("mismatch", 0L) < 2) {
            return;
        }
        List<List<String>> table = new ArrayList<>(List.of(List.of("CAUSE", "TABLES", "WHERE")));
        CauseGroup.of(run.listedResults())
                .forEach(group -> table.add(
                        List.of(group.title(), Terminal.number(group.tables()), Wording.places(group, PLACES_SHOWN))));
        Terminal.printTable(table, Set.of(1), out);
        out.println();
    }
}

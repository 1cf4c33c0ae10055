package dev.loadproof.report.export;

import dev.loadproof.model.run.Estimate;
import dev.loadproof.report.result.Prepared;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An estimate for people to read. */
public final class EstimateReport {
    private EstimateReport() {}

    public static void print(Prepared prepared, PrintWriter out) {
        Estimate estimate = prepared.estimate();
        List<List<String>> table =
                new ArrayList<>(List.of(List.of("SOURCE", "TARGET", "SOURCE ROWS", "TARGET ROWS", "SIZE")));
        estimate.largest()
                .forEach(part -> table.add(List.of(
                        part.source(),
                        part.target(),
                        Terminal.number(part.sourceRows()),
                        Terminal.number(part.targetRows()),
                        Estimate.size(part.bytes()))));
        Terminal.printTable(table, Set.of(2, 3, 4), out);
        if (estimate.comparisons() > estimate.largest().size()) {
            out.println("and "
                    + Terminal.number(
                            estimate.comparisons() - estimate.largest().size()) + " smaller");
        }
        out.println();
        estimate.warnings().forEach(warning -> out.println("warning: " + Terminal.visible(warning)));
        out.println(Terminal.counted(estimate.comparisons(), "comparison") + " would read about "
                + Terminal.counted(estimate.rows(), "row") + " and " + Estimate.size(estimate.bytes())
                + ". Nothing has been compared.");
        List<String> key = prepared.suggestedKey();
        if (key != null && !key.isEmpty()) {
            out.println("Last time the key was " + Terminal.visible(String.join(",", key)) + ".");
        }
        if (prepared.confirmation() != null && prepared.expiresAt() != null) {
            out.println("Until " + Wording.time(prepared.expiresAt())
                    + ", this runs it on the same server: loadproof compare --confirm "
                    + Terminal.visible(prepared.confirmation()));
        }
    }
}

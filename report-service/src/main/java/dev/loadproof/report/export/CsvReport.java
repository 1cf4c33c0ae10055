package dev.loadproof.report.export;

import static java.util.stream.Collectors.joining;

import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run as CSV, with a line per pair of tables. */
final class CsvReport {
    private CsvReport() {}

    static void print(Run run, PrintWriter out) {
        out.println("source,target,verdict,kinds," + String.join(",", Count.keys())
                + ",changed_columns,error,causes,exact");
        for (Result result : run.listedResults()) {
            out.println(String.join(
                    ",",
                    field(result.source()),
                    field(result.target()),
                    field(result.verdict()),
                    field(String.join(" ", result.kinds())),
                    String.join(",", Count.of(result, Long::toString)),
                    field(result.columns().stream()
                            .map(Result.ChangedColumn::name)
                            .collect(joining(";"))),
                    field(result.error()),
                    field(CauseGroup.of(List.of(result)).stream()
                            .map(CauseGroup::cause)
                            .collect(joining(" "))),
                    result.rows() == null ? "" : Boolean.toString(result.rows().exact())));
        }
    }

    /** An apostrophe keeps a spreadsheet from running a name as a formula. */
    private static String field(@Nullable String text) {
        String safe = text == null ? "" : text.matches("(?s)\\s*[-=+@＝＋－＠].*|[\\t\\r\\n].*") ? "'" + text : text;
        return safe.matches("(?s).*[\",;\\t\\r\\n].*") ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
    }
}

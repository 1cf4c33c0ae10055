package dev.loadproof.report.export;

import static java.util.stream.Collectors.joining;

import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A run as CSV, with a line per pair of tables. */
public final class CsvReport {
    private CsvReport() {}

    public static void print(Run run, PrintWriter out) {
        out.println(
                "source,target,verdict,kinds,source_rows,target_rows,unchanged,accepted,changed,added,removed,changed_columns,error");
        for (Result result : run.listedResults()) {
            Result.Rows rows = result.rows();
            String counts = rows == null
                    ? ",,,,,,"
                    : LongStream.of(
                                    rows.source(),
                                    rows.target(),
                                    rows.unchanged(),
                                    rows.accepted(),
                                    rows.changed(),
                                    rows.added(),
                                    rows.removed())
                            .mapToObj(Long::toString)
                            .collect(joining(","));
            out.println(String.join(
                    ",",
                    field(result.source()),
                    field(result.target()),
                    field(result.verdict()),
                    field(String.join(" ", result.kinds())),
                    counts,
                    field(result.columns().stream()
                            .map(Result.ChangedColumn::name)
                            .collect(joining(";"))),
                    field(result.error())));
        }
    }

    /** An apostrophe keeps a spreadsheet from running a name as a formula. */
    private static String field(@Nullable String text) {
        String safe = text == null ? "" : text.matches("(?s)\\s*[-=+@].*|[\\t\\r].*") ? "'" + text : text;
        return safe.matches("(?s).*[\",;\\t\\r\\n].*") ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
    }
}

package dev.loadproof.report.export;

import static java.util.stream.Collectors.joining;

import dev.loadproof.report.result.CauseGroup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** A run as CSV, with a line per pair of tables. */
final class CsvReport {
    private static final CSVFormat QUOTED =
            CSVFormat.DEFAULT.builder().setQuoteMode(QuoteMode.ALL).get();

    private CsvReport() {}

    static void print(Run run, PrintWriter out) {
        out.println("source,target,verdict,kinds," + String.join(",", Count.keys())
                + ",changed_columns,error,causes,exact,in_flight,standing,stale,control_totals");
        for (Result result : run.listedResults()) {
            List<@Nullable String> fields =
                    new ArrayList<>(Arrays.asList(result.source(), result.target(), result.verdict()));
            fields.add(String.join(" ", result.kinds()));
            fields.addAll(Count.digitsOf(result));
            fields.add(result.columns().stream().map(Result.ChangedColumn::name).collect(joining(";")));
            fields.add(result.error());
            fields.add(CauseGroup.of(List.of(result)).stream()
                    .map(CauseGroup::cause)
                    .collect(joining(" ")));
            fields.add(
                    result.rows() == null
                            ? null
                            : Boolean.toString(result.rows().exact()));
            fields.add(
                    result.rows() == null
                            ? null
                            : Objects.toString(result.rows().inFlight(), null));
            fields.add(Standing.of(result).name());
            fields.add(Boolean.toString(result.stale()));
            fields.add(String.join("; ", Wording.controlTotals(result)));
            out.println(fields.stream().map(CsvReport::field).collect(joining(",")));
        }
    }

    /**
     * An apostrophe keeps a spreadsheet from running a name as a formula. Some spreadsheets split at semicolons and tabs
     * too, so a field that holds one is quoted.
     */
    static String field(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return "";
        }
        String safe = text.matches("(?s)\\s*[-=+@＝＋－＠].*|[\\t\\r\\n].*") ? "'" + text : text;
        return (safe.contains(";") || safe.contains("\t") ? QUOTED : CSVFormat.DEFAULT).format(safe);
    }
}

package dev.loadproof.warehouse.duckdb;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.SqlErrors;
import java.io.File;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words DuckDB's errors for users. */
final class DuckDbErrors {
    private static final Pattern ERROR =
            Pattern.compile("(?m)^(?:Error: |java\\.sql\\.SQLException: )*([A-Za-z ]+ Error): (.*)");
    private static final Pattern CONFLICT = Pattern.compile("TransactionContext Error: .*[Cc]onflict");
    private static final Pattern CSV_LINE = Pattern.compile("CSV Error on Line: (\\d+)");
    private static final Pattern CSV_FILE = Pattern.compile("(?m)^ +file = (.*)");
    private static final Pattern CSV_FIELDS = Pattern.compile("(?m)^Expected Number of Columns: (\\d+) Found: (\\d+)");

    /** Errors about names and files, which quote no data. */
    private static final Set<String> WITHOUT_VALUES = Set.of(
            "Catalog Error",
            "Binder Error",
            "Parser Error",
            "IO Error",
            "Permission Error",
            "Out of Memory Error",
            "Connection Error");

    private DuckDbErrors() {}

    static LoadproofException explain(SQLException failure, String engine) {
        String text = String.valueOf(failure.getMessage());
        Matcher csvLine = CSV_LINE.matcher(text);
        if (csvLine.find()) {
            return LoadproofException.invalid(csvProblem(text, csvLine.group(1)));
        }
        if (text.contains("Could not set lock on file")) {
            return LoadproofException.unavailable(
                    engine + " is held by another process, and a DuckDB file can have only one."
                            + " If that is loadproof up, pass --server with its address; otherwise close it.",
                    failure);
        }
        if (CONFLICT.matcher(text).find()) {
            return LoadproofException.locked(engine);
        }
        // The driver sometimes wraps the real error, which then comes last.
        String category = "an error";
        String cause = text.lines().findFirst().orElse("");
        for (Matcher error = ERROR.matcher(text); error.find(); ) {
            category = error.group(1);
            cause = error.group(2);
        }
        if (category.equals("Invalid Input Error") && cause.startsWith(SqlErrors.OWN)) {
            return LoadproofException.invalid(cause.substring(SqlErrors.OWN.length()), failure);
        }
        String full = engine + " reports " + category + ": " + cause
                + (category.equals("Out of Memory Error") ? ". Set LOADPROOF_MEMORY higher, as in 8g." : "");
        String withheld = engine + " reports " + category
                + ", whose text is withheld because it may quote a value. Run the same SQL in DuckDB to see it.";
        return WITHOUT_VALUES.contains(category)
                ? LoadproofException.invalid(full, failure).orWithoutEngineText(withheld)
                : LoadproofException.invalid(withheld).withDetail(full);
    }

    private static String csvProblem(String text, String line) {
        Matcher file = CSV_FILE.matcher(text);
        Matcher fields = CSV_FIELDS.matcher(text);
        String place = (file.find() ? new File(file.group(1)).getName() : "The file") + " line " + line;
        if (fields.find()) {
            return place + " does not have the " + fields.group(1)
                    + " fields of the header. Correct the line, or quote the field that holds a separator.";
        }
        if (text.contains("Invalid unicode")) {
            return place + " is not UTF-8. Save the file as UTF-8.";
        }
        if (text.contains("Maximum line size")) {
            return place + " is longer than 2 MB, or opens a quote that is never closed. Correct the line.";
        }
        return place
                + " is not valid CSV: a quote is not closed, or the line ends differently from the others. Correct the line.";
    }
}

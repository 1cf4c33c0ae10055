package dev.loadproof.warehouse.snowflake;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.load.Statements;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of COPY's result.
 *
 * @param firstError may quote a value */
record CopyResult(
        String file,
        String status,
        long parsed,
        long loaded,
        @Nullable String line,
        @Nullable String column,
        @Nullable String firstError) {
    /** Every row, since with most settings of ON_ERROR a fault shows nowhere else. */
    static List<CopyResult> of(Statements sql, String copy) {
        return sql.onlyPlans(copy)
                ? List.of()
                : sql.session().list(copy, row -> {
                    if (row.getMetaData().getColumnCount() == 1) {
                        throw LoadproofException.invalid(
                                "Snowflake's COPY found no file to load. Check that the files are still there.");
                    }
                    return new CopyResult(
                            row.getString("file"),
                            row.getString("status"),
                            row.getLong("rows_parsed"),
                            row.getLong("rows_loaded"),
                            row.getString("first_error_line"),
                            row.getString("first_error_column_name"),
                            row.getString("first_error"));
                });
    }

    void requireWhole() {
        if (!status.equals("LOADED") || loaded != parsed) {
            String place = file + (line == null ? "" : " line " + line) + (column == null ? "" : ", column " + column)
                    + ": Snowflake loaded " + loaded + " of its " + parsed + " rows";
            String wayOut = ". Correct the file, or pass --on-error continue to set such rows aside.";
            throw LoadproofException.invalid(place + wayOut)
                    .withDetail(place + (firstError == null ? "" : " (" + firstError + ")") + wayOut);
        }
    }
}

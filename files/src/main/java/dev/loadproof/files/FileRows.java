package dev.loadproof.files;

import static java.util.stream.Collectors.joining;

import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some files, good and bad, as SQL for any DuckDB.
 *
 * @param from what stands after FROM, without an alias; it has the five columns named below
 * @param hasProblems whether any row has a {@link #PROBLEM}
 */
public record FileRows(String from, List<Field> fields, boolean hasProblems) {
    /** The file's place in the list, from 0. */
    public static final String FILE = "lp_file";
    /** The row's place in its file, from 1. Reading it, or the line, can cost a query its parallelism. */
    public static final String ROW = "lp_row";
    /** The line on which the row starts; NULL for Parquet. */
    public static final String LINE = "lp_line";
    /** NULL, or why the row has no fields, as in "has 4 fields where the header has 3". It quotes no value. */
    public static final String PROBLEM = "lp_problem";
    /** The text of a row that has a problem. */
    public static final String RECORD = "lp_record";

    /**
     * One column, as expressions over the rows.
     *
     * @param raw the field as text
     * @param value the field in the column's type, without loss; NULL for a misfit. JSON from a text file is still text.
     * @param misfit true for a field that is not of the type; null when there is none
     * @param wholeDigits the most digits that a number has before its point, or -1 if that is not known
     */
    public record Field(
            Column column,
            String raw,
            String value,
            @Nullable String misfit,
            int wholeDigits) {}

    /** The start of a SELECT: the five columns above, for rows that have no problem. */
    static String selectGoodRows(String file, String row, String line) {
        return "SELECT CAST(" + file + " AS INTEGER) AS " + FILE + ", CAST(" + row + " AS BIGINT) AS " + ROW + ", CAST("
                + line + " AS BIGINT) AS " + LINE + ", CAST(NULL AS VARCHAR) AS " + PROBLEM
                + ", CAST(NULL AS VARCHAR) AS " + RECORD;
    }

    List<Column> columns() {
        return fields.stream().map(Field::column).toList();
    }

    Relation asRelation(Warehouse warehouse, Relation.Origin origin) {
        String select = fields.stream()
                .map(field -> field.value() + " AS "
                        + warehouse.dialect().quote(field.column().name()))
                .collect(joining(", ", "(SELECT ", " FROM " + from + ")"));
        return new Relation(warehouse, select, columns(), List.of(), origin);
    }
}
